"""The deployment that draws glyphs and completes fonts."""

import asyncio
import io
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from PIL import Image
from ray import serve
from ray.serve import metrics

from glyphsmith.attributes.controls import Controls
from glyphsmith.attributes.measuring import probes_for
from glyphsmith.attributes.restyling import Restyling, plan_restyling
from glyphsmith.client import messages
from glyphsmith.completion.pipeline import complete_font
from glyphsmith.completion.proof import render_proof
from glyphsmith.engine import Progress, SelfTest, StyleRequest, no_progress
from glyphsmith.glyph import Failure, NewGlyph
from glyphsmith.imaging.rasteriser import rasterise
from glyphsmith.storage import checksum
from glyphsmith.v1.common_pb2 import Progress as ProgressMessage
from glyphsmith.v1.generator_pb2 import (
    CompleteFontRequest,
    CompletionSummary,
    GenerateGlyphsRequest,
    GenerateGlyphsResponse,
)
from glyphsmith_services.serving.archive import completion_key, fingerprint
from glyphsmith_services.serving.lanes import Lane
from glyphsmith_services.serving.replica import ModelReplica
from glyphsmith_services.serving.statuses import RolloutError, original

if TYPE_CHECKING:
    from glyphsmith.model.style import Style

Results = dict[str, NewGlyph | Failure]
_CACHED_RESTYLINGS = 8
# In characters.
_SHORT_CALL = 16


@dataclass(frozen=True)
class _Order:
    style_id: str
    style: "Style"
    chars: str


class Generator(ModelReplica):
    def __init__(self, encoder: Any, leases: Any) -> None:
        super().__init__()
        # Lasting threads, as PyTorch prepares its kernels anew in each. A short call has its own,
        # and never waits behind a stream.
        self._short, self._long = ThreadPoolExecutor(1, "short"), ThreadPoolExecutor(1, "long")
        self._encoder = encoder.options(stream=True)
        self._completing = Lane(
            "completing", threads=4, places=8, store=self._archive.store, leases=leases
        )
        self._restyling = lru_cache(_CACHED_RESTYLINGS)(self._plan_restyling)
        self._made = metrics.Counter("glyphsmith_glyphs", "Glyphs that were made", ("method",))
        self._failed = metrics.Counter("glyphsmith_failed_glyphs", "Glyphs that were not")

    async def draw(self, request: GenerateGlyphsRequest) -> GenerateGlyphsResponse:
        # Loaded first, since an exception inside a batch would fail every call in it.
        style = await self._style(request.style_id)
        if len(request.chars) <= _SHORT_CALL:
            drawn = await self._draw_together(_Order(request.style_id, style, request.chars))
        else:
            drawn = await asyncio.wrap_future(self._long.submit(self._draw, style, request.chars))
        if isinstance(drawn, Exception):
            raise drawn
        results = [drawn[char] for char in request.chars]
        if controls := messages.read_controls(request.controls):
            restyling = await asyncio.to_thread(self._restyling, style, controls)
            results = await asyncio.to_thread(list, map(restyling.redraw, results))
        made = [result.method for result in results if isinstance(result, NewGlyph)]
        self._count(made, len(results) - len(made))
        return await asyncio.to_thread(_response, results, style.upem, request.image_size)

    async def complete(self, request: CompleteFontRequest) -> AsyncIterator[ProgressMessage | str]:
        """Yields progress, and then the key of the stored completion."""
        key = completion_key(fingerprint(request, self.version, version("glyphsmith")))
        engine = _SplitEngine(self, asyncio.get_running_loop())

        def work(progress: Progress) -> None:
            self._archive.put_files(key, self._completed_files(request, engine, progress))

        async with aclosing(self._completing.produce(key, work)) as steps:
            async for step in steps:
                yield step
        yield key

    @property
    def version(self) -> str:
        return self._engine.model_version

    @serve.batch(max_batch_size=8, batch_wait_timeout_s=0.002)
    async def _draw_together(self, orders: list[_Order]) -> list[Results | Exception]:
        """Short calls that share a style go through the model together."""
        by_style: dict[str, Results | Exception] = {}
        for style_id, style in {order.style_id: order.style for order in orders}.items():
            chars = "".join(order.chars for order in orders if order.style_id == style_id)
            drawing = self._short.submit(self._draw, style, chars)
            try:
                by_style[style_id] = await asyncio.wrap_future(drawing)
            except Exception as error:
                by_style[style_id] = error
        return [by_style[order.style_id] for order in orders]

    def _draw(self, style: "Style", chars: str) -> Results:
        return {r.char: r for r in self._engine.draw_here(style, list(dict.fromkeys(chars)))}

    def _plan_restyling(self, style: "Style", controls: Controls) -> Restyling:
        """Measured on probes drawn in the style, so a glyph is the same whatever it comes with."""
        drawn = self._draw(style, probes_for(style.description.scripts))
        outlines = {char: r.outline for char, r in drawn.items() if isinstance(r, NewGlyph)}
        return plan_restyling(outlines, style.upem, controls)

    def _completed_files(
        self, request: CompleteFontRequest, engine: "_SplitEngine", progress: Progress
    ) -> dict[str, bytes]:
        font, options = self._archive.read(request.font.key), messages.read_options(request.options)
        completion = complete_font(font, options, engine, progress)
        report = completion.report
        self._count((entry.method for entry in report.made), len(report.failed))
        summary = CompletionSummary(
            kept=len(report.kept),
            made=len(report.made),
            failed=len(report.failed),
            font_sha256=checksum(completion.font),
            model_version=self.version,
        )
        return {
            "font": completion.font,
            "report": report.model_dump_json(indent=2).encode(),
            "proof": render_proof(completion).encode() if request.proof else b"",
            "summary": summary.SerializeToString(),
        }

    def _count(self, methods: Iterable[str], failures: int) -> None:
        for method, number in Counter(methods).items():
            self._made.inc(number, {"method": str(method)})
        if failures:
            self._failed.inc(failures)


