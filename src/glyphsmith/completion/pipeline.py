"""The one completion path, from bytes to bytes. The command, the services and batch jobs share it.

read -> plan -> learn style -> draw -> write -> verify -> report
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from glyphsmith.charsets.selection import Resolved, resolve
from glyphsmith.completion.options import Options
from glyphsmith.completion.report import Report, outcomes
from glyphsmith.composition.plan import plan
from glyphsmith.engine import Engine, Progress, SelfTest, StyleRequest, no_progress
from glyphsmith.fonts.admission import admit, check_usable, present_chars
from glyphsmith.fonts.container import FontFile, open_font
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.naming import check_family
from glyphsmith.fonts.verification import verify
from glyphsmith.fonts.writer import Additions, check_room, write_font
from glyphsmith.glyph import Failure, Method, NewGlyph

_PLAIN = "The font has no letters to take a style from, so the new ones follow Noto Sans."


@dataclass(frozen=True)
class Completion:
    font: bytes
    report: Report
    additions: Additions


def complete_font(
    data: bytes, options: Options, engine: Engine[Any], progress: Progress = no_progress
) -> Completion:
    font, model_version = open_font(data), engine.model_version
    # Every refusal comes before any drawing.
    if options.family is not None:
        check_family(options.family)
    requests, notes = zip(*(_request(face, options) for face in font.faces), strict=True)
    results, self_tests = {}, {}
    for face, request in zip(font.faces, requests, strict=True):
        missing = _missing(face, request, options)
        made_here = _make(font, face, missing, options, engine, progress)
        results[face.index], self_tests[face.index] = made_here

    progress("writing", 0, 2)
    additions = {i: [r for r in found if isinstance(r, NewGlyph)] for i, found in results.items()}
    written = write_font(font, additions, options.family)
    progress("writing", 1, 2)
    verify(font, written.data, additions)
    progress("writing", 2, 2)

    kept, made, failed = outcomes(
        [char for request in requests for char in request.chars],
        [result for found in results.values() for result in found],
    )
    is_drawn = any(entry.method is Method.GENERATE for entry in made)
    plain = [_PLAIN] if is_drawn and not any(self_tests.values()) else []
    report = Report(
        family=font.faces[0].family,
        model_version=model_version,
        filled_out=tuple(dict.fromkeys(name for r in requests for name in r.filled_out)),
        notes=tuple(dict.fromkeys(chain(*notes, plain, written.notes))),
        self_tests=tuple(chain(*self_tests.values())),
        kept=kept,
        made=made,
        failed=failed,
    )
    return Completion(written.data, report, additions)


def _request(face: Face, options: Options) -> tuple[Resolved, tuple[str, ...]]:
    """What is asked of the face, and what the user should know about it."""
    check_usable(face)
    request = resolve(options.selection, face.chars)
    check_room(face, len(_missing(face, request, options)))
    return request, admit(face, options.permissions, request.chars)


def _missing(face: Face, request: Resolved, options: Options) -> list[str]:
    present = present_chars(face, options.permissions)
    return [char for char in request.chars if char not in present]


def _make(
    font: FontFile,
    face: Face,
    missing: list[str],
    options: Options,
    engine: Engine[Any],
    progress: Progress,
) -> tuple[list[NewGlyph | Failure], Sequence[SelfTest]]:
    planned = plan(face, missing)
    if not (chars := planned.to_generate):
        return planned.build({}), ()
    request = StyleRequest(
        font.data, face.index, "".join(chars), options.selection.languages, options.tune
    )
    style = engine.encode_style(request, progress)
    generated: dict[str, NewGlyph | Failure] = {}
    for result in engine.generate(style, chars):
        generated[result.char] = result
        progress("drawing", len(generated), len(chars))
    return planned.build(generated), engine.self_tests(style)
