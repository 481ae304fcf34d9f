"""What designers usually do with accents, given the rest of a font.

The size, weight and position of a font's marks go together with each other and with its stems and
heights. The norms are the means and correlations of those measurements over many families. Treating
them as one Gaussian, whatever a font does show gives the likeliest value of all that it does not.
scripts/fit_norms.py measures them.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from glyphsmith.composition import ink
from glyphsmith.composition.ink import Floats
from glyphsmith.errors import GlyphsmithError
from glyphsmith.outlines.outline import Outline

Subject = Literal["marks", "letters"]
VERSION = 1
# The share of each measurement's variance that is taken for the designer's whim.
NOISE = 0.25
# A measurement further out than this many deviations says no more than one at this distance.
OUTLIER = 3.5


class Figure(NamedTuple):
    """A mark in font units. `x` and `y` are its middle, from the point where it is attached."""

    width: float
    height: float
    thickness: float
    x: float
    y: float

    @classmethod
    def of(cls, shape: Outline) -> "Figure":
        box = shape.bounds
        return cls(box.width, box.height, ink.thickness(shape), *ink.middle(shape))

    def measurements(self, name: str, unit: float) -> dict[str, float]:
        """Sizes vary by ratios, so the norms hold their logarithms."""
        values = [math.log(max(size, 1) / unit) for size in self[:3]]
        values += [self.x / unit, self.y / unit]
        return {f"{name} {field}": v for field, v in zip(self._fields, values, strict=True)}

    @classmethod
    def from_measurements(cls, values: Mapping[str, float], name: str, unit: float) -> "Figure":
        *sizes, x, y = (values[f"{name} {field}"] for field in cls._fields)
        width, height, thickness = (unit * math.exp(size) for size in sizes)
        return cls(width, height, thickness, x * unit, y * unit)


@dataclass(frozen=True)
class Norms:
    names: list[str]
    means: Floats
    deviations: Floats
    correlations: Floats
    # For a place, or a place and a letter: the weights of `Seat.cues`.
    axes: dict[str, Floats]

    def expected(self, seen: Mapping[str, float]) -> dict[str, float]:
        """Every measurement: as seen, or else its conditional mean."""
        known = [index for index, name in enumerate(self.names) if name in seen]
        values = np.array([seen[self.names[index]] for index in known])
        scores = np.clip((values - self.means[known]) / self.deviations[known], -OUTLIER, OUTLIER)
        among = self.correlations[np.ix_(known, known)] + NOISE * np.eye(len(known))
        guessed = self.correlations[:, known] @ np.linalg.solve(among, scores)
        guesses = self.means + self.deviations * np.clip(guessed, -OUTLIER, OUTLIER)
        return dict(zip(self.names, guesses.tolist(), strict=True)) | dict(seen)

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            version=VERSION,
            names=self.names,
            means=self.means,
            deviations=self.deviations,
            correlations=self.correlations.astype(np.float16),
            axis_names=list(self.axes),
            axis_weights=np.array(list(self.axes.values())),
        )


def path_of(subject: Subject) -> Path:
    return Path(__file__).with_name(f"norms-{subject}.npz")


@cache
def norms(subject: Subject) -> Norms:
    with np.load(path := path_of(subject)) as stored:
        if stored["version"] != VERSION:
            raise GlyphsmithError(f"{path} is version {stored['version']}, not {VERSION}")
        axes = dict(zip(stored["axis_names"].tolist(), stored["axis_weights"], strict=True))
        correlations = stored["correlations"].astype(float)
        names = stored["names"].tolist()
        return Norms(names, stored["means"], stored["deviations"], correlations, axes)
