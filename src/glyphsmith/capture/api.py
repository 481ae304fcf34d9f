"""The `create` verb. Like the others, it imports only what the call needs."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from secrets import randbelow
from typing import TYPE_CHECKING

from glyphsmith.api import Names, StrPath, as_paths, complete_here, select
from glyphsmith.attributes.controls import Controls
from glyphsmith.engine import Progress, Tune, no_progress
from glyphsmith.errors import InputError

if TYPE_CHECKING:
    from glyphsmith.completion.report import Report

_SUFFIXES = (".ttf", ".otf", ".woff", ".woff2", ".ufo")
_SEEDS = 1_000_000


def create(
    output: StrPath,
    *,
    images: StrPath | None = None,
    line: StrPath | None = None,
    text: str | None = None,
    like: StrPath | None = None,
    random: bool = False,
    seed: int | None = None,
    weight: float | None = None,
    width: float | None = None,
    slant: float | None = None,
    contrast: float | None = None,
    serifs: bool | None = None,
    chars: Names = (),
    chars_file: StrPath | Iterable[StrPath] = (),
    charset: Names = (),
    lang: Names = (),
    report: StrPath | None = None,
    proof: StrPath | None = None,
    tune: Tune = "auto",
    model: StrPath | None = None,
    family: str | None = None,
    may_modify: bool = False,
    progress: Progress = no_progress,
) -> "Report":
    """Writes a new font to `output`, from `images`, a `line`, a font to be `like`, or at `random`.

    `weight`, `width`, `slant` and `contrast` change that style.

    Characters that could not be made are in the report's `failed`. Bad input raises InputError,
    and then nothing is written.
    """
    output = Path(output)
    suffix = output.suffix.lower()
    controls = Controls(weight, width, slant, contrast)
    if sum(origin is not None for origin in (images, line, like)) + random != 1:
        raise InputError("give either --images DIR, --line IMAGE, --like FONT or --random")
    if line is None and text is not None:
        raise InputError("--text goes with --line; pictures in a folder are labelled by name")
    if not random and (seed is not None or serifs is not None):
        raise InputError("--seed, --serifs and --no-serifs go with --random")
    if like is not None and not controls:
        raise InputError("--like needs --weight, --width, --slant or --contrast")
    if suffix not in _SUFFIXES:
        raise InputError(f"the output's name must end in one of {', '.join(_SUFFIXES)}")

    from glyphsmith.capture.creation import Order, finished
    from glyphsmith.capture.folders import picture_files, read_file
    from glyphsmith.capture.redrawing import from_font, steered
    from glyphsmith.capture.seed import check_count
    from glyphsmith.completion.options import Options
    from glyphsmith.completion.original import Original
    from glyphsmith.completion.outputs import check_outputs, write_outputs
    from glyphsmith.completion.proof import render_proof
    from glyphsmith.fonts.container import open_font
    from glyphsmith.fonts.naming import check_family
    from glyphsmith.fonts.permissions import Permissions
    from glyphsmith.fonts.ufo import check_destination, save_ufo

    check_family(family := _family_for(output) if family is None else family)
    files, others = ({}, []) if images is None else picture_files(Path(images))
    check_count(len(files) + len(others))
    if suffix == ".ufo":
        check_destination(output)
    outputs = [Path(path) for path in (output, report, proof) if path is not None]
    inputs = [*files.values(), *others, *as_paths(line or like or ()), *as_paths(chars_file)]
    check_outputs(outputs, inputs)
    selection = select(chars, chars_file, charset, lang)
    options = Options.of(tune=tune, permissions=Permissions(may_modify, trust_letters=True))

    if like is not None:
        face = open_font(Original(Path(like)).read()).faces[0]
        start = from_font(face, Permissions(may_modify))
    else:
        from glyphsmith.capture import origins

        if line is not None:
            start = origins.from_line(read_file(Path(line)), text, str(line))
        elif images is not None:
            start = origins.from_pictures(
                ((char, str(path), read_file(path)) for char, path in files.items()),
                ((str(path), read_file(path)) for path in others),
            )
        else:
            start = origins.at_random(randbelow(_SEEDS) if seed is None else seed, controls, serifs)
    start = steered(start, controls, progress)
    start = replace(start, typeface=replace(start.typeface, family=family))
    order = Order(selection, start)
    options = options.model_copy(update={"selection": order.everything})
    done, _ = complete_here(start.typeface.to_bytes(), options, model, False, progress)
    typeface = finished(start, done.font)
    done = replace(done, font=typeface.to_bytes(suffix), report=order.account(done.report))

    contents = {} if suffix == ".ufo" else {output: done.font}
    if report:
        contents[Path(report)] = done.report.model_dump_json(indent=1).encode() + b"\n"
    if proof:
        contents[Path(proof)] = render_proof(done).encode()
    if suffix == ".ufo":
        save_ufo(typeface.to_ufo(), output)
    write_outputs(contents)
    return done.report


def _family_for(output: Path) -> str:
    """Named after its file, so that two captured fonts can be installed side by side."""
    name = " ".join(re.findall("[A-Za-z0-9]+", output.stem))
    return (name if name[:1].isalpha() else f"Captured {name}")[:31].strip()
