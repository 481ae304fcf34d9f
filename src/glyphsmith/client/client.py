"""The model's interface over gRPC, with whole-font completion and batch jobs.

Every call is safe to repeat, so the client retries whenever the server is busy or restarting.
"""

import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import grpc

from glyphsmith.attributes.controls import Controls
from glyphsmith.client import messages
from glyphsmith.client.calls import Caller, ServerError
from glyphsmith.client.channel import ConnectionSettings, open_channel
from glyphsmith.completion.options import Options
from glyphsmith.completion.report import Report
from glyphsmith.engine import Progress, SelfTest, StyleRequest, Tune, no_progress
from glyphsmith.errors import LimitError
from glyphsmith.glyph import Failure, NewGlyph
from glyphsmith.storage import checksum
from glyphsmith.v1 import (
    common_pb2,
    fonts_pb2,
    fonts_pb2_grpc,
    generator_pb2,
    generator_pb2_grpc,
    jobs_pb2,
    jobs_pb2_grpc,
    style_encoder_pb2,
    style_encoder_pb2_grpc,
)
from glyphsmith.v1.jobs_pb2 import Job
from glyphsmith.v1.style_encoder_pb2 import EncodeStyleRequest, Style


@dataclass(frozen=True)
class RemoteCompletion:
    font: bytes
    report: Report
    # HTML; empty unless it was asked for.
    proof: str


