"""One character's ink, and where it lay in its picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import ndimage

from glyphsmith.errors import InputError
from glyphsmith.imaging.canvas import Images, script_of
from glyphsmith.imaging.sources import Source
from glyphsmith.outlines.outline import Bounds

_SLANTS = np.arange(-0.2, 0.56, 0.02)


@dataclass(frozen=True, eq=False)
class Cutout:
    ink: Images
    # The picture's coordinates, with y up, of the lower left corner of `ink`.
    left: float = 0
    bottom: float = 0
    # The side of one pixel of `ink`, in the picture's.
    pixel: float = 1

    def cropped(self) -> "Cutout":
        rows, columns = (np.flatnonzero(self.ink.any(axis)) for axis in (1, 0))
        ink = self.ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        left, bottom = int(columns[0]), len(self.ink) - int(rows[-1]) - 1
        return Cutout(
            ink, self.left + left * self.pixel, self.bottom + bottom * self.pixel, self.pixel
        )

    @cached_property
    def box(self) -> Bounds:
        """In the picture's coordinates, to a fraction of a pixel."""
        left, right = _extent(self.ink.max(0)) * self.pixel + self.left
        bottom, top = _extent(self.ink.max(1)[::-1]) * self.pixel + self.bottom
        return Bounds(float(left), float(bottom), float(right), float(top))

    def upright(self, slant: float) -> "Cutout":
        """Sheared about the picture's y = 0."""
        if not slant:
            return self
        height = len(self.ink)
        margin = int(abs(slant) * height) + 1
        padded = np.pad(self.ink, ((0, 0), (margin, margin)))
        ink = ndimage.affine_transform(padded, [[1, 0], [-slant, 1]], (0, slant * height), order=1)
        left = self.left - margin * self.pixel - slant * self.bottom
        return Cutout(ink, left, self.bottom, self.pixel).cropped()


def source_of(char: str) -> Source:
    """The source face that says how large `char` is and where it sits."""
    script = script_of(char) if len(char) == 1 else None
    if script is None or not Source(script).draws(char):
        raise InputError(f"{char!r} is not one visible character of a script that can be drawn")
    return Source(script)


@lru_cache(maxsize=4096)
def usual_box(char: str) -> Bounds:
    """In ems."""
    return source_of(char).bounds(char)


def measure_slant(inks: Sequence[Images]) -> float:
    """The run per unit of rise at which the edges of stems stack into the sharpest columns."""
    sharpness = np.zeros(len(_SLANTS))
    for ink in inks:
        edges = np.diff(ink, axis=1, prepend=0, append=0)
        rows, columns = np.nonzero(np.abs(edges) > 0.05)
        for i, slant in enumerate(_SLANTS):
            # Half-pixel bins, smoothed, so that upright gains nothing from the pixel grid.
            bins = np.rint(2 * (columns + slant * rows + len(ink))).astype(int)
            stacked = np.convolve(np.bincount(bins, edges[rows, columns]), [1, 3, 4, 3, 1])
            sharpness[i] += np.square(stacked).sum() / len(ink) ** 2
    slant = round(float(_SLANTS[sharpness.argmax()]), 2)
    return slant if inks and abs(slant) > 0.03 else 0


def _extent(profile: Images) -> Images:
    """Where the profile first and last crosses half of its peak."""
    padded = np.pad(profile, 1) / profile.max()
    first, last = np.flatnonzero(padded >= 0.5)[[0, -1]]
    before = (padded[first] - 0.5) / (padded[first] - padded[first - 1])
    after = (padded[last] - 0.5) / (padded[last] - padded[last + 1])
    return np.array([first - 0.5 - before, last - 0.5 + after])
