"""An outline as points along its contours, grouped into shapes: an outer contour and its holes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphsmith.fonts.contours import points_of
from glyphsmith.outlines.outline import Outline
from glyphsmith.outlines.plane import Floats, Indices

# In pixels.
_SPACING = 4.0
PROFILE_ROWS = 8
_CUTS = np.linspace(0, 1, PROFILE_ROWS - 1)


class Edge(NamedTuple):
    """Points on the control polygons, which are near enough the curves to tell parts apart."""

    points: Floats
    # From each point to the next.
    steps: Floats
    # The contour that each point is on.
    contours: Indices

    @classmethod
    def of(cls, outline: Outline) -> "Edge":
        polygons = [points_of(contour) for contour in outline.contours]
        starts = np.array([point for polygon in polygons for point in polygon], np.float64)
        corners = np.array([len(polygon) for polygon in polygons])
        following, ends = np.arange(1, len(starts) + 1), np.cumsum(corners)
        following[ends - 1] = ends - corners
        sides = starts[following] - starts
        counts = (np.hypot(*sides.T) / _SPACING).astype(int) + 1
        side = np.repeat(np.arange(len(starts)), counts)
        steps = (sides / counts[:, None])[side]
        taken = np.arange(len(side)) - (np.cumsum(counts) - counts)[side]
        contours = np.repeat(np.arange(len(polygons)), corners)[side]
        return cls(starts[side] + steps * taken[:, None], steps, contours)

    @property
    def lengths(self) -> Floats:
        return np.hypot(self.steps[:, 0], self.steps[:, 1])

    @property
    def areas(self) -> Floats:
        """Of each contour; negative for a hole."""
        swept = self.points[:, 0] * self.steps[:, 1] - self.points[:, 1] * self.steps[:, 0]
        return np.bincount(self.contours, swept) / 2

    @property
    def stroke_width(self) -> float:
        return float(2 * self.areas.sum() / (self.lengths.sum() + 1e-9))

    def shapes(self) -> Indices:
        """Numbers each contour's shape, from 0."""
        areas = self.areas
        holders = np.arange(len(areas))
        for hole in np.flatnonzero(areas < 0):
            around = self._encloses(self.points[self.contours == hole][0]) & (areas > -areas[hole])
            if around.any():
                holders[hole] = np.argmin(np.where(around, areas, np.inf))
        return np.unique(holders, return_inverse=True)[1]

    def profiles(self, groups: Indices, count: int) -> Floats:
        """How each group's edge is spread along x and along y, as rows of (x, y).

        The first and last rows are the corners of its box. Those between are the mean positions of
        equal shares of its length, which also show where the strokes lie inside the box.
        """
        profiles = np.empty((count, PROFILE_ROWS, 2))
        lengths, middles = self.lengths, self.points + self.steps / 2
        for group, profile in enumerate(profiles):
            mine = groups == group
            profile[0], profile[-1] = self.points[mine].min(0), self.points[mine].max(0)
            order = np.argsort(middles[mine], axis=0, kind="stable")
            weights = lengths[mine][order] / (lengths[mine].sum() + 1e-9)
            shares, moments = np.zeros((2, len(order) + 1, 2))
            shares[1:] = weights.cumsum(0)
            moments[1:] = (weights * middles[mine][order, (0, 1)]).cumsum(0)
            for axis in range(2):
                sums = np.interp(_CUTS, shares[:, axis], moments[:, axis])
                profile[1:-1, axis] = (sums[1:] - sums[:-1]) / _CUTS[1]
        return profiles

    def _encloses(self, point: Floats) -> NDArray[np.bool_]:
        """For each contour, whether it winds round the point."""
        before = (self.points - point) @ (1, 1j)
        after = before + self.steps @ (1, 1j)
        return np.bincount(self.contours, np.angle(after * before.conj())) > np.pi


def boxes_of(points: Floats, groups: Indices, count: int) -> Floats:
    """Left, bottom, right and top of each group; infinite for an empty one."""
    boxes = np.full((4, count), np.inf)
    for edge, values in enumerate((*points.T, *-points.T)):
        np.minimum.at(boxes[edge], groups, values)
    boxes[2:] *= -1
    return boxes.T


def box_of_profile(profiles: Floats) -> Floats:
    return np.concatenate([profiles[..., 0, :], profiles[..., -1, :]], axis=-1)


def centres(boxes: Floats) -> Floats:
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def sizes(boxes: Floats) -> Floats:
    return boxes[..., 2:] - boxes[..., :2]
