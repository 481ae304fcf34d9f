"""`glyphsmith create`."""

from pathlib import Path
from typing import Annotated

import typer

from glyphsmith.capture import api
from glyphsmith.cli import options
from glyphsmith.cli.complete import announce
from glyphsmith.cli.progress import progress_bar


def create(
    output: Annotated[
        Path, typer.Option("-o", "--output", help="The new font: TTF, OTF, WOFF, WOFF2 or UFO.")
    ],
    images: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Pictures named like A.png or U+0041.png.")
    ] = None,
    line: Annotated[
        Path | None, typer.Option(metavar="IMAGE", help="A picture of one line of text.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="What that line says.")] = None,
    chars: options.Chars = None,
    chars_file: options.CharsFiles = None,
    charset: options.Charsets = None,
    lang: options.Languages = None,
    report: Annotated[Path | None, typer.Option(help="JSON: each character's outcome.")] = None,
    proof: Annotated[Path | None, typer.Option(help="An HTML page of the new glyphs.")] = None,
    family: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default, the output's name.")
    ] = None,
    tune: options.Tuning = "auto",
    model: options.Model = None,
) -> None:
    """Make a new font from pictures of a few characters, or of one line of text.

    Character options add up. With none, the scripts that are pictured are filled out.
    """
    with progress_bar() as progress:
        result = api.create(
            output,
            images=images,
            line=line,
            text=text,
            chars=chars or (),
            chars_file=chars_file or (),
            charset=charset or (),
            lang=lang or (),
            report=report,
            proof=proof,
            tune=options.parse_tune(tune),
            model=model,
            family=family,
            progress=progress,
        )
    announce(result, output)
