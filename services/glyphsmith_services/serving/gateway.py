"""The ingress: one method for each RPC, which checks the request and hands it on.

Serve dispatches by bare method name, and would send an uncaught exception's traceback to the
caller, so every method is wrapped to answer with a canonical status instead.
"""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from copy import copy
from typing import Any

from google.protobuf.empty_pb2 import Empty
from ray.serve.grpc_util import RayServegRPCContext, gRPCInputStream
from starlette.responses import PlainTextResponse

from glyphsmith.client import messages
from glyphsmith.completion.options import MOST_TUNING_STEPS
from glyphsmith.errors import InputError, LimitError
from glyphsmith.fonts import limits
from glyphsmith.storage import open_store
from glyphsmith.v1 import common_pb2, fonts_pb2, generator_pb2, jobs_pb2, style_encoder_pb2
from glyphsmith_services.batch.library import check_batch
from glyphsmith_services.serving.archive import MAX_FONT_BYTES, Archive, checked_id
from glyphsmith_services.serving.jobs import JobBook, has_ended
from glyphsmith_services.serving.lanes import TICK_SECONDS, Admission
from glyphsmith_services.serving.runner import batch_of
from glyphsmith_services.serving.settings import Settings
from glyphsmith_services.serving.statuses import status_of

# Each hop costs milliseconds, and a slow batch holds up the calls behind it.
GLYPHS_PER_MESSAGE = 128
# Generator replicas share these, and work on them while the last one travels.
MESSAGES_AHEAD = 5
MAX_IMAGE_SIZE = 256


def _refuse(context: RayServegRPCContext, error: Exception) -> None:
    code, details = status_of(error)
    context.set_code(code)
    context.set_details(details)


def _unary(method: Callable[[Any, Any], Awaitable[Any]]) -> Any:
    async def answer(self: Any, request: Any, grpc_context: RayServegRPCContext) -> Any:
        try:
            return await method(self, request)
        except Exception as error:
            _refuse(grpc_context, error)
            return Empty()

    return answer


def _streaming(method: Callable[[Any, Any], AsyncGenerator[Any, None]]) -> Any:
    async def answer(self: Any, request: Any, grpc_context: RayServegRPCContext) -> Any:
        try:
            async with aclosing(method(self, request)) as responses:
                async for response in responses:
                    yield response
        except Exception as error:
            _refuse(grpc_context, error)
            # Were it to return, the caller would see OK.
            raise RuntimeError(grpc_context.details()) from None

    return answer


