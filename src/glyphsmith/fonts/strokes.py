"""An outline's control polygon as strokes: each edge knows the edge across the ink from it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphsmith.fonts.contours import signed_area
from glyphsmith.fonts.masters import Array, Indices

_AMPLE = 0.25


def cross(a: Array, b: Array) -> Array:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


class _Facing(NamedTuple):
    """For each edge, what a ray from its middle meets: which edge, where on it and how far off."""

    edge: Indices
    along: Array
    distance: Array

    @classmethod
    def nearest(cls, distance: Array, along: Array, hits: NDArray[np.bool_]) -> "_Facing":
        distance = np.where(hits & (distance > 1), distance, np.inf)
        met = np.arange(len(distance)), distance.argmin(axis=1)
        return cls(met[1], np.where(hits[met], along[met], 0), distance[met])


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
        hits = (along >= 0) & (along <= 1) & (self.normals @ self.normals.T < -0.5)
        self._inside = _Facing.nearest(distance, along, hits)
        self._outside = _Facing.nearest(-distance, along, hits)

        across = self._inside.distance
        weights = self.lengths * np.isfinite(across)
        typical = 0.0
        if weights.any():
            typical = np.quantile(across, 0.65, weights=weights, method="inverted_cdf")
        # The end of a stem, or a junction, is no measure of thickness.
        self.is_side = across <= 1.4 * typical
        self.thickness = np.where(self.is_side, across, typical)
        # The white outside each edge, up to where more makes no difference.
        ample = _AMPLE * np.ptp(self.points, axis=0).max()
        parallel = (self.normals * self.normals[self._outside.edge]).sum(axis=1) < -0.9
        self.is_crowded = parallel & (self._outside.distance < ample)
        self.room = np.minimum(self._outside.distance, ample)
        self.stroke_room = self.room + self.room[self._inside.edge]

    def _averaging(self, rings: list[Indices], axis: int) -> Array:
        """The matrix that averages over each run of points that are level, or upright."""
        runs = np.zeros(len(self.points), int)
        for ring in rings:
            turns = np.cumsum(self._steps[self._previous[ring], axis] != 0)
            runs[ring] = ring[0] + turns % max(1, turns[-1])
        same = runs[:, None] == runs
        return np.asarray(same / same.sum(axis=0), float)

    def thickness_after(self, shifts: Array) -> Array:
        return self.thickness + self._outward_of(self._inside, shifts)

    def room_after(self, shifts: Array) -> Array:
        return np.asarray(self.room - self._outward_of(self._outside, shifts), float)

    def _outward_of(self, facing: _Facing, shifts: Array) -> Array:
        """How much further out each edge moves than the one that it faces."""
        own = (shifts + shifts[:, self._next]) / 2
        start, end = shifts[:, facing.edge], shifts[:, self._next[facing.edge]]
        other = start + (end - start) * facing.along[:, None]
        return np.asarray(((own - other) * self.normals).sum(axis=-1), float)

    def pushed(self, amounts: Array) -> Array:
        """How the points move when each edge moves outwards by its amount."""
        first, second = self.normals[self._before], self.normals[self._after]
        cosine = (first * second).sum(axis=1, keepdims=True)
        push = amounts[..., self._before, None] * first + amounts[..., self._after, None] * second
        return np.asarray(push / np.maximum(1 + cosine, 0.5), float)

    def untapered(self, shifts: Array) -> Array:
        """One step towards keeping a stroke's sides parallel, where they were."""
        other = self._inside.edge
        parallel = self.is_side & ((self.normals * self.normals[other]).sum(axis=1) < -0.99)
        turns = ((shifts[:, self._next] - shifts) * self.normals).sum(axis=-1)
        turns /= np.maximum(self.lengths, 1)
        taper = (turns - turns[:, other]) * parallel * np.minimum(self.lengths, self.lengths[other])
        correction = taper[..., None] * self.normals / 5
        return np.asarray(shifts + correction - correction[:, self._previous], float)

    def smoothed(self, shifts: Array) -> Array:
        """Level and upright runs stay so, and a point in line with its neighbours stays in line."""
        before, after = self._steps[self._previous], self._steps
        back, ahead = self.lengths[self._previous], self.lengths
        in_line = (abs(cross(before, after)) < 0.03 * back * ahead) & ((before * after).sum(1) > 0)
        share = (back / np.maximum(back + ahead, 1))[:, None]
        between = shifts[:, self._previous] * (1 - share) + shifts[:, self._next] * share
        shifts = np.where(in_line[:, None], between, shifts)
        return np.stack([shifts[..., axis] @ self._runs[axis] for axis in (0, 1)], axis=-1)
