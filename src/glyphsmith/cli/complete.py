"""`glyphsmith complete`."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glyphsmith import api
from glyphsmith.cli import options
from glyphsmith.cli.progress import progress_bar
from glyphsmith.cli.text import named, printable

if TYPE_CHECKING:
    from glyphsmith.completion.report import Report

SOME_FAILED = 3


def complete(
    font: options.Font,
    output: Annotated[Path, typer.Option("-o", "--output", help="The completed font.")],
    chars: options.Chars = None,
    chars_file: options.CharsFiles = None,
    charset: options.Charsets = None,
    lang: options.Languages = None,
    report: Annotated[Path | None, typer.Option(help="JSON: each character's outcome.")] = None,
    proof: Annotated[Path | None, typer.Option(help="An HTML page of the new glyphs.")] = None,
    tune: options.Tuning = "auto",
    model: options.Model = None,
    source: Annotated[
        Path | None, typer.Option(help="An upright font to draw from, in place of Noto.")
    ] = None,
    server: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Let a Glyphsmith service do it.")
    ] = None,
    face: options.Face = None,
    instance: options.Instance = None,
    symbol_map: options.SymbolMap = None,
    family: options.Family = None,
    may_modify: options.MayModify = False,
    trust_letters: options.TrustLetters = False,
    replace_placeholders: options.ReplacePlaceholders = False,
) -> None:
    """Draw the characters that a font lacks, and write the font with them added.

    Character options add up. With none, the scripts that the font has begun are filled out.
    """
    with progress_bar() as progress:
        result = api.complete(
            font,
            output,
            chars=chars or (),
            chars_file=chars_file or (),
            charset=charset or (),
            lang=lang or (),
            report=report,
            proof=proof,
            tune=options.parse_tune(tune),
            model=model,
            source=source,
            server=server,
            face=face,
            instance=instance,
            symbol_map=symbol_map,
            family=family,
            may_modify=may_modify,
            trust_letters=trust_letters,
            replace_placeholders=replace_placeholders,
            progress=progress,
        )
    announce(result, output)


def announce(result: "Report", output: Path) -> None:
    """Says what was written, and exits with 3 if some characters were not made."""
    if result.filled_out:
        print(f"Filled out: {', '.join(result.filled_out)}")
    if result.likeness:
        print(result.likeness)
    for note in result.notes:
        print(printable(f"note: {note}"), file=sys.stderr)
    failures = defaultdict(list)
    for entry in result.failed:
        failures[entry.reason].append(named(entry.char))
    for reason, names in failures.items():
        print(printable(f"not made, as {reason}: {', '.join(names)}"), file=sys.stderr)
    print(printable(f"Wrote {output}: {result.summary}"))
    if failures:
        raise typer.Exit(SOME_FAILED)
