"""How wide a new glyph is, and where it sits in that width, learned from the font's own glyphs.

Lengths are upright canvas pixels, so slant has no say in the side bearings.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from glyphsmith.charsets.components import components
from glyphsmith.imaging.canvas import SIZE, Images, Script

# This share of equal advances makes a script fixed-pitch.
_FIXED_SHARE = 0.9


class Span(NamedTuple):
    """The ink's reach to each side of the canvas's centre line."""

    left: float
    right: float

    @classmethod
    def of(cls, image: Images) -> "Span":
        columns = image.max(0)
        inked = np.flatnonzero(columns > 0.3)
        if not len(inked):
            return cls(0, 0)
        first, last = inked[0], inked[-1]
        return cls(
            float(SIZE / 2 - first - 1 + columns[first]), float(last + columns[last] - SIZE / 2)
        )


class Sample(NamedTuple):
    char: str
    ink: Span
    source_ink: Span
    source_advance: float

    @property
    def source_bearings(self) -> tuple[float, float]:
        half = self.source_advance / 2
        return half - self.source_ink.left, half - self.source_ink.right


@dataclass(frozen=True)
class Spacing:
    # In font units, when every glyph of the script has this width.
    fixed_advance: int | None = None
    # What each trait adds to the source's left and right side bearings.
    effects: dict[str, tuple[float, float]] = field(default_factory=dict)

    def bearings(self, sample: Sample, script: Script) -> tuple[float, float]:
        left, right = sample.source_bearings
        for name, amount in _traits(sample, script).items():
            to_left, to_right = self.effects.get(name, (0, 0))
            left, right = left + amount * to_left, right + amount * to_right
        return left, right


def learn_spacing(
    samples: Sequence[Sample], advances: Sequence[int], pixels_per_unit: float, script: Script
) -> Spacing:
    commonest, count = Counter(advances).most_common(1)[0]
    # A few letters can share a width by chance; a few syllables rarely do.
    if count >= _FIXED_SHARE * len(advances) and (script.is_square or count >= 12):
        return Spacing(commonest)
    traits = [_traits(sample, script) for sample in samples]
    names = sorted({name for row in traits for name in row})
    x = np.array([[row.get(name, 0) for name in names] for row in traits])
    halves = np.array(advances)[:, None] * pixels_per_unit / 2
    y = halves - np.array([s.ink for s in samples]) - np.array([s.source_bearings for s in samples])
    # Ridge regression, so that a handful of references only shifts the mean.
    ridge = np.diag([1e-3 if name == "mean" else 2.0 for name in names])
    effects = np.linalg.solve(x.T @ x + ridge, x.T @ y).round(4)
    return Spacing(
        None, {name: (a, b) for name, (a, b) in zip(names, effects.tolist(), strict=True)}
    )


def _traits(sample: Sample, script: Script) -> dict[str, float]:
    left, right = sample.source_bearings
    traits = {"mean": 1, "source left": (left - 4) / 4, "source right": (right - 4) / 4}
    if script.is_square:
        traits["wider than the source"] = (sum(sample.ink) - sum(sample.source_ink)) / 8
    if script is Script.HANGUL:
        traits |= dict.fromkeys(components(sample.char), 1)
    return traits
