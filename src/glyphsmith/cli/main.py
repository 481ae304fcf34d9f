"""The command's entry point. Each verb imports what it needs only when it runs."""

import atexit
import gc
import io
import logging
import os
import signal
import sys

import typer

from glyphsmith.cli import (
    batch,
    complete,
    coverage,
    create,
    curate,
    dataset,
    evaluate,
    review,
    serve,
    similar,
    train,
)
from glyphsmith.cli.text import printable
from glyphsmith.cores import collect_garbage_rarely
from glyphsmith.errors import GlyphsmithError, InputError

app = typer.Typer(
    help="Draws the characters that a font lacks, in its own style.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(complete.complete)
app.command()(coverage.coverage)
app.command()(create.create)
app.command()(similar.similar)
app.command()(review.review)
app.command()(batch.batch)
app.command()(serve.serve)
app.add_typer(dataset.app, name="dataset")
app.command()(curate.curate)
app.command()(train.train)
app.add_typer(evaluate.app, name="evaluate")


def main() -> None:
    collect_garbage_rarely()
    atexit.register(gc.freeze)
    # Work is spread over the cores by glyph, so NumPy need not start threads of its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # fontTools remarks on oddities of the input that users can do nothing about.
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    # As an exception, termination unwinds and removes half-written files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Glyphs are named by their characters, whatever the locale.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="glyphsmith")
    except GlyphsmithError as error:
        print(printable(f"error: {error}"), file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
