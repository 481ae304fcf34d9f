"""An outline's control polygon as strokes: each edge knows the edge across the ink from it."""

import numpy as np

from glyphsmith.fonts.contours import signed_area
from glyphsmith.fonts.masters import Array, Indices


def cross(a: Array, b: Array) -> Array:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


class Strokes:
    """Edge n runs from point n to the next. Shifts of points are arrays of (masters, points, 2)."""

    def __init__(self, contours: list[Array]) -> None:
        self.points = np.concatenate(contours)
        rings = np.split(np.arange(len(self.points)), np.cumsum(list(map(len, contours)))[:-1])
        self._next = np.concatenate([np.roll(ring, -1) for ring in rings])
        self._previous = np.argsort(self._next)
        self._steps = self.points[self._next] - self.points
        self.lengths = np.hypot(*self._steps.T)
        outward = 1 if sum(signed_area(contour.tolist()) for contour in contours) > 0 else -1
        units = self._steps / np.maximum(self.lengths, 1e-9)[:, None]
        self.normals = outward * units[:, ::-1] * (1, -1)
        self._find_corners(rings)
        self._find_opposites()
        self._runs = [self._averaging(rings, axis) for axis in (0, 1)]

    def _find_corners(self, rings: list[Indices]) -> None:
        """The edges before and after each point. Points that coincide share theirs."""
        before, after = [], []
        for ring in rings:
            real = ring[self.lengths[ring] > 0] if self.lengths[ring].any() else ring
            position = np.searchsorted(real, ring)
            before.append(real[position - 1])
            after.append(real[position % len(real)])
        self._before, self._after = np.concatenate(before), np.concatenate(after)

    def _find_opposites(self) -> None:
        gaps = self.points[None] - (self.points + self._steps / 2)[:, None]
        inward = -self.normals[:, None]
        with np.errstate(divide="ignore", invalid="ignore"):
            facing = cross(inward, self._steps[None])
            distance, along = cross(gaps, self._steps[None]) / facing, cross(gaps, inward) / facing
        # Only an edge that faces the other way bounds the stroke; others belong to overlaps.
        hits = (distance > 1) & (along >= 0) & (along <= 1) & (self.normals @ self.normals.T < -0.5)
        distance = np.where(hits, distance, np.inf)
        edges = np.arange(len(self.points))
        self._opposite = distance.argmin(axis=1)
        across = distance[edges, self._opposite]
        weights = self.lengths * np.isfinite(across)
        typical = (
            np.quantile(across, 0.65, weights=weights, method="inverted_cdf")
            if weights.any()
            else 0
        )
        # The end of a stem, or a junction, is no measure of thickness.
        self.is_side = across <= 1.4 * typical
        self.thickness = np.where(self.is_side, across, typical)
        self._along = np.where(self.is_side, along[edges, self._opposite], 0)[:, None]

    def _averaging(self, rings: list[Indices], axis: int) -> Array:
        """The matrix that averages over each run of points that are level, or upright."""
        runs = np.zeros(len(self.points), int)
        for ring in rings:
            turns = np.cumsum(self._steps[self._previous[ring], axis] != 0)
            runs[ring] = ring[0] + turns % max(1, turns[-1])
        same = runs[:, None] == runs
        return np.asarray(same / same.sum(axis=0), float)

    def thickness_after(self, shifts: Array) -> Array:
        own = (shifts + shifts[:, self._next]) / 2
        start, end = shifts[:, self._opposite], shifts[:, self._next[self._opposite]]
        other = start + (end - start) * self._along
        return np.asarray(self.thickness + ((own - other) * self.normals).sum(axis=-1), float)

    def pushed(self, amounts: Array) -> Array:
        """How the points move when each edge moves outwards by its amount."""
        first, second = self.normals[self._before], self.normals[self._after]
        cosine = (first * second).sum(axis=1, keepdims=True)
        push = amounts[..., self._before, None] * first + amounts[..., self._after, None] * second
        return np.asarray(push / np.maximum(1 + cosine, 0.5), float)

    def smoothed(self, shifts: Array) -> Array:
        """Level and upright runs stay so, and a point in line with its neighbours stays in line."""
        before, after = self._steps[self._previous], self._steps
        back, ahead = self.lengths[self._previous], self.lengths
        in_line = (abs(cross(before, after)) < 0.03 * back * ahead) & ((before * after).sum(1) > 0)
        share = (back / np.maximum(back + ahead, 1))[:, None]
        between = shifts[:, self._previous] * (1 - share) + shifts[:, self._next] * share
        shifts = np.where(in_line[:, None], between, shifts)
        return np.stack([shifts[..., axis] @ self._runs[axis] for axis in (0, 1)], axis=-1)
