"""Scores composed and assembled letters against the designers', on families new to the norms.

    python -m benchmarks.composition corpus

The corpus is the one that scripts/fit_norms.py reads. Overlap is shared ink over all ink, in a
fixed frame, so size and position count.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean

import numpy as np
import uharfbuzz as hb

from glyphsmith.composition import ink
from glyphsmith.composition.letters import Letters
from glyphsmith.composition.plan import plan
from glyphsmith.fonts.contours import points_of
from glyphsmith.fonts.face import Face
from glyphsmith.glyph import NewGlyph
from glyphsmith.outlines.outline import Outline
from scripts.fit_norms import families

ASCII, LATIN_1 = range(0x20, 0x7F), range(0x20, 0x100)
CENTRAL = "ČčĎďĚěŇňŘřŠšŤťŮůŽžĄąĆćĘęŃńŚśŹźŻżŐőŰűĞğŞşĂăĀāĒēĪīŪū"
RUSSIAN = "БГДЖЗИЙЛПФЦЧШЩЪЫЬЭЮЯбвгджзийклмнптфцчшщъыьэюя"
TASKS = {
    "accents from Latin-1": (LATIN_1, CENTRAL),
    "accents from ASCII": (ASCII, CENTRAL),
    "Russian from ASCII": (ASCII, RUSSIAN),
}


def cut(face: Face, kept: range) -> Face:
    request = hb.SubsetInput()
    request.unicode_set.update(kept)
    return Face(hb.subset(face.shaper.face, request).blob.data)


def overlap(glyph: NewGlyph, truth: Face, letters: Letters) -> float:
    """Of an accented Latin letter, only the mark counts. Others are centred on their advance."""
    xs, ys = (np.arange(-0.4, 1.4, 1 / 128) * truth.upem + 0.3 for _ in range(2))
    real, is_accent = truth.outline(glyph.char), glyph.char in CENTRAL
    ours = glyph.outline.moved(0 if is_accent else (truth.advance(glyph.char) - glyph.advance) / 2)
    counted = np.ones((len(ys), len(xs)), bool)
    if is_accent and glyph.base:
        counted = ~ink.raster(letters.outline(glyph.base), xs, ys)
        counted[ys > 1.05 * letters.x_height] |= glyph.base == "i"
    first, second = (ink.raster(shape, xs, ys) & counted for shape in (ours, real))
    return float((first & second).sum() / max(1, (first | second).sum()))


def points(outline: Outline) -> int:
    return sum(len(points_of(contour)) for contour in outline.contours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    rows = defaultdict(list)
    for path, letters in families(parser.parse_args().corpus, held_out=True):
        truth = letters.face
        for task, (kept, wanted) in TASKS.items():
            if truth.chars.issuperset(wanted):
                face, started = cut(truth, kept), time.process_time()
                made = [g for g in plan(face, wanted).build({}) if isinstance(g, NewGlyph)]
                seconds = time.process_time() - started
                scores = [overlap(glyph, truth, letters) for glyph in made]
                counts = [(points(g.outline), points(truth.outline(g.char))) for g in made]
                rows[task].append((path.parent.name, scores, counts, seconds))
    for task, faces in rows.items():
        names, scores, counts, seconds = zip(*faces, strict=True)
        scores, (ours, theirs) = (
            np.concatenate(scores),
            np.sum([pair for face in counts for pair in face], 0),
        )
        print(
            f"{task}: {len(faces)} faces of {len(set(names))} families,",
            f"made {len(scores) / len(faces) / len(TASKS[task][1]):.2f},",
            f"overlap {scores.mean():.2f}, points {ours / theirs:.2f},",
            f"{mean(seconds):.2f} s a face",
        )


if __name__ == "__main__":
    main()