class Gateway:
    def __init__(self, encoder: Any, generator: Any) -> None:
        self._encoder = encoder.options(stream=True)
        self._generator = generator
        self._settings = Settings.load()
        self._archive = Archive(open_store(self._settings.store))
        self._jobs = JobBook(self._archive.store)
        # These hold whole fonts in memory, or last for hours, so neither may take every place.
        self._transfers = Admission("transferring", places=8)
        self._watches = Admission("watching", places=16)

    async def __call__(self, request: object) -> PlainTextResponse:
        return PlainTextResponse("Glyphsmith answers over gRPC only.\n", status_code=404)

    @_unary
    async def UploadFont(
        self, requests: gRPCInputStream[fonts_pb2.UploadFontRequest]
    ) -> fonts_pb2.UploadFontResponse:
        with self._transfers.place():
            data = bytearray()
            async for request in requests:
                data += request.data
                limits.check_size("the font", len(data), MAX_FONT_BYTES)
            if requests.is_cancelled() or not data:
                raise InputError("no whole font was sent")
            font = await asyncio.to_thread(self._archive.put_font, bytes(data))
        return fonts_pb2.UploadFontResponse(key=font.key)

    @_streaming
    async def EncodeStyle(
        self, request: style_encoder_pb2.EncodeStyleRequest
    ) -> AsyncGenerator[style_encoder_pb2.EncodeStyleResponse, None]:
        _check_limits(request.chars, request.tuning)
        if not request.WhichOneof("references"):
            raise InputError("the request has no font, images, line or random seed")
        await self._settle(request)
        async for response in self._encoder.encode.remote(request):
            yield response

    @_streaming
    async def GenerateGlyphs(
        self, request: generator_pb2.GenerateGlyphsRequest
    ) -> AsyncGenerator[generator_pb2.GenerateGlyphsResponse, None]:
        chars = request.chars
        checked_id(request.style_id, "style")
        _check_limits(chars)
        messages.read_controls(request.controls)
        if request.image_size > MAX_IMAGE_SIZE:
            raise LimitError(f"images may be up to {MAX_IMAGE_SIZE} pixels on a side")
        pending: deque[Any] = deque()
        try:
            for start in range(0, len(chars), GLYPHS_PER_MESSAGE):
                (piece := copy(request)).chars = chars[start : start + GLYPHS_PER_MESSAGE]
                pending.append(self._generator.draw.remote(piece))
                if len(pending) > MESSAGES_AHEAD:
                    yield await pending.popleft()
            while pending:
                yield await pending.popleft()
        finally:
            for unread in pending:
                unread.cancel()

    @_streaming
    async def CompleteFont(
        self, request: generator_pb2.CompleteFontRequest
    ) -> AsyncGenerator[generator_pb2.CompleteFontResponse, None]:
        _check_limits(request.options.chars, request.options.tuning)
        await self._settle(request)
        async for event in self._generator.options(stream=True).complete.remote(request):
            if isinstance(event, common_pb2.Progress):
                yield generator_pb2.CompleteFontResponse(progress=event)
        with self._transfers.place():
            files = await asyncio.to_thread(self._archive.read_files, event)
            summary = generator_pb2.CompletionSummary.FromString(files.pop("summary"))
            for name, data in files.items():
                for piece in messages.pieces(data):
                    setattr(response := generator_pb2.CompleteFontResponse(), name, piece)
                    yield response
        yield generator_pb2.CompleteFontResponse(summary=summary)

    @_unary
    async def GetModel(self, _: generator_pb2.GetModelRequest) -> generator_pb2.GetModelResponse:
        version = await self._generator.model_version.remote()
        return generator_pb2.GetModelResponse(model_version=version)

    @_unary
    async def SubmitJob(self, request: jobs_pb2.SubmitJobRequest) -> jobs_pb2.SubmitJobResponse:
        _check_limits(request.options.chars, request.options.tuning)
        await asyncio.to_thread(check_batch, batch_of(request, self._settings))
        await asyncio.to_thread(self._archive.bind_request_id, request.request_id, request)
        return jobs_pb2.SubmitJobResponse(job=await asyncio.to_thread(self._jobs.submit, request))

    @_streaming
    async def WatchJob(
        self, request: jobs_pb2.WatchJobRequest
    ) -> AsyncGenerator[jobs_pb2.WatchJobResponse, None]:
        with self._watches.place():
            sent = None
            while True:
                job = await asyncio.to_thread(self._jobs.get, request.job_id)
                if (job.state, job.counts) != sent:
                    sent = job.state, job.counts
                    yield jobs_pb2.WatchJobResponse(job=job)
                if has_ended(job):
                    return
                await asyncio.sleep(TICK_SECONDS)

    @_unary
    async def ListJobs(self, request: jobs_pb2.ListJobsRequest) -> jobs_pb2.ListJobsResponse:
        return await asyncio.to_thread(self._jobs.page, request)

    @_unary
    async def CancelJob(self, request: jobs_pb2.CancelJobRequest) -> jobs_pb2.CancelJobResponse:
        job = await asyncio.to_thread(self._jobs.cancel, request.job_id)
        return jobs_pb2.CancelJobResponse(job=job)

    async def _settle(
        self, request: style_encoder_pb2.EncodeStyleRequest | generator_pb2.CompleteFontRequest
    ) -> None:
        """Rewrites a request so that all that ask for the same thing have the same bytes."""
        request.DiscardUnknownFields()
        if isinstance(request, generator_pb2.CompleteFontRequest) or request.HasField("font"):
            request.font.CopyFrom(await asyncio.to_thread(self._archive.pinned, request.font))
        await asyncio.to_thread(self._archive.bind_request_id, request.request_id, request)
        request.ClearField("request_id")


def _check_limits(chars: str, tuning: common_pb2.Tuning | None = None) -> None:
    if len(chars) > limits.MAX_GLYPHS:
        raise LimitError(f"a call may name up to {limits.MAX_GLYPHS:,} characters")
    if tuning and tuning.steps > MOST_TUNING_STEPS:
        raise LimitError(f"tuning may take up to {MOST_TUNING_STEPS:,} steps")
