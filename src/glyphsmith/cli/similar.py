"""`glyphsmith similar`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from glyphsmith.cli.progress import progress_bar
from glyphsmith.cli.text import printable
from glyphsmith.similarity import api


def similar(
    query: Annotated[Path, typer.Argument(help="A font, or a picture of one line of text.")],
    library: Annotated[Path, typer.Argument(help="A folder of fonts, with its subfolders.")],
    count: Annotated[int, typer.Option("-n", "--count", help="How many to list.")] = 5,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the fonts of a library that are nearest to a font or a picture."""
    with progress_bar() as progress:
        ranking = api.similar(query, library, count=count, progress=progress)
    if as_json:
        print(json.dumps(asdict(ranking), indent=1))
        return
    for match in ranking.matches:
        print(printable(f"{match.score:.3f}  {match.name}  {match.file}"))
    if ranking.skipped:
        print(f"note: {len(ranking.skipped):,} not compared; --json says why", file=sys.stderr)
