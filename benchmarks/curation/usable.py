"""Active against random selection of faces to label, with a simulated annotator.

    python benchmarks/curation/usable.py LIBRARY

Each seed halves the families. Each half in turn is the pool that is labelled, and the other is
tested on. The shipped classifier has seen many of these families, so rounds start from one that
has seen only the Noto source faces, and Noto is left out.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
import truth

from glyphsmith.imaging.canvas import Script
from glyphsmith.imaging.sources import Source
from glyphsmith_training.curation import usability
from glyphsmith_training.curation.library import open_library
from glyphsmith_training.curation.pictures import pictures_of
from glyphsmith_training.curation.rounds import SHEET, questions
from glyphsmith_training.curation.specimens import PROBES, WRITINGS
from glyphsmith_training.datasets.provenance import PERMISSIVE_LICENCES

ROUNDS = 8


def noto_starter():
    chars, faces = WRITINGS["latin"][1], []
    for style in product((False, True), (False, True), (100, 250, 400, 650, 900)):
        own, plain = Source(Script.UPPER, *style), Source(Script.UPPER)
        images = [*map(own.render, chars), *map(plain.render, chars[:PROBES])]
        faces.append(pictures_of(np.stack(images)))
    return usability.pretrained(np.stack(faces), np.ones(len(faces), bool))


def rounds(start, pictures, usable, families, pool, active, seed):
    """How far each face is above the threshold, before any label and after each round."""
    random, classifier, asked = np.random.default_rng(seed), start, np.zeros(0, int)
    for number in range(ROUNDS + 1):
        margins = classifier.score(pictures) - classifier.threshold
        yield margins
        left = np.setdiff1d(pool, asked)
        picks = (
            questions(margins[left], families[left]) if active else random.permutation(len(left))
        )
        asked = np.concatenate([asked, left[picks[:SHEET]]])
        if number < ROUNDS:
            classifier = usability.retrained(start, pictures[asked], usable[asked], seed)


def figures(accepted, usable):
    """Accuracy, precision and recall over the last axis."""
    right = (accepted & usable).sum(-1)
    return np.stack(
        [(accepted == usable).mean(-1), right / accepted.sum(-1), right / usable.sum()], -1
    )


def shipped(entries, pictures, usable):
    """The bundled classifier, with no labels, on the packages that it cannot have seen."""
    seen = {e.path.parent for e in entries if e.licence in PERMISSIVE_LICENCES}
    new = np.array([e.path.parent not in seen and not e.file.startswith("fonts-") for e in entries])
    starter = usability.starter("latin")
    found = 100 * figures(starter.score(pictures[new]) >= starter.threshold, usable[new])
    print(f"bundled, {new.sum()} faces, {(~usable[new]).sum()} unusable: {found.round(1)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    with open_library(parser.parse_args().library) as library:
        entries = [e for e in truth.labelled(library) if not e.identity.family.startswith("noto")]
        pictures = library.catalogue.looks([entry.number for entry in entries])[0]
    usable, families = (np.array(list(map(f, entries))) for f in (truth.is_usable, truth.family))
    print(f"{len(usable)} faces of {len(set(families))} families, {(~usable).sum()} unusable")
    shipped(entries, pictures, usable)
    start = noto_starter()
    for active in (False, True):
        accepted = np.zeros((len(truth.SEEDS), ROUNDS + 1, len(entries)), bool)
        for (row, seed), half in product(enumerate(truth.SEEDS), (0, 1)):
            tested = truth.folds(entries, 2, seed) == half
            found = rounds(start, pictures, usable, families, np.flatnonzero(~tested), active, seed)
            accepted[row] |= (np.stack(list(found)) >= 0) & tested
        print("active" if active else "random", "labels: accuracy, precision, recall (± deviation)")
        found = 100 * figures(accepted, usable)
        for number, (mean, spread) in enumerate(zip(found.mean(0), found.std(0), strict=True)):
            cells = (f"{m:.2f} ± {s:.2f}" for m, s in zip(mean, spread, strict=True))
            print(f"{number * SHEET:4}", *cells, sep="   ", flush=True)


if __name__ == "__main__":
    main()
