"""How often a line's right text is accepted and a wrong one refused, and `similar`'s hit rate.

    python benchmarks/capture.py DATASET FONTS

FONTS holds families that DATASET lacks. `glyphsmith evaluate capture` uses the same pictures.
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from glyphsmith.capture.lines import cut_line
from glyphsmith.capture.pictures import read_picture
from glyphsmith.capture.seed import LONGEST_LINE
from glyphsmith.errors import InputError
from glyphsmith.similarity.queries import picture_scorer
from glyphsmith.storage import open_store
from glyphsmith_training.capture.evaluation import unseen_faces
from glyphsmith_training.capture.trials import Trial
from glyphsmith_training.datasets.manifest import read_manifest


def mistyped(text, kind, random):
    at = random.choice([i for i, char in enumerate(text[:-1]) if char.isalpha()])
    other = random.choice([char for char in "etaoinshrlum" if char != text[at].lower()])
    return (
        text[:at]
        + {"dropped": "", "added": other + text[at], "changed": other}[kind]
        + text[at + 1 :]
    )


def kept(trial, text):
    try:
        return cut_line(read_picture("the line", trial.picture, LONGEST_LINE), text)
    except InputError as error:
        if text == trial.text:
            print(f"{trial.face.family} {trial.face.style}: {error}")
        return {}


def run(faces, number):
    trial = Trial.of(face := faces[number], random := np.random.default_rng(number + 1))
    counts = Counter(families=1)
    with suppress(InputError):
        ranked = sorted(faces, key=picture_scorer("the line", trial.picture), reverse=True)
        counts.update(first=ranked[0] is face, among_three=face in ranked[:3])
    if own := kept(trial, trial.text):
        counts.update(accepted=1, kept=len(own), distinct=len(set(trial.text)) - 1)
        for kind in ("dropped", "added", "changed"):
            wrong = kept(trial, text := mistyped(trial.text, kind, random))
            counts[f"refused when {kind}"] += not wrong
            if wrong:
                print(f"{face.family}: accepted {text!r} without {set(text) - {*wrong, ' '}}")
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("fonts", type=Path)
    parser.add_argument("--families", type=int, default=20)
    arguments = parser.parse_args()
    seen = {
        e.family for e in read_manifest(open_store(arguments.dataset)).shards if e.split == "train"
    }
    faces = unseen_faces([arguments.fonts], seen, np.random.default_rng(0))
    faces = list(islice(faces, arguments.families))
    with ProcessPoolExecutor(3) as pool:
        print(dict(sum(pool.map(partial(run, faces), range(len(faces)), chunksize=1), Counter())))


if __name__ == "__main__":
    main()
