"""Our values as protobuf messages and back, for both ends of a call.

Coordinates travel as doubles, so an outline that crosses the wire equals the one that was drawn.
"""

from collections.abc import Iterator
from dataclasses import asdict

from glyphsmith.attributes.controls import Controls
from glyphsmith.charsets.selection import Selection
from glyphsmith.completion.options import Options
from glyphsmith.engine import Progress, StyleRequest, Tune
from glyphsmith.errors import InputError
from glyphsmith.fonts.permissions import Permissions
from glyphsmith.glyph import Failure, Method, NewGlyph
from glyphsmith.outlines.outline import Command, Outline
from glyphsmith.v1 import common_pb2, generator_pb2, style_encoder_pb2

# Well under the 4 MiB that gRPC clients accept by default.
PIECE_BYTES = 2**20
MAX_MESSAGE_BYTES = 8 * 2**20

_VERBS = {
    "moveTo": generator_pb2.VERB_MOVE,
    "lineTo": generator_pb2.VERB_LINE,
    "curveTo": generator_pb2.VERB_CUBIC,
    "qCurveTo": generator_pb2.VERB_QUADRATIC,
    "closePath": generator_pb2.VERB_CLOSE,
    "endPath": generator_pb2.VERB_END,
}
_OPERATORS = {verb: operator for operator, verb in _VERBS.items()}
_METHODS = {method: generator_pb2.Method.Value(f"METHOD_{method.name}") for method in Method}
_METHODS_BY_NUMBER = {number: method for method, number in _METHODS.items()}


def pieces(data: bytes) -> Iterator[bytes]:
    for start in range(0, len(data), PIECE_BYTES):
        yield data[start : start + PIECE_BYTES]


def report_progress(message: common_pb2.Progress, progress: Progress) -> None:
    progress(message.stage, message.done, message.total)


def tuning_message(tune: Tune) -> common_pb2.Tuning:
    return common_pb2.Tuning(steps=None if tune == "auto" else 0 if tune == "off" else tune)


def read_tuning(message: common_pb2.Tuning) -> Tune:
    return (message.steps or "off") if message.HasField("steps") else "auto"


def read_controls(message: generator_pb2.Controls) -> Controls:
    return Controls(**{field.name: value for field, value in message.ListFields()})


def options_message(options: Options) -> common_pb2.CompletionOptions:
    try:
        return common_pb2.CompletionOptions(
            **asdict(options.selection),
            tuning=tuning_message(options.tune),
            permissions=common_pb2.Permissions(**asdict(options.permissions)),
            family=options.family,
        )
    except UnicodeEncodeError:
        raise InputError("the options hold bytes that are not text; use UTF-8") from None


def read_options(message: common_pb2.CompletionOptions) -> Options:
    granted = {field.name: value for field, value in message.permissions.ListFields()}
    return Options(
        selection=Selection(message.chars, tuple(message.charsets), tuple(message.languages)),
        tune=read_tuning(message.tuning),
        permissions=Permissions(**granted),
        family=message.family if message.HasField("family") else None,
    )


def style_request_message(
    request: StyleRequest, font: common_pb2.FontSource
) -> style_encoder_pb2.EncodeStyleRequest:
    return style_encoder_pb2.EncodeStyleRequest(
        font=font,
        face=request.face,
        chars=request.chars,
        languages=request.languages,
        tuning=tuning_message(request.tune),
    )


def read_style_request(message: style_encoder_pb2.EncodeStyleRequest, font: bytes) -> StyleRequest:
    tune = read_tuning(message.tuning)
    return StyleRequest(font, message.face, message.chars, tuple(message.languages), tune)


def result_message(result: NewGlyph | Failure, image: bytes = b"") -> generator_pb2.GlyphResult:
    if isinstance(result, Failure):
        return generator_pb2.GlyphResult(char=result.char, failure=result.reason)
    glyph = generator_pb2.Glyph(
        advance=result.advance,
        method=_METHODS[result.method],
        confidence=result.confidence,
        base=result.base,
        image=image,
        bounds=generator_pb2.Bounds(**result.outline.bounds._asdict()),
    )
    for contour in result.outline.contours:
        add_segment = glyph.contours.add().segments.add
        for operator, points in contour:
            verb = generator_pb2.VERB_QUADRATIC_LOOP if None in points else _VERBS[operator]
            add_segment(verb=verb, coordinates=sum(filter(None, points), ()))
    return generator_pb2.GlyphResult(char=result.char, glyph=glyph)


def read_result(message: generator_pb2.GlyphResult) -> NewGlyph | Failure:
    if not message.HasField("glyph"):
        return Failure(message.char, message.failure)
    glyph = message.glyph
    contours = tuple(tuple(map(_read_segment, contour.segments)) for contour in glyph.contours)
    return NewGlyph(
        char=message.char,
        outline=Outline(contours),
        advance=glyph.advance,
        method=_METHODS_BY_NUMBER[glyph.method],
        confidence=glyph.confidence,
        base=glyph.base if glyph.HasField("base") else None,
    )


def _read_segment(message: generator_pb2.Segment) -> Command:
    numbers, verb = iter(message.coordinates[:]), message.verb
    points = tuple(zip(numbers, numbers, strict=True))
    if verb == generator_pb2.VERB_QUADRATIC_LOOP:
        return "qCurveTo", (*points, None)
    return _OPERATORS[verb], points
