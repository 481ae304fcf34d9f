"""What the Encoder and the Generator share: a loaded model and a bounded cache of styles."""

import asyncio
from functools import lru_cache
from typing import TYPE_CHECKING

from ray.serve import metrics

from glyphsmith.model.engine import LocalEngine
from glyphsmith.storage import MissingObjectError, open_store
from glyphsmith_services.serving.archive import Archive, style_key
from glyphsmith_services.serving.settings import Settings

if TYPE_CHECKING:
    from glyphsmith.model.style import Style


class ModelReplica:
    def __init__(self) -> None:
        settings = Settings.load()
        self._archive = Archive(open_store(settings.store))
        self._engine = LocalEngine(settings.model, settings.device)
        # Serve sends a replica nothing, and health checks do not count it, until this returns.
        self._engine.load()
        self._cached_style = lru_cache(settings.cached_styles)(self._load_style)
        self._lookups = metrics.Counter("glyphsmith_style_lookups", "Styles asked of the cache")
        self._loads = metrics.Counter("glyphsmith_style_loads", "Styles that the cache lacked")

    async def model_version(self) -> str:
        return self._engine.model_version

    async def _style(self, style_id: str) -> "Style":
        self._lookups.inc()
        return await asyncio.to_thread(self._cached_style, style_id)

    def _load_style(self, style_id: str) -> "Style":
        # Heavy, and every process of the application imports this file.
        from glyphsmith.model.style import Style

        self._loads.inc()
        try:
            style = Style.from_bytes(self._archive.read(style_key(style_id)))
        except MissingObjectError:
            raise MissingObjectError(f"there is no style {style_id}") from None
        self._engine.check_style(style)
        return style
