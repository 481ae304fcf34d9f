"""Trains the starting classifiers of usability, on permissively licensed faces and planted faults.

    python scripts/train_usability.py LIBRARY

LIBRARY is a scan of benchmarks/curation/corpus.py's folder. Its Latin faces count as
benchmarks/curation/labels.tsv says, which leaves out the families that quality is measured on.
"""

import argparse
import csv
import random
from pathlib import Path

import numpy as np
from gather_corpus import DEBIAN, HELD_OUT

from glyphsmith.charsets.catalog import charset
from glyphsmith.imaging.canvas import Script
from glyphsmith.imaging.sources import Source
from glyphsmith_training.curation import usability
from glyphsmith_training.curation.catalogue import Entry
from glyphsmith_training.curation.library import open_library
from glyphsmith_training.curation.pictures import Pictures, pictures_of
from glyphsmith_training.curation.specimens import PROBES, SHOWN
from glyphsmith_training.datasets.provenance import PERMISSIVE_LICENCES
from glyphsmith_training.datasets.repertoire import candidates

LABELS = Path(__file__).parents[1] / "benchmarks/curation/labels.tsv"
CHARSETS = {
    Script.HANGUL: "ksx1001",
    Script.HAN: "gb2312",
    Script.KANA: "kana",
    Script.THAI: "thai",
}
# Model-labelled: eroded, and too cursive to read.
ILLEGIBLE = ("BMEuljirooraeorae", "KouzanBrushFontSousyo", "cyklop")


def may_ship(entry: Entry) -> bool:
    licence = DEBIAN.get(entry.path.parent.name) or entry.licence
    return licence in PERMISSIVE_LICENCES and not HELD_OUT.search(entry.path.name)


def other_characters(count: int) -> Pictures:
    """A small font may lack the usual probes, so the classifier must compare any characters."""
    choice, faces = random.Random(0), []
    for _ in range(count):
        script = choice.choice(list(CHARSETS))
        own = Source(script, serif=choice.random() < 0.7, weight=choice.choice([250, 400, 800]))
        chars = choice.sample(
            candidates(script, own.han_form, frozenset(charset(CHARSETS[script]))), SHOWN
        )
        images = [*map(own.render, chars), *map(Source(script).render, chars[:PROBES])]
        faces.append(pictures_of(np.stack(images)))
    return np.stack(faces)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    with LABELS.open(encoding="utf-8") as file:
        verdicts = {name: verdict for name, verdict, _ in csv.reader(file, delimiter="\t")}
    with open_library(parser.parse_args().library) as library:
        entries = list(
            filter(may_ship, library.catalogue.entries("fault = '' AND number = original"))
        )
        latin = [e for e in entries if e.writing == "latin" and e.file in verdicts]
        others = [
            e for e in entries if e.writing != "latin" and not e.path.name.startswith(ILLEGIBLE)
        ]
        pictures, more = (
            library.catalogue.looks([e.number for e in each])[0] for each in (latin, others)
        )
    more = np.concatenate([more, other_characters(200)])
    for writing, examples, usable in (
        ("latin", pictures, np.array([verdicts[e.file] == "usable" for e in latin])),
        ("han", more, np.ones(len(more), bool)),
    ):
        path = Path(usability.__file__).with_name("starter") / usability.starter_name(writing)
        path.write_bytes(usability.pretrained(examples, usable).pack())
        print(f"{path.name}: {usable.sum()} usable and {(~usable).sum()} unusable examples")


if __name__ == "__main__":
    main()
