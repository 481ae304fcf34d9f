"""`glyphsmith curate`."""

import getpass
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glyphsmith.cli.text import printable
from glyphsmith.errors import InputError

if TYPE_CHECKING:
    from glyphsmith_training.curation import library as libraries

Library = Annotated[Path, typer.Argument(metavar="LIBRARY", help="Made by `dataset scan`.")]


def curate(
    folder: Library,
    annotator: Annotated[
        str | None, typer.Option(help="Who or what makes the labels. By default, your login name.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 0,
) -> None:
    """Label a library on a local page: which faces are usable, and their tags."""
    import torch

    from glyphsmith_services.curation.calls import offer_curation
    from glyphsmith_services.pages.loopback import LoopbackServer
    from glyphsmith_training.curation.library import open_library
    from glyphsmith_training.curation.sitting import Sitting

    # The classifier is too small to gain from more.
    torch.set_num_threads(1)
    author = printable(annotator or _login())
    with LoopbackServer(port) as server, open_library(folder, change=True) as library:
        with (
            closing(Sitting(library, author)) as sitting,
            offer_curation(server, sitting, printable(folder.resolve().name), author),
            suppress(KeyboardInterrupt),
        ):
            print(printable(f"Label {folder} at {server.url}"))
            print("Ctrl+C stops. Each label is kept as you make it.", flush=True)
            server.serve_forever()
        print_standing(library)


def print_standing(library: "libraries.Library") -> None:
    from glyphsmith_training.curation.standing import summary

    for line in summary(library):
        print(printable(line))


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        raise InputError("you have no login name here: give one with --annotator") from None
