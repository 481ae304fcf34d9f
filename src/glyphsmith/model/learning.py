"""From a font to a style: fit a source to each script, encode the references, and tune."""

from collections.abc import Iterable
from dataclasses import replace
from string import ascii_letters

import torch
import uharfbuzz as hb
from torch import Tensor

from glyphsmith.assembly.collecting import collect
from glyphsmith.charsets.han_forms import han_form
from glyphsmith.cores import release_freed_memory
from glyphsmith.engine import Progress, SelfTest, StyleRequest
from glyphsmith.errors import FontError, ModelError
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Script, script_of
from glyphsmith.imaging.registration import warp
from glyphsmith.imaging.sources import Source
from glyphsmith.model.borrowing import at_own_height, borrow, teachers
from glyphsmith.model.network import Layout, MXFont, StyleCode
from glyphsmith.model.pen import Pen
from glyphsmith.model.published import PublishedNetwork
from glyphsmith.model.published_drawing import study
from glyphsmith.model.recall import memorise
from glyphsmith.model.reconstruction import Lesson
from glyphsmith.model.references import References, gather, letters_by_script
from glyphsmith.model.self_test import UNTESTED, self_test
from glyphsmith.model.spacing import Sample, Span, learn_spacing
from glyphsmith.model.style import Arrays, Description, ScriptStyle, Style, as_arrays
from glyphsmith.model.threads import Threads
from glyphsmith.model.tuning import Exercise, auto_steps, tune
from glyphsmith.outlines.measuring import measure_rules
from glyphsmith.outlines.outline import Outline
from glyphsmith.packaged import noto_alphabets
from glyphsmith.structure.check import calibrate

_MOST_REFERENCES, _MOST_UNTUNED, _ENCODED = 2400, 1000, 64
# One or two stray glyphs, such as the π of a Latin font, show less than a neighbouring script does.
_FEWEST_REFERENCES = 3
# One reference in eight, up to this many, is kept out of tuning for the self-test.
_WITHHELD = 32
# Recalled ink is blurred, and a pen needs this much tuning to sharpen it.
_INK_FROM_STEPS = 50


def learn_style(
    network: MXFont | PublishedNetwork,
    version: str,
    source: str | None,
    request: StyleRequest,
    progress: Progress,
) -> Style:
    """`source` is the path of a source face to use in place of Noto."""
    faces = open_font(request.font).faces
    if not 0 <= request.face < len(faces):
        raise FontError(f"the font has {len(faces)} face(s), so there is no face {request.face}")
    face = faces[request.face]
    if not letters_by_script(face):
        return _plain_style(network, version, source, request, progress, face.upem)
    asked = [script for char in request.chars if (script := script_of(char))]
    scripts = [script for script in Script if script in asked or not request.chars]
    with Threads() as threads:
        taught = _find_teachers(face, scripts, source, request, threads, progress)
        studied = {references.script: references for references in taught.values()}
        exercises: dict[Script, Exercise] = {}
        tests: dict[Script, SelfTest] = {}
        if isinstance(network, PublishedNetwork):
            arrays, tests, steps = *_study_published(network, studied, request, threads), 0
        else:
            steps = _steps(request, studied.values(), len(asked))
            arrays, exercises = _study(network, studied, steps, threads, progress)
        own = {
            script: threads.submit(_describe, face, references, tests.get(script)).result()
            for script, references in studied.items()
        }
    for references in studied.values():
        arrays |= _parts(face, references)
    description = Description(
        model_version=version,
        upem=face.upem,
        cell_width=face.cell_width,
        tuning_steps=steps,
        scripts=own,
    )
    with Threads() as threads:
        for script, exercise in exercises.items():
            assert isinstance(network, MXFont)
            tests[script], own[script] = threads.submit(
                self_test, network, Style(description, arrays), studied[script], exercise
            ).result()
    scripts_styles = {
        script: own.get(script)
        or at_own_height(borrow(own[teacher.script], script, face.upem, face.cell_width), face)
        for script, teacher in taught.items()
    }
    found = {"self_tests": tuple(tests.values()), "scripts": scripts_styles}
    return Style(description.model_copy(update=found), arrays)


def _plain_style(
    network: MXFont | PublishedNetwork,
    version: str,
    source: str | None,
    request: StyleRequest,
    progress: Progress,
    upem: int,
) -> Style:
    """For a font of icons, which has no letters to imitate: Noto Sans, at the font's scale."""
    (cut := hb.SubsetInput()).unicode_set.update(set(map(ord, ascii_letters)))
    font = hb.subset(hb.Face(noto_alphabets(serif=False, italic=False).read_bytes()), cut).blob.data
    plain = replace(request, font=font, face=0, tune="off")
    style = learn_style(network, version, source, plain, progress)
    scripts = {
        script: own.model_copy(update={"likeness": UNTESTED})
        for script, own in style.description.scripts.items()
    }
    changes = {"upem": upem, "scripts": scripts, "self_tests": ()}
    return Style(style.description.model_copy(update=changes), style.arrays)


