"""The Python verbs. They take what the command takes, and import only what the call needs."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from glyphsmith.engine import Progress, Tune, no_progress
from glyphsmith.errors import InputError

if TYPE_CHECKING:
    from glyphsmith.charsets.selection import Selection
    from glyphsmith.completion.coverage import Coverage
    from glyphsmith.completion.options import Options
    from glyphsmith.completion.pipeline import Completion
    from glyphsmith.completion.report import Report

StrPath = str | Path
Names = str | Iterable[str]


def complete(
    font: StrPath,
    output: StrPath,
    *,
    chars: Names = (),
    chars_file: StrPath | Iterable[StrPath] = (),
    charset: Names = (),
    lang: Names = (),
    report: StrPath | None = None,
    proof: StrPath | None = None,
    tune: Tune = "auto",
    model: StrPath | None = None,
    source: StrPath | None = None,
    server: str | None = None,
    face: int | None = None,
    instance: str | None = None,
    symbol_map: StrPath | None = None,
    family: str | None = None,
    may_modify: bool = False,
    trust_letters: bool = False,
    replace_placeholders: bool = False,
    progress: Progress = no_progress,
) -> "Report":
    """Writes `font`, with the requested characters added, to `output`.

    Characters that could not be made are in the report's `failed`. Bad input raises InputError,
    and then nothing is written.
    """
    from glyphsmith.completion.options import Options
    from glyphsmith.completion.original import Original
    from glyphsmith.completion.outputs import check_outputs, write_outputs
    from glyphsmith.fonts.permissions import Permissions

    original = Original(
        Path(font), face, instance, None if symbol_map is None else Path(symbol_map)
    )
    data = original.read(Path(output))
    options = Options.of(
        selection=select(chars, chars_file, charset, lang),
        tune=tune,
        permissions=Permissions(may_modify, trust_letters, replace_placeholders),
        family=family,
    )
    if original.is_ufo:
        from glyphsmith.fonts.ufo import check_destination, write_ufo

        if server or family:
            raise InputError(
                "a UFO is completed here and keeps its name: leave out server and family"
            )
        check_destination(Path(output))
    outputs = [Path(path) for path in (output, report, proof) if path is not None]
    check_outputs(
        outputs,
        [Path(font), *as_paths(chars_file), *as_paths(symbol_map or ()), *as_paths(source or ())],
    )
    if server and (model or source):
        raise InputError("a server uses its own model and source faces; leave them out")
    if server:
        result, summary, page = _complete_remotely(data, options, server, bool(proof), progress)
    else:
        done, page = complete_here(data, options, model, bool(proof), progress, source)
        result, summary = done.font, done.report
        if original.is_ufo:
            write_ufo(original.path, done.additions[0], Path(output))
    contents = {} if original.is_ufo else {Path(output): result}
    if report:
        contents[Path(report)] = summary.model_dump_json(indent=1).encode() + b"\n"
    if proof:
        contents[Path(proof)] = page.encode()
    write_outputs(contents)
    return summary


def coverage(
    font: StrPath,
    *,
    chars: Names = (),
    chars_file: StrPath | Iterable[StrPath] = (),
    charset: Names = (),
    lang: Names = (),
) -> "Coverage":
    """Which of the requested characters `font` has, and which `complete` would add."""
    from glyphsmith.completion.coverage import measure_coverage
    from glyphsmith.completion.original import Original
    from glyphsmith.fonts.container import open_font

    data = Original(Path(font)).read()
    return measure_coverage(open_font(data), select(chars, chars_file, charset, lang))


def select(
    chars: Names, chars_file: StrPath | Iterable[StrPath], charset: Names, lang: Names
) -> "Selection":
    """The character options as one value, with the files read."""
    from glyphsmith.charsets.selection import Selection, read_chars_file

    text = "".join([*chars, *map(read_chars_file, as_paths(chars_file))])
    return Selection(text, _names(charset), _names(lang))


def complete_here(
    data: bytes,
    options: "Options",
    model: StrPath | None,
    proof: bool,
    progress: Progress,
    source: StrPath | None = None,
) -> tuple["Completion", str]:
    from glyphsmith.completion.original import Original
    from glyphsmith.completion.pipeline import complete_font
    from glyphsmith.fonts.container import open_font
    from glyphsmith.model.engine import LocalEngine, bundled_engine

    engine = bundled_engine()
    if source:
        try:
            open_font(Original(Path(source)).read())
        except InputError as error:
            raise InputError(f"the source face cannot be used: {error}") from error
    if model or source:
        engine = LocalEngine(str(model) if model else None, source=str(source) if source else None)
        engine.load()
    done = complete_font(data, options, engine, progress)
    if not proof:
        return done, ""
    from glyphsmith.completion.proof import render_proof

    return done, render_proof(done)


def _complete_remotely(
    data: bytes, options: "Options", server: str, proof: bool, progress: Progress
) -> tuple[bytes, "Report", str]:
    from glyphsmith.client import Client

    with Client(server) as client:
        done = client.complete(data, options, progress, proof=proof)
    return done.font, done.report, done.proof


def as_paths(given: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | Path) else [Path(path) for path in given]


def _names(given: Names) -> tuple[str, ...]:
    """Each entry may itself be a list with commas, as in `cs,pl`."""
    entries = [given] if isinstance(given, str) else given
    return tuple(name.strip() for entry in entries for name in entry.split(","))
