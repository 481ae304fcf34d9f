"""Measures how designers size accents and letters, and writes the norms that composition uses.

    apt-get download texlive-fonts-extra && dpkg-deb -x texlive-fonts-extra*.deb corpus
    python scripts/fit_norms.py corpus

A family is a folder. About one in five is left out, for benchmarks/composition.py to score on.
"""

import argparse
import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from string import ascii_letters

import numpy as np

from glyphsmith.composition import ink, lifting, norms
from glyphsmith.composition.assembly import designs, fitting
from glyphsmith.composition.ink import Floats
from glyphsmith.composition.letters import Letters
from glyphsmith.composition.lifting import Lifted
from glyphsmith.composition.marks import COMMON, Place
from glyphsmith.errors import FontError
from glyphsmith.fonts.container import open_font

FACES_PER_FAMILY = 6
# Families that results are reported on, the stand-in marks' own, and mathematics.
LEFT_OUT = re.compile(r"vollkorn|comfortaa|^play$|oldstandard|^noto|^droid|^opensans|math|^drm")
# Every lifted mark of one font, by the name of its form.
Survey = dict[str, list[Lifted]]


def families(corpus: Path, held_out: bool) -> Iterator[tuple[Path, Letters]]:
    """A few faces of each family that has Central European letters."""
    folders = defaultdict(list)
    for path in sorted(corpus.rglob("*.[ot]tf")):
        folders[path.parent.name].append(path)
    for family, paths in folders.items():
        if LEFT_OUT.search(family) or (zlib.crc32(family.encode()) % 5 == 0) != held_out:
            continue
        random.Random(family).shuffle(paths)
        taken = 0
        for path in paths[: 3 * FACES_PER_FAMILY]:
            try:
                letters = Letters(open_font(path.read_bytes()).faces[0])
            except FontError:
                continue
            if letters.own.issuperset(ascii_letters + "éÉčřąő") and not letters.lower_is_capitals:
                yield path, letters
                if (taken := taken + 1) == FACES_PER_FAMILY:
                    break


def surveyed(letters: Letters) -> Survey:
    survey = defaultdict(list)
    for mark in COMMON:
        for found in lifting.lifted(letters, mark):
            survey[lifting.form_name(mark, found.seat.capital)].append(found)
    return survey


def robust_weights(cues: Floats, offsets: Floats, prior: Floats) -> Floats:
    """Least absolute error, drawn slightly towards `prior`."""
    weights = prior
    for _ in range(12):
        trust = 1 / np.maximum(abs(offsets - cues @ weights), 0.01)
        pull = 0.6 * np.eye(len(prior))
        weights = np.linalg.solve(
            (cues.T * trust) @ cues + pull, cues.T @ (trust * offsets) + pull @ prior
        )
    return weights


def fitted_axes(fonts: list[tuple[float, Survey]]) -> dict[str, Floats]:
    """Alternates between each font's offset for a mark and each letter's weights for its cues."""
    axes = {str(place): np.zeros(6) for place in Place}
    for _ in range(4):
        rows = defaultdict(list)
        for unit, survey in fonts:
            for marks in survey.values():
                shift = np.median([ink.middle(m.shape)[0] - m.seat.x(axes) for m in marks])
                for found in marks if len(marks) > 1 else ():
                    offset = ink.middle(found.shape)[0] - shift - found.seat.plain_x
                    for name in found.seat.names:
                        rows[name].append(np.append(found.seat.cues, offset) / unit)
        # Places first: each is the prior of its letters.
        for name in sorted(rows, key=lambda name: " " in name):
            if len(table := np.array(rows[name])) >= 40:
                prior = axes[name.split()[0]] if " " in name else np.zeros(6)
                axes[name] = robust_weights(table[:, :-1], table[:, -1], prior)
    return axes


def fitted_norms(rows: list[dict[str, float]], axes: dict[str, Floats]) -> norms.Norms:
    """Expectation maximisation, since few fonts have every mark."""
    names = sorted({name for row in rows for name in row})
    table = np.array([[row.get(name, np.nan) for name in names] for row in rows])
    table = np.clip(table, *np.nanpercentile(table, [1, 99], axis=0))
    means, deviations = np.nanmean(table, 0), np.nanstd(table, 0) + 1e-3
    scores, identity = (table - means) / deviations, np.eye(len(names))
    centre, correlations = np.zeros(len(names)), identity
    for _ in range(6):
        filled, doubt = scores - centre, np.zeros_like(identity)
        for row in filled:
            seen, unseen = np.flatnonzero(~np.isnan(row)), np.flatnonzero(np.isnan(row))
            between = correlations[np.ix_(seen, unseen)]
            gain = np.linalg.solve(
                (correlations + norms.NOISE * identity)[np.ix_(seen, seen)], between
            ).T
            row[unseen] = gain @ row[seen]
            doubt[np.ix_(unseen, unseen)] += correlations[np.ix_(unseen, unseen)] - gain @ between
        centre += filled.mean(0)
        correlations = np.cov(filled.T, bias=True) + doubt / len(rows)
    return norms.Norms(names, means + centre * deviations, deviations, correlations, axes)


def fitted_marks(fonts: list[tuple[float, dict[str, float], Survey]]) -> norms.Norms:
    axes = fitted_axes([(unit, survey) for unit, _, survey in fonts])
    rows = []
    for unit, seen, survey in fonts:
        row = dict(seen)
        for name, marks in survey.items():
            row |= norms.Figure.of(lifting.typical(marks, axes)).measurements(name, unit)
        rows.append(row)
    return fitted_norms(rows, axes)


def letter_row(letters: Letters) -> dict[str, float]:
    row = fitting.guide_measurements(letters)
    for char in letters.own.intersection(designs.DESIGNS):
        if design := designs.design_for(letters, char):
            row |= fitting.spacing_of(letters, char, design.sides)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    fonts, letter_rows = [], []
    for _, letters in families(parser.parse_args().corpus, held_out=False):
        fonts.append((letters.cap_height, lifting.font_measurements(letters), surveyed(letters)))
        letter_rows.append(letter_row(letters))
    fitted_marks(fonts).save(norms.path_of("marks"))
    fitted_norms(letter_rows, {}).save(norms.path_of("letters"))
    print(f"measured {len(fonts)} faces")


if __name__ == "__main__":
    main()
