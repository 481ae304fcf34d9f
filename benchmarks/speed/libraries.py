"""Jobs over many fonts, each on a library and on a tenth of it."""

import os
import random
import shutil
from contextlib import suppress
from pathlib import Path

from benchmarks.speed.measuring import call, command, show

_SIZES = 20, 200
_LANGUAGES = "cs,pl,vi"


def batch(bench):
    for size in _SIZES:
        folder = library(bench, size)
        run = command("batch", folder, bench.out / f"batch-{size}", "--lang", _LANGUAGES)
        show(f"batch, {size} fonts", run)
    loop = call(one_core_loop, folder, bench.out / "looped")
    show("a loop on one core", loop, f"{loop.seconds / run.seconds:.2f} times the batch's time")


def one_core_loop(folder, out):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    import glyphsmith
    from glyphsmith.errors import InputError

    Path(out).mkdir()
    for font in Path(folder).iterdir():
        # A batch writes a report and a proof too.
        output = Path(out, font.name)
        report, proof = output.with_suffix(".json"), output.with_suffix(".html")
        with suppress(InputError):
            glyphsmith.complete(font, output, lang=_LANGUAGES, report=report, proof=proof)


def dataset_and_curation(bench):
    for size in _SIZES:
        folder = library(bench, size)
        scanned = command("dataset", "scan", folder, "-o", bench.out / f"scan-{size}")
        show(f"dataset scan, {size} fonts", scanned)
        built = command("dataset", "build", folder, "-o", bench.out / f"dataset-{size}")
        show(f"dataset build, {size} fonts", built)


def library(bench, size):
    """A seeded sample of TeX Live's fonts."""
    folder = bench.out / f"library-{size}"
    if not folder.exists():
        folder.mkdir()
        fonts = sorted(bench.font("texlive-fonts-extra").rglob("*.[ot]tf"))
        random.Random(0).shuffle(fonts)
        for number, font in enumerate(fonts[:size]):
            shutil.copy(font, folder / f"{number}-{font.name}")
    return folder
