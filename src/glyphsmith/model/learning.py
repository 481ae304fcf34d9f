"""From a font to a style: fit a source to each script, encode the references, and tune."""

from collections.abc import Iterable

import numpy as np
import torch
from numpy.typing import NDArray

from glyphsmith.charsets.han_forms import han_form
from glyphsmith.engine import Progress, StyleRequest
from glyphsmith.errors import FontError
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Script, script_of
from glyphsmith.imaging.registration import overlap, warp
from glyphsmith.model.borrowing import borrow, teachers
from glyphsmith.model.network import MXFont, StyleCode
from glyphsmith.model.reconstruction import Lesson
from glyphsmith.model.references import References, gather, letters_by_script
from glyphsmith.model.spacing import Sample, Span, learn_spacing
from glyphsmith.model.style import Description, ScriptStyle, Style
from glyphsmith.model.threads import Threads
from glyphsmith.model.tuning import auto_steps, tune
from glyphsmith.outlines.measuring import measure_rules
from glyphsmith.structure.check import calibrate

_MOST_REFERENCES, _MOST_UNTUNED, _ENCODED = 2400, 320, 64
# One or two stray glyphs, such as the π of a Latin font, show less than a neighbouring script does.
_FEWEST_REFERENCES = 3
# From this many references on, a few are kept out of tuning to measure how well it imitates.
_WITHHOLD_FROM, _WITHHELD = 200, 24


def learn_style(
    network: MXFont, version: str, request: StyleRequest, threads: Threads, progress: Progress
) -> Style:
    faces = open_font(request.font).faces
    if not 0 <= request.face < len(faces):
        raise FontError(f"the font has {len(faces)} face(s), so there is no face {request.face}")
    face = faces[request.face]
    asked = [script for char in request.chars if (script := script_of(char))]
    scripts = [script for script in Script if script in asked or not request.chars]
    taught = _find_teachers(face, scripts, request, threads, progress)
    studied = {references.script: references for references in taught.values()}

    codes = {
        script: threads.submit(_encode, network, references.lesson).result()
        for script, references in studied.items()
    }
    arrays: dict[str, NDArray[np.generic]] = {
        f"code.{script}.{name}": np.ascontiguousarray(value.cpu().numpy())
        for script, code in codes.items()
        for name, value in code._asdict().items()
    }
    if steps := _steps(request, studied.values(), len(asked)):
        lessons = [(_split(studied[script].lesson)[1], code) for script, code in codes.items()]
        network = tune(network, lessons, steps, threads, lambda n: progress("tuning", n, steps))
        arrays["tuned"] = np.frombuffer(network.weights(), np.uint8)

    own = {
        script: threads.submit(_describe, face, references, network, codes[script]).result()
        for script, references in studied.items()
    }
    description = Description(
        model_version=version,
        upem=face.upem,
        cell_width=face.cell_width,
        tuning_steps=steps,
        scripts={
            script: own.get(script)
            or borrow(own[teacher.script], script, face.upem, face.cell_width)
            for script, teacher in taught.items()
        },
    )
    return Style(description, arrays)


def _find_teachers(
    face: Face, scripts: list[Script], request: StyleRequest, threads: Threads, progress: Progress
) -> dict[Script, References]:
    """For each script, the references that show its style."""
    letters, form = letters_by_script(face), han_form(request.languages, face.chars)
    most = _MOST_UNTUNED if request.tune in ("off", 0) else _MOST_REFERENCES
    gathered: dict[Script, References | None] = {}
    taught = {}
    for done, script in enumerate(scripts):
        progress("studying", done, len(scripts))
        for teacher in sorted(
            teachers(script, letters), key=lambda s: len(letters[s]) < _FEWEST_REFERENCES
        ):
            if teacher not in gathered:
                gathered[teacher] = gather(face, teacher, letters[teacher][:most], form, threads)
            if references := gathered[teacher]:
                taught[script] = references
                break
        else:
            raise FontError("the font has no usable glyphs to learn a style from")
    progress("studying", len(scripts), len(scripts))
    return taught


def _steps(request: StyleRequest, studied: Iterable[References], wanted: int) -> int:
    count = sum(len(references.chars) for references in studied)
    if request.tune == "off" or not count:
        return 0
    return auto_steps(count, wanted or None) if request.tune == "auto" else request.tune


def _split(lesson: Lesson) -> tuple[Lesson, Lesson]:
    """The glyphs that likeness is measured on, and those that are tuned on."""
    start = _WITHHELD if len(lesson.trust) >= _WITHHOLD_FROM else 0
    return lesson.rows(slice(_WITHHELD)), lesson.rows(slice(start, None))


@torch.no_grad()
def _encode(network: MXFont, lesson: Lesson) -> StyleCode:
    sources, glyphs, _, _ = lesson.rows(slice(_ENCODED), network.device)
    rows = network.style_code(glyphs, network.experts(glyphs), sources, network.experts(sources))
    return StyleCode(*(part.mean(0, keepdim=True) for part in rows))


@torch.no_grad()
def _describe(face: Face, references: References, network: MXFont, code: StyleCode) -> ScriptStyle:
    script, fit, lesson = references.script, references.fit, references.lesson
    glyphs, sources = lesson.targets[:, 0].numpy(), lesson.sources[:, 0].numpy()
    samples = [
        Sample(char, Span.of(glyph), Span.of(source), fit.source.advance(char))
        for char, glyph, source in zip(references.chars, glyphs, sources, strict=True)
    ]
    advances = [face.advance(char) for char in references.chars]
    pixels_per_unit = fit.frame.to_canvas(script, face.upem, 0).xx
    test = _split(lesson)[0].rows(slice(None), network.device)
    drawn = network(test.sources, network.experts(test.sources).content, code).logits.sigmoid()
    registered = warp(lesson.sources[:_ENCODED], lesson.flow[:_ENCODED])
    return ScriptStyle(
        source=fit.source,
        frame=fit.frame,
        spacing=learn_spacing(samples, advances, pixels_per_unit, script),
        rules=measure_rules(glyphs),
        tolerance=calibrate(glyphs[:_ENCODED], registered[:, 0].numpy()),
        learned_from=script,
        references=len(references.chars),
        likeness=round(float(overlap(drawn, test.targets).mean()), 3),
    )
