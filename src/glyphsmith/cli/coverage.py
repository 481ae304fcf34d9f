"""`glyphsmith coverage`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from glyphsmith import api
from glyphsmith.cli import options
from glyphsmith.cli.text import printable

_LISTED = 200


def coverage(
    font: options.Font,
    chars: options.Chars = None,
    chars_file: options.CharsFiles = None,
    charset: options.Charsets = None,
    lang: options.Languages = None,
    as_json: Annotated[bool, typer.Option("--json", help="List every character.")] = False,
) -> None:
    """Say which characters a font has, and which `complete` would add."""
    found = api.coverage(
        font, chars=chars or (), chars_file=chars_file or (), charset=charset or (), lang=lang or ()
    )
    if as_json:
        print(json.dumps(asdict(found), ensure_ascii=False))
        return
    scope = f" of {', '.join(found.filled_out)}" if found.filled_out else ""
    total = len(found.present) + len(found.missing)
    print(printable(f"{found.family} has {len(found.present):,} of {total:,} characters{scope}"))
    if found.blank:
        print(f"Mapped to blank glyphs, so missing: {len(found.blank):,}")
    if found.missing:
        rest = len(found.missing) - _LISTED
        more = f" and {rest:,} more (--json lists all)" if rest > 0 else ""
        print(printable(f"Missing: {''.join(found.missing[:_LISTED])}{more}"))