def _study(
    network: MXFont,
    studied: dict[Script, References],
    steps: int,
    threads: Threads,
    progress: Progress,
) -> tuple[Arrays, dict[Script, Exercise]]:
    arrays: Arrays = {}
    exercises, pen = {}, Pen(network.restyler)
    for script, references in studied.items():
        lesson = references.lesson
        code = threads.submit(encode, network, lesson).result()
        layout = _lay_out(network, lesson, code, threads)
        memory, recalled = memorise(
            references.chars, lesson, layout, steps >= _INK_FROM_STEPS, threads
        )
        withheld = min(_WITHHELD, len(references.chars) // 8)
        exercises[script] = Exercise(lesson, layout, recalled, withheld)
        arrays |= as_arrays(f"code.{script}", code._asdict())
        arrays |= as_arrays(f"memory.{script}", memory._asdict())
    if steps:
        tune(pen, list(exercises.values()), steps, threads, lambda n: progress("tuning", n, steps))
        arrays |= as_arrays("pen", pen.state_dict())
    return arrays, exercises


def _study_published(
    network: PublishedNetwork,
    studied: dict[Script, References],
    request: StyleRequest,
    threads: Threads,
) -> tuple[Arrays, dict[Script, SelfTest]]:
    if request.tune not in ("auto", "off", 0):
        raise ModelError("a model of the paper preset cannot be tuned")
    arrays: Arrays = {}
    tests = {}
    for script, references in studied.items():
        term, tests[script] = threads.submit(study, network, references).result()
        arrays |= term
    return arrays, tests


def _find_teachers(
    face: Face,
    scripts: list[Script],
    source: str | None,
    request: StyleRequest,
    threads: Threads,
    progress: Progress,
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
                plain = Source(teacher, han_form=form, file=source)
                gathered[teacher] = gather(face, plain, letters[teacher][:most], threads)
            if references := gathered[teacher]:
                taught[script] = references
                break
        else:
            raise FontError(
                "the font has no usable glyphs to learn a style from: "
                "none resembles the source face's"
            )
    progress("studying", len(scripts), len(scripts))
    return taught


def _steps(request: StyleRequest, studied: Iterable[References], wanted: int) -> int:
    count = sum(len(references.chars) for references in studied)
    if request.tune == "off" or not count:
        return 0
    return auto_steps(count, wanted or None) if request.tune == "auto" else request.tune


def _parts(face: Face, references: References) -> Arrays:
    """The library of the font's own parts, for the scripts that are made of parts."""
    script, fit = references.script, references.fit
    if script not in (Script.HANGUL, Script.HAN):
        return {}

    def designed(char: str) -> tuple[Outline, float]:
        to_canvas = fit.frame.to_canvas(script, face.upem, face.advance(char))
        return face.outline(char).transformed(to_canvas), face.advance(char) * to_canvas.xx

    library = collect(references.chars, designed, fit.source.han_form)
    return library.to_arrays(f"parts.{script}.") if library else {}


@torch.no_grad()
def encode(network: MXFont, lesson: Lesson) -> StyleCode:
    lesson = lesson.rows(slice(_ENCODED), network.device)
    own, plain = network.experts(lesson.targets), network.experts(lesson.sources)
    rows = network.style_code(lesson, own, plain)
    return StyleCode(*(part.mean(0, keepdim=True) for part in rows))


def _lay_out(network: MXFont, lesson: Lesson, code: StyleCode, threads: Threads) -> Layout:
    def laid_out(sources: Tensor) -> Layout:
        layout = network.lay_out_sources(sources, code)
        # In float32, the contexts of a large font would take a quarter of a gigabyte.
        return layout._replace(context=layout.context.bfloat16())

    layout = Layout.joined(list(threads.map(laid_out, lesson.sources.split(16))))
    release_freed_memory()
    return layout


def _describe(face: Face, references: References, test: SelfTest | None) -> ScriptStyle:
    script, fit, lesson = references.script, references.fit, references.lesson
    glyphs, sources = lesson.targets[:, 0].numpy(), lesson.sources[:, 0].numpy()
    samples = [
        Sample(char, Span.of(glyph), Span.of(source), fit.source.advance(char))
        for char, glyph, source in zip(references.chars, glyphs, sources, strict=True)
    ]
    advances = [face.advance(char) for char in references.chars]
    pixels_per_unit = fit.frame.to_canvas(script, face.upem, 0).xx
    registered = warp(lesson.sources[:_ENCODED], lesson.flow[:_ENCODED])
    return ScriptStyle(
        source=fit.source,
        frame=fit.frame,
        spacing=learn_spacing(samples, advances, pixels_per_unit, script),
        rules=measure_rules(glyphs),
        tolerance=calibrate(glyphs[:_ENCODED], registered[:, 0].numpy()),
        learned_from=script,
        references=len(references.chars),
        likeness=test.overlap if test else UNTESTED,
    )
