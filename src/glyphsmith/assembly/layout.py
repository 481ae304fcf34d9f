"""Where a font would put each part of a character that it lacks.

A part's box depends on the part and on its neighbours: an initial is narrower beside ㅐ than beside
ㅣ, and shorter above a final. Regression learns those effects from the font's own glyphs, and with
them the character's width and which of its parts may touch.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphsmith.assembly.kinship import JAMO, JAMO_COUNT, KIND
from glyphsmith.assembly.regression import Regression, learn, predict, solve
from glyphsmith.assembly.shapes import PROFILE_ROWS
from glyphsmith.assembly.slots import MOST_SLOTS
from glyphsmith.outlines.plane import Floats, Indices

# How quickly jamo cease to be similar, as their effects on the layout differ.
_FALL = 0.4
_RIDGE = 0.5


class Arrangement(NamedTuple):
    """Of one character, or of a stack of them. Lengths are in pixels."""

    # For each slot; NaN for one that the character lacks. Ideographs': less the source's.
    profiles: Floats
    # 0 if it is not known.
    advance: Floats
    # For each slot, from 0 to 1, whether the two others touch.
    touching: Floats

    def rows(self) -> Floats:
        """For each regression: x and y of each slot, then the advance and the touches."""
        count = len(self.profiles)
        rows = np.zeros((2 * MOST_SLOTS + 2, count, PROFILE_ROWS))
        rows[:-2] = self.profiles.transpose(1, 3, 0, 2).reshape(-1, count, PROFILE_ROWS)
        rows[-2, :, 0], rows[-1, :, :MOST_SLOTS] = self.advance, self.touching
        return rows

    @classmethod
    def of(cls, rows: Floats) -> "Arrangement":
        profiles = rows[:-2].reshape(MOST_SLOTS, 2, -1, PROFILE_ROWS).transpose(2, 0, 3, 1)
        return cls(np.ascontiguousarray(profiles), rows[-2, :, 0], rows[-1, :, :MOST_SLOTS])


@dataclass(frozen=True, eq=False)
class Layout:
    traits: Indices
    # For each axis, between each two jamo.
    similarities: Floats
    # These are stacked by regression.
    means: Floats
    values: Floats
    terms: Floats
    noises: Floats
    weights: Floats

    @classmethod
    def learn(
        cls, traits: Indices, known: Arrangement, usable: NDArray[np.bool_], rounds: tuple[int, ...]
    ) -> tuple["Layout", Arrangement]:
        """Also returns each character's arrangement as the others predict it."""
        rows = known.rows()
        shown = usable & np.isfinite(rows[..., 0])
        means = np.where(shown[..., None], rows, 0).sum(1) / shown.sum(1)[:, None].clip(1)
        values = np.nan_to_num(rows - means[:, None])
        similarities = np.stack(
            [_similarity(traits, values[axis:-2:2], shown[axis:-2:2]) for axis in range(2)]
        )
        learned, guesses = zip(
            *(
                learn(traits, similarities[which % 2], values[which], shown[which], rounds)
                for which in range(len(values))
            ),
            strict=True,
        )
        terms, noises = map(np.stack, zip(*learned, strict=True))
        unsolved = cls(traits, similarities, means, values, terms, noises, np.zeros_like(values))
        return unsolved, Arrangement.of(np.stack(guesses) + means[:, None])

    def solved(self, withheld: NDArray[np.bool_] | bool = False) -> "Layout":
        """Ready to predict, from all characters but those withheld."""
        weights = [
            solve(self.traits, self.similarities[which % 2], values, Regression(terms, noise))
            for which, (values, terms, noise) in enumerate(
                zip(self.values, self.terms, np.where(withheld, np.inf, self.noises), strict=True)
            )
        ]
        return replace(self, weights=np.stack(weights))

    def predict(self, traits: Indices) -> Arrangement:
        """A stack of one."""
        found = predict(traits, self.traits, self.similarities, self.terms, self.weights)
        return Arrangement.of((self.means + found)[:, None])


def _similarity(traits: Indices, values: Floats, shown: NDArray[np.bool_]) -> Floats:
    """Jamo of one kind are similar if they push the parts of a syllable about in the same way."""
    jamo, effects = traits[..., JAMO], []
    holds = np.eye(JAMO_COUNT)[jamo].sum(1)
    for own, rows in zip(values, shown, strict=True):
        gram = holds[rows].T @ holds[rows] + _RIDGE * np.eye(JAMO_COUNT)
        effects.append(np.linalg.solve(gram, holds[rows].T @ own[rows]))
    effect = np.hstack(effects)
    distances = np.square(effect[:, None] - effect).sum(-1)
    similarity: Floats = np.zeros_like(distances)
    for slot in range(MOST_SLOTS):
        seen, first = np.unique(jamo[:, slot], return_index=True)
        kinds, block = traits[first, slot, KIND], np.ix_(seen, seen)
        alike = kinds[:, None] == kinds
        apart = distances[block][alike & (distances[block] > 0)]
        if len(apart):
            similarity[block] = alike * np.exp(-_FALL * distances[block] / np.median(apart))
    return similarity
