"""Options that several verbs share."""

from pathlib import Path
from typing import Annotated

import typer

from glyphsmith.engine import Tune
from glyphsmith.errors import InputError

Font = Annotated[Path, typer.Argument(help="A TTF, OTF, TTC, WOFF or WOFF2 file, or a UFO.")]
Chars = Annotated[list[str] | None, typer.Option("--chars", metavar="TEXT", help="Characters.")]
CharsFiles = Annotated[
    list[Path] | None, typer.Option("--chars-file", help="A UTF-8 file of characters.")
]
Charsets = Annotated[
    list[str] | None,
    typer.Option(
        "--charset",
        metavar="NAME",
        help="hangul, ksx1001, gb2312, big5, jis0208, kana, latin-core, vietnamese, cyrillic, "
        "greek or thai.",
    ),
]
Languages = Annotated[
    list[str] | None,
    typer.Option("--lang", metavar="CODE", help="A language's letters and forms: cs, ja, zh-Hant."),
]
Tuning = Annotated[
    str, typer.Option("--tune", metavar="auto|off|STEPS", help="Tune on the font's own glyphs.")
]
Model = Annotated[
    str | None, typer.Option("--model", metavar="PATH|URI", help="A model bundle of your own.")
]

_PANEL = "Unusual fonts"
Face = Annotated[
    int | None,
    typer.Option(metavar="N", help="Only this face of a collection.", rich_help_panel=_PANEL),
]
Instance = Annotated[
    str | None,
    typer.Option(metavar="NAME|wght=N", help="A static instance.", rich_help_panel=_PANEL),
]
SymbolMap = Annotated[
    Path | None, typer.Option(help="What a symbol font's codes mean.", rich_help_panel=_PANEL)
]
Family = Annotated[
    str | None, typer.Option(metavar="NAME", help="Name the result.", rich_help_panel=_PANEL)
]
MayModify = Annotated[
    bool,
    typer.Option(
        "--may-modify", help="You may change this restricted font.", rich_help_panel=_PANEL
    ),
]
TrustLetters = Annotated[
    bool, typer.Option("--trust-letters", help="A to Z are letters.", rich_help_panel=_PANEL)
]
ReplacePlaceholders = Annotated[
    bool,
    typer.Option(
        "--replace-placeholders", help="Redraw shared placeholders.", rich_help_panel=_PANEL
    ),
]


def parse_tune(text: str) -> Tune:
    if text == "auto":
        return "auto"
    if text == "off":
        return "off"
    if not text.isdecimal():
        raise InputError(f"--tune takes auto, off or a number of steps, not {text!r}")
    return int(text)
