"""A variable font seen at its masters.

A variable glyph is its default outline plus one set of deltas for each *region* of the design
space. Sampling the font at each region's peak shows how its points move; the reverse, from
movements at the peaks to deltas, is a small linear system.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import uharfbuzz as hb
from fontTools.varLib.models import supportScalar
from numpy.typing import NDArray

from glyphsmith.fonts.contours import drawn, points_of
from glyphsmith.fonts.face import Face

# Axis tag to (start, peak, end), in normalised coordinates.
Region = dict[str, tuple[float, float, float]]
Array = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Motion:
    """How one glyph differs from its default at each master."""

    # For each contour: points (n, 2), and their movement (masters, n, 2).
    points: list[Array]
    shifts: list[Array]
    advance: int
    advance_shifts: Array


class Masters:
    def __init__(self, face: Face, regions: Sequence[Region]) -> None:
        self.face = face
        self.regions = regions
        peaks = [{tag: peak for tag, (_, peak, _) in region.items()} for region in regions]
        self._fonts = [_at(face, peak) for peak in peaks]
        weights = [[supportScalar(peak, region) for region in regions] for peak in peaks]
        self._to_deltas = np.linalg.pinv(np.array(weights))
        self.motion = cache(self._motion)

    def __len__(self) -> int:
        return len(self.regions)

    def deltas(self, shifts: Array) -> NDArray[np.int64]:
        """From movements at each master to deltas for each region, along the first dimension."""
        return np.floor(np.tensordot(self._to_deltas, shifts, 1) + 0.5).astype(np.int64)

    def _motion(self, glyph_id: int) -> Motion:
        shaper = self.face.shaper
        points, shifts = [], []
        versions = [_contours(font, glyph_id) for font in (shaper, *self._fonts)]
        for contours in zip(*versions, strict=False):
            # A closing line is drawn only at masters where it has some length.
            count = min(map(len, contours))
            default, *moved = (contour[:count] for contour in contours)
            points.append(default)
            shifts.append(np.array(moved) - default)
        advance = shaper.get_glyph_h_advance(glyph_id)
        advances = np.array([font.get_glyph_h_advance(glyph_id) for font in self._fonts], float)
        return Motion(points, shifts, advance, advances - advance)


def _at(face: Face, location: dict[str, float]) -> Any:
    font = hb.Font(face.shaper.face)
    axes = face.shaper.face.axis_infos
    font.set_var_coords_normalized([location.get(axis.tag, 0.0) for axis in axes])
    return font


def _contours(font: Any, glyph_id: int) -> list[Array]:
    return [np.array(points_of(contour), float) for contour in drawn(font, glyph_id).contours]
