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
        Path | None,
        typer.Option(metavar="DIR", help="Pictures of characters: A.png, U+0041.png, or any name."),
    ] = None,
    line: Annotated[
        Path | None, typer.Option(metavar="IMAGE", help="A picture of one line of text.")
    ] = None,
    text: Annotated[
        str | None, typer.Option(help="What that line says. Its letters are then kept.")
    ] = None,
    like: Annotated[Path | None, typer.Option(metavar="FONT", help="A font to redraw.")] = None,
    random: Annotated[bool, typer.Option("--random", help="A new style, by chance.")] = False,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same style.")] = None,
    weight: Annotated[float | None, typer.Option(help="100 to 900.")] = None,
    width: Annotated[float | None, typer.Option(help="50 to 200 per cent of normal.")] = None,
    slant: Annotated[float | None, typer.Option(help="-20 to 30 degrees to the right.")] = None,
    contrast: Annotated[float | None, typer.Option(help="Thick over thin, 1 to 8.")] = None,
    serifs: Annotated[bool | None, typer.Option(help="For a random style.")] = None,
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
    may_modify: options.MayModify = False,
) -> None:
    """Make a new font from pictures, from another font with other attributes, or by chance.

    Character options add up. With none, the scripts that are pictured are filled out.
    """
    with progress_bar() as progress:
        result = api.create(
            output,
            images=images,
            line=line,
            text=text,
            like=like,
            random=random,
            seed=seed,
            weight=weight,
            width=width,
            slant=slant,
            contrast=contrast,
            serifs=serifs,
            chars=chars or (),
            chars_file=chars_file or (),
            charset=charset or (),
            lang=lang or (),
            report=report,
            proof=proof,
            tune=options.parse_tune(tune),
            model=model,
            family=family,
            may_modify=may_modify,
            progress=progress,
        )
    announce(result, output)
