"""The `create` verb. Like the others, it imports only what the call needs."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from glyphsmith.api import Names, StrPath, as_paths, complete_here, select
from glyphsmith.engine import Progress, Tune, no_progress
from glyphsmith.errors import InputError

if TYPE_CHECKING:
    from glyphsmith.completion.report import Report

_SUFFIXES = (".ttf", ".otf", ".woff", ".woff2", ".ufo")


def create(
    output: StrPath,
    *,
    images: StrPath | None = None,
    line: StrPath | None = None,
    text: str | None = None,
    chars: Names = (),
    chars_file: StrPath | Iterable[StrPath] = (),
    charset: Names = (),
    lang: Names = (),
    report: StrPath | None = None,
    proof: StrPath | None = None,
    tune: Tune = "auto",
    model: StrPath | None = None,
    family: str | None = None,
    progress: Progress = no_progress,
) -> "Report":
    """Writes a new font to `output`, from a folder of `images` or a `line` that reads `text`.

    Characters that could not be made are in the report's `failed`. Bad input raises InputError,
    and then nothing is written.
    """
    output = Path(output)
    suffix = output.suffix.lower()
    _check_usage(images, line, text, suffix)

    from glyphsmith.capture.creation import Order, finished
    from glyphsmith.capture.folders import labelled_files, read_file
    from glyphsmith.capture.seed import check_count, plain_text, seed_from_images, seed_from_line
    from glyphsmith.completion.options import Options
    from glyphsmith.completion.outputs import check_outputs, write_outputs
    from glyphsmith.completion.proof import render_proof
    from glyphsmith.fonts.naming import check_family
    from glyphsmith.fonts.permissions import Permissions
    from glyphsmith.fonts.ufo import check_destination, save_ufo

    check_family(family := _family_for(output) if family is None else family)
    files = {} if images is None else labelled_files(Path(images))
    check_count(len(files))
    if suffix == ".ufo":
        check_destination(output)
    outputs = [Path(path) for path in (output, report, proof) if path is not None]
    check_outputs(outputs, [*files.values(), *as_paths(line or ()), *as_paths(chars_file)])
    pictured = "".join(files) or plain_text(text or "").replace(" ", "")
    order = Order(select(chars, chars_file, charset, lang), pictured)
    options = Options.of(
        selection=order.everything, tune=tune, permissions=Permissions(trust_letters=True)
    )

    if line is None:
        seed = seed_from_images((c, str(path), read_file(path)) for c, path in files.items())
    else:
        seed = seed_from_line(read_file(Path(line)), text or "", str(line))
    seed = replace(seed, family=family)
    done, _ = complete_here(seed.to_bytes(), options, model, False, progress)
    typeface = finished(seed, done.font)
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


def _check_usage(
    images: StrPath | None, line: StrPath | None, text: str | None, suffix: str
) -> None:
    if (images is None) == (line is None):
        raise InputError("give either --images DIR, or --line IMAGE with --text TEXT")
    if line is not None and text is None:
        raise InputError("--line needs --text: type what the line says")
    if line is None and text is not None:
        raise InputError("--text goes with --line; pictures in a folder are labelled by name")
    if suffix not in _SUFFIXES:
        raise InputError(f"the output's name must end in one of {', '.join(_SUFFIXES)}")


def _family_for(output: Path) -> str:
    """Named after its file, so that two captured fonts can be installed side by side."""
    name = " ".join(re.findall("[A-Za-z0-9]+", output.stem))
    return (name if name[:1].isalpha() else f"Captured {name}")[:31].strip()
