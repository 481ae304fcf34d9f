"""What the experiments take as true: labels.tsv, which is model-labelled, and fonts' metadata."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from glyphsmith.fonts.face import Face
from glyphsmith.fonts.tables import uint16
from glyphsmith_training.curation.catalogue import Entry
from glyphsmith_training.curation.library import Library

SEEDS = range(5)
WEIGHTS = (
    "thin",
    "thin",
    "thin",
    "light",
    "regular",
    "medium",
    "semibold",
    "bold",
    "black",
    "black",
)
COVERAGE = {"cyrillic": "жЖ", "greek": "ξΞ", "vietnamese": "ệỢ", "kana": "あア", "hangul": "한글"}

with Path(__file__).with_name("labels.tsv").open(encoding="utf-8") as file:
    LABELS = {name: (verdict, tags) for name, verdict, tags in csv.reader(file, delimiter="\t")}


def labelled(library: Library) -> list[Entry]:
    """The distinct Latin faces that pass the rules."""
    entries = library.catalogue.entries("writing = 'latin' AND fault = '' AND number = original")
    return [entry for entry in entries if entry.file in LABELS]


def is_usable(entry: Entry) -> bool:
    return LABELS[entry.file][0] == "usable"


def true_tags(entry: Entry) -> set[str]:
    """Empty for a converted Type 1 font, which has no metadata."""
    face = Face(entry.path.read_bytes(), entry.identity.place)
    if not is_usable(entry) or not (os2 := face.tables.get("OS/2")):
        return set()
    tags = set(filter(None, LABELS[entry.file][1].split(",")))
    tags.add(WEIGHTS[min(round(uint16(os2, 4) / 100), 9)])
    tags.add("italic" if uint16(os2, 62) & 0x201 else "upright")
    tags.update(["condensed"] * (uint16(os2, 6) < 5), ["wide"] * (uint16(os2, 6) > 5))
    tags.update(tag for tag, chars in COVERAGE.items() if face.glyph_ids.keys() >= set(chars))
    return tags | {entry.licence.lower()} - {"unknown"}


def family(entry: Entry) -> str:
    """A TeX or Debian package, so that renamed and related designs stay together."""
    package, name = entry.file.split("/")
    return re.split(r"[-.]", name)[0] if package == "qualitype" else package


def folds(entries: Sequence[Entry], count: int, seed: int) -> np.ndarray:
    """Each entry's fold, by family."""
    families, places = np.unique([family(entry) for entry in entries], return_inverse=True)
    return np.random.default_rng(seed).permutation(len(families))[places] % count