class Client:
    """An `Engine` whose styles stay on the server. It can be shared between threads.

    `token`, `tls` and `ca_file` default to the GLYPHSMITH_ variables of the same names. `timeout`
    is each attempt's deadline, and `patience` the total pause between attempts, both in seconds.
    """

    def __init__(
        self,
        address: str,
        *,
        token: str | None = None,
        tls: bool | None = None,
        ca_file: Path | str | None = None,
        timeout: float | None = None,
        patience: float = 20,
    ) -> None:
        settings = ConnectionSettings.overridden_by(token=token, tls=tls, ca_file=ca_file)
        self._caller = Caller(address, settings.authorization(), timeout, patience)
        self._channel = open_channel(address, settings)
        self._fonts = fonts_pb2_grpc.FontsStub(self._channel)
        self._encoder = style_encoder_pb2_grpc.StyleEncoderStub(self._channel)
        self._generator = generator_pb2_grpc.GeneratorStub(self._channel)
        self._jobs = jobs_pb2_grpc.JobsStub(self._channel)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._channel.close()

    @property
    def model_version(self) -> str:
        request = generator_pb2.GetModelRequest()
        return self._caller.retried(self._generator.GetModel, request).model_version

    def encode_style(self, request: StyleRequest, progress: Progress = no_progress) -> Style:
        font = self._font_source(request.font)
        return self._encode(messages.style_request_message(request, font), progress)

    def encode_images(
        self,
        images: Mapping[str, bytes],
        tune: Tune = "auto",
        progress: Progress = no_progress,
        *,
        unlabelled: Sequence[bytes] = (),
    ) -> Style:
        """PNG or JPEG files: `images` by the character each shows, the rest for style alone."""
        pictures = style_encoder_pb2.ReferenceImages(by_char=images, unlabelled=unlabelled)
        return self._encode_new(EncodeStyleRequest(images=pictures), tune, progress)

    def encode_line(
        self,
        image: bytes,
        text: str | None = None,
        tune: Tune = "auto",
        progress: Progress = no_progress,
    ) -> Style:
        """`image` is a PNG or JPEG file of one line, and `text` what it says, if that is known."""
        line = style_encoder_pb2.LineImage(image=image, text=text)
        return self._encode_new(EncodeStyleRequest(line=line), tune, progress)

    def encode_random(
        self,
        seed: int,
        serifs: bool | None = None,
        tune: Tune = "auto",
        progress: Progress = no_progress,
    ) -> Style:
        random = style_encoder_pb2.RandomStyle(seed=seed, serifs=serifs)
        return self._encode_new(EncodeStyleRequest(random=random), tune, progress)

    def self_tests(self, style: Style) -> Sequence[SelfTest]:
        return [SelfTest(test.script, test.glyphs, test.overlap) for test in style.self_tests]

    def generate(
        self, style: Style, chars: Sequence[str], controls: Controls | None = None
    ) -> Iterator[NewGlyph | Failure]:
        return map(messages.read_result, self.glyph_messages(style, chars, controls=controls))

    def glyph_messages(
        self,
        style: Style,
        chars: Sequence[str],
        image_size: int = 0,
        controls: Controls | None = None,
    ) -> Iterator[generator_pb2.GlyphResult]:
        """The results as they are sent, which can hold images. A broken stream is resumed."""
        received = 0
        for attempt in self._caller.attempts():
            request = generator_pb2.GenerateGlyphsRequest(
                style_id=style.id,
                chars="".join(chars[received:]),
                image_size=image_size,
                controls=generator_pb2.Controls(**controls.given) if controls else None,
            )
            with attempt, self._caller.stream(self._generator.GenerateGlyphs, request) as responses:
                for response in responses:
                    received += len(response.results)
                    yield from response.results
        if received != len(chars):
            raise ServerError("the server sent too few glyphs", grpc.StatusCode.DATA_LOSS)

    def complete(
        self, font: bytes, options: Options, progress: Progress = no_progress, proof: bool = False
    ) -> RemoteCompletion:
        request = generator_pb2.CompleteFontRequest(
            request_id=uuid.uuid4().hex,
            options=messages.options_message(options),
            font=self._font_source(font),
            proof=proof,
        )
        for attempt in self._caller.attempts():
            files: dict[str, bytearray] = defaultdict(bytearray)
            response = generator_pb2.CompleteFontResponse()
            with attempt, self._caller.stream(self._generator.CompleteFont, request) as responses:
                for response in responses:
                    event = response.WhichOneof("event")
                    if event == "progress":
                        messages.report_progress(response.progress, progress)
                    elif event in ("font", "report", "proof"):
                        files[event] += getattr(response, event)
        completed = bytes(files["font"])
        if checksum(completed) != response.summary.font_sha256:
            raise ServerError("the font arrived damaged", grpc.StatusCode.DATA_LOSS)
        report = Report.model_validate_json(files["report"])
        return RemoteCompletion(completed, report, files["proof"].decode())

    def submit_job(
        self, source: str, destination: str, options: Options, request_id: str | None = None
    ) -> Job:
        """`source` and `destination` are prefixes of the server's store."""
        request = jobs_pb2.SubmitJobRequest(
            request_id=request_id or uuid.uuid4().hex,
            source=source,
            destination=destination,
            options=messages.options_message(options),
        )
        return self._caller.retried(self._jobs.SubmitJob, request).job

    def watch_job(self, job_id: str) -> Iterator[Job]:
        """The job as it is now and whenever it changes, until it ends."""
        request = jobs_pb2.WatchJobRequest(job_id=job_id)
        for attempt in self._caller.attempts():
            with attempt, self._caller.stream(self._jobs.WatchJob, request) as responses:
                yield from (response.job for response in responses)

    def list_jobs(self) -> Iterator[Job]:
        request = jobs_pb2.ListJobsRequest()
        while True:
            page = self._caller.retried(self._jobs.ListJobs, request)
            yield from page.jobs
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def cancel_job(self, job_id: str) -> Job:
        request = jobs_pb2.CancelJobRequest(job_id=job_id)
        return self._caller.retried(self._jobs.CancelJob, request).job

    def _encode_new(self, request: EncodeStyleRequest, tune: Tune, progress: Progress) -> Style:
        request.tuning.CopyFrom(messages.tuning_message(tune))
        if request.ByteSize() > messages.MAX_MESSAGE_BYTES - 1024:
            raise LimitError(f"the images must fit in {messages.MAX_MESSAGE_BYTES >> 20} MiB")
        return self._encode(request, progress)

    def _encode(self, request: EncodeStyleRequest, progress: Progress) -> Style:
        request.request_id = uuid.uuid4().hex
        response = style_encoder_pb2.EncodeStyleResponse()
        for attempt in self._caller.attempts():
            with attempt, self._caller.stream(self._encoder.EncodeStyle, request) as responses:
                for response in responses:
                    if response.HasField("progress"):
                        messages.report_progress(response.progress, progress)
        if not response.HasField("style"):
            raise ServerError("the server sent no style", grpc.StatusCode.DATA_LOSS)
        return response.style

    def _font_source(self, font: bytes) -> common_pb2.FontSource:
        if len(font) <= messages.PIECE_BYTES:
            return common_pb2.FontSource(data=font)
        for attempt in self._caller.attempts():
            pieces = (fonts_pb2.UploadFontRequest(data=piece) for piece in messages.pieces(font))
            with attempt:
                key = self._caller.unary(self._fonts.UploadFont, pieces).key
        if not key.endswith(checksum(font)):
            raise ServerError("the font reached the server damaged", grpc.StatusCode.DATA_LOSS)
        return common_pb2.FontSource(key=key)