@dataclass(frozen=True)
class _SplitEngine:
    """For a completion's thread: the Encoder learns the style, and this replica draws in it."""

    generator: Generator
    loop: asyncio.AbstractEventLoop

    @property
    def model_version(self) -> str:
        return self.generator.version

    def encode_style(self, request: StyleRequest, progress: Progress = no_progress) -> "Style":
        font = self.generator._archive.put_font(request.font)
        message = messages.style_request_message(request, font)
        return asyncio.run_coroutine_threadsafe(self._encode(message, progress), self.loop).result()

    def self_tests(self, style: "Style") -> Sequence[SelfTest]:
        return style.description.self_tests

    def generate(self, style: "Style", chars: Sequence[str]) -> Iterator[NewGlyph | Failure]:
        return self.generator._engine.generate(style, chars)

    async def _encode(self, message: object, progress: Progress) -> "Style":
        responses = self.generator._encoder.encode.remote(message)
        try:
            async for response in responses:
                if response.HasField("progress"):
                    messages.report_progress(response.progress, progress)
        except Exception as error:
            responses.cancel()
            raise original(error) from None
        if response.style.model_version != self.model_version:
            raise RolloutError("a new model is being rolled out; try again shortly")
        return await self.generator._style(response.style.id)


def _response(results: list[NewGlyph | Failure], upem: int, size: int) -> GenerateGlyphsResponse:
    return GenerateGlyphsResponse(
        results=[messages.result_message(result, _png(result, upem, size)) for result in results]
    )


def _png(result: NewGlyph | Failure, upem: int, size: int) -> bytes:
    if not size or isinstance(result, Failure):
        return b""
    scale = size / (1.5 * upem)
    place = (scale, 0, 0, scale, (size - scale * result.advance) / 2, scale * 0.4 * upem)
    ink = rasterise(result.outline, place, size)
    Image.fromarray((255 - 255 * ink).round().astype("uint8")).save(png := io.BytesIO(), "PNG")
    return png.getvalue()
