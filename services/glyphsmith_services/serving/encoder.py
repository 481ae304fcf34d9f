"""The deployment that learns styles and stores them."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from ray.serve import metrics

from glyphsmith.attributes.controls import Controls
from glyphsmith.client import messages
from glyphsmith.engine import Progress
from glyphsmith.v1.style_encoder_pb2 import EncodeStyleRequest, EncodeStyleResponse, SelfTest, Style
from glyphsmith_services.serving.archive import fingerprint, style_key
from glyphsmith_services.serving.lanes import Lane
from glyphsmith_services.serving.replica import ModelReplica
from glyphsmith_services.serving.statuses import log


class Encoder(ModelReplica):
    def __init__(self, leases: Any) -> None:
        super().__init__()
        store = self._archive.store
        self._tuning = Lane("tuning", threads=2, places=8, store=store, leases=leases)
        self._encoding = Lane("encoding", threads=2, places=32, store=store, leases=leases)
        self._encoded = metrics.Counter("glyphsmith_styles_encoded", "Styles that were learned")

    async def encode(self, request: EncodeStyleRequest) -> AsyncIterator[EncodeStyleResponse]:
        """The request has no id, and its font is pinned, so its bytes decide the style."""
        style_id = fingerprint(request, self._engine.model_version, version("glyphsmith"))[:32]
        key = style_key(style_id)

        def work(progress: Progress) -> None:
            wanted = messages.read_style_request(request, self._references(request))
            self._archive.store.write(key, self._engine.encode_style(wanted, progress).to_bytes())
            self._encoded.inc()
            log.info("encoded a style", extra={"style_id": style_id})

        lane = self._encoding if messages.read_tuning(request.tuning) == "off" else self._tuning
        async with aclosing(lane.produce(key, work)) as steps:
            async for step in steps:
                yield EncodeStyleResponse(progress=step)
        style = await self._style(style_id)
        stored = Style(
            id=style_id,
            model_version=style.model_version,
            units_per_em=style.upem,
            self_tests=[SelfTest(**asdict(test)) for test in self._engine.self_tests(style)],
        )
        yield EncodeStyleResponse(style=stored)

    def _references(self, request: EncodeStyleRequest) -> bytes:
        if request.HasField("font"):
            return self._archive.read(request.font.key)
        from glyphsmith.capture import origins
        from glyphsmith.capture.seed import check_count

        line, random, images = request.line, request.random, request.images
        if request.HasField("line"):
            text = line.text if line.HasField("text") else None
            seed = origins.from_line(line.image, text, "the picture")
        elif request.HasField("random"):
            serifs = random.serifs if random.HasField("serifs") else None
            seed = origins.at_random(random.seed, Controls(), serifs)
        else:
            check_count(len(images.by_char) + len(images.unlabelled))
            seed = origins.from_pictures(
                ((c, f"the picture of {c}", data) for c, data in sorted(images.by_char.items())),
                ((f"unlabelled picture {n}", data) for n, data in enumerate(images.unlabelled, 1)),
            )
        return seed.typeface.to_bytes()
