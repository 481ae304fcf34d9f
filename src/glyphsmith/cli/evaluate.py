"""`glyphsmith evaluate`."""

import typer

app = typer.Typer(help="Measure a model on fonts that it never saw.", no_args_is_help=True)
