"""The model, running in this process. PyTorch is imported only when something has to be drawn."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from glyphsmith.cores import is_worth_forking, spread
from glyphsmith.engine import Progress, SelfTest, StyleRequest, no_progress
from glyphsmith.errors import ModelError
from glyphsmith.glyph import Failure, NewGlyph
from glyphsmith.model.bundle import RELEASED, Bundle

if TYPE_CHECKING:
    from glyphsmith.model.drawing import Drawer
    from glyphsmith.model.network import MXFont
    from glyphsmith.model.published import PublishedNetwork
    from glyphsmith.model.style import Style

# Glyphs that go to one process at a time, and that threads share at a time.
_PIECE, _SHARED_PIECE = 64, 256


class LocalEngine:
    """Threads may share it.

    `model` is a bundle's folder or URI, or None for the bundled one. `source` is the path of an
    upright face to draw from in place of Noto.
    """

    def __init__(
        self, model: str | None = None, device: str = "cpu", source: str | None = None
    ) -> None:
        self._model, self._device, self._source = model, device, source
        self._drawers: WeakKeyDictionary[Style, Drawer] = WeakKeyDictionary()
        self._lock = threading.Lock()

    @property
    def model_version(self) -> str:
        return self._bundle.version

    def load(self) -> None:
        """Raises ModelError now, not at the first glyph, if the bundle is broken."""
        self._network  # noqa: B018

    def encode_style(self, request: StyleRequest, progress: Progress = no_progress) -> "Style":
        from glyphsmith.model.learning import learn_style

        return learn_style(self._network, self.model_version, self._source, request, progress)

    def self_tests(self, style: "Style") -> Sequence[SelfTest]:
        return style.description.self_tests

    def generate(self, style: "Style", chars: Sequence[str]) -> Iterator[NewGlyph | Failure]:
        from glyphsmith.model.threads import Threads

        drawer = self._drawer(style)
        with Threads() as threads:
            # A forked process cannot use its parent's GPU.
            if self._device == "cpu" and is_worth_forking(len(chars), _PIECE):
                yield from spread(partial(self.draw_here, style), chars, _PIECE)
                return
            for start in range(0, len(chars), _SHARED_PIECE):
                yield from drawer.draw(chars[start : start + _SHARED_PIECE], threads.map)

    def draw_here(self, style: "Style", chars: Sequence[str]) -> list[NewGlyph | Failure]:
        """The same glyphs as `generate` gives, from the calling thread alone."""
        from glyphsmith.model.threads import keep_to_one_core

        keep_to_one_core()
        return self._drawer(style).draw(chars)

    def check_style(self, style: "Style") -> None:
        """The bundled engine also draws the styles of the models that were bundled before."""
        made_by = style.model_version
        if made_by != self.model_version and (self._model or made_by not in RELEASED):
            raise ModelError(
                f"the style is for model {made_by}, and this is {self.model_version}; "
                "encode it again"
            )

    def _drawer(self, style: "Style") -> "Drawer":
        from glyphsmith.model.drawing import Drawer
        from glyphsmith.model.published import PublishedNetwork
        from glyphsmith.model.published_drawing import PublishedDrawer
        from glyphsmith.model.threads import Threads

        self.check_style(style)
        with self._lock:
            if style not in self._drawers:
                network = self._network
                if style.model_version != self.model_version:
                    network = Bundle.read(RELEASED[style.model_version]).network().to(self._device)
                with Threads() as threads:
                    self._drawers[style] = (
                        PublishedDrawer(network, style)
                        if isinstance(network, PublishedNetwork)
                        else Drawer(network, style, threads)
                    )
            return self._drawers[style]

    @cached_property
    def _bundle(self) -> Bundle:
        return Bundle.read(self._model)

    @cached_property
    def _network(self) -> "MXFont | PublishedNetwork":
        return self._bundle.network().to(self._device)


@cache
def bundled_engine() -> LocalEngine:
    """One for the process, so that a loop over fonts loads the model once."""
    return LocalEngine()
