"""Laying the source's strokes over a glyph, one slot at a time.

Handwriting puts whole parts far from where the source has them, and smooth image registration
cannot follow. Here each slot has its own affine map, improved by iterated closest points.
"""

from typing import NamedTuple

import numpy as np

from glyphsmith.assembly.shapes import centres, sizes
from glyphsmith.assembly.skeleton import Skeleton
from glyphsmith.outlines.compiled import kernel
from glyphsmith.outlines.plane import Floats, Indices

# For each round: how strongly a slot keeps its shape, as the variance of imaginary fixed points.
_STIFFNESS = (300.0, 100.0, 30.0)


class Alignment(NamedTuple):
    # The skeleton's points, moved.
    points: Floats
    # For each of them the nearest edge point, and for each edge point the nearest of them.
    nearest_edge: Indices
    nearest_stroke: Indices
    # The mean squared distance of those pairs.
    error: float


def align(skeleton: Skeleton, boxes: Floats, edge: Floats) -> Alignment:
    """Starts with each slot's strokes stretched into its box."""
    slots = skeleton.slots[skeleton.edge.contours]
    scales = np.clip((sizes(boxes) + 3) / (sizes(skeleton.boxes) + 3), 0.5, 2)
    moved = (skeleton.edge.points - centres(skeleton.boxes)[slots]) * scales[slots] + centres(
        boxes
    )[slots]
    for stiffness in _STIFFNESS:
        _improve(moved, slots, len(boxes), edge, *_nearest(moved, edge), stiffness)
    to_edge, to_stroke = _nearest(moved, edge)
    error = np.square(moved - edge[to_edge]).mean() + np.square(edge - moved[to_stroke]).mean()
    return Alignment(moved, to_edge, to_stroke, float(error))


def _nearest(a: Floats, b: Floats) -> tuple[Indices, Indices]:
    """For each point of `a` the nearest of `b`, and the other way round."""
    return _nearest_in(b, a), _nearest_in(a, b)


@kernel
def _nearest_in(points: Floats, queries: Floats) -> Indices:
    """The queries are innermost and in single precision, so that many are compared at once."""
    count = len(queries)
    xs, ys = np.empty(count, np.float32), np.empty(count, np.float32)
    least, found = np.empty(count, np.float32), np.empty(count, np.int32)
    for i in range(count):
        xs[i], ys[i], least[i], found[i] = queries[i, 0], queries[i, 1], np.inf, 0
    for j in range(len(points)):
        x, y, index = np.float32(points[j, 0]), np.float32(points[j, 1]), np.int32(j)
        for i in range(count):
            distance = (xs[i] - x) * (xs[i] - x) + (ys[i] - y) * (ys[i] - y)
            found[i] = index if distance < least[i] else found[i]
            least[i] = distance if distance < least[i] else least[i]
    return found.astype(np.int64)


@kernel
def _improve(
    moved: Floats, slots: Indices, count: int, edge: Floats, to_edge: Indices, to_moved: Indices,
    stiffness: float,
) -> None:  # fmt: skip
    """Ridge regression, for each slot, of the offsets between matched points on their positions."""
    sums = np.empty((3, 5))
    for slot in range(count):
        for row in range(3):
            for column in range(5):
                sums[row, column] = 0
        for pair in range(len(moved) + len(edge)):
            i = pair if pair < len(moved) else to_moved[pair - len(moved)]
            j = to_edge[pair] if pair < len(moved) else pair - len(moved)
            if slots[i] == slot:
                x, y = moved[i, 0], moved[i, 1]
                terms = (1.0, x, y, edge[j, 0] - x, edge[j, 1] - y)
                for row in range(3):
                    for column in range(5):
                        sums[row, column] += terms[row] * terms[column]
        total = sums[0, 0]
        x, y = sums[0, 1] / total, sums[0, 2] / total
        xx, yy = sums[1, 1] / total - x * x + stiffness, sums[2, 2] / total - y * y + stiffness
        xy = sums[1, 2] / total - x * y
        for i in range(len(moved)):
            if slots[i] == slot:
                dx, dy = moved[i, 0] - x, moved[i, 1] - y
                u, v = (yy * dx - xy * dy), (xx * dy - xy * dx)
                for axis in range(2):
                    mean = sums[0, 3 + axis] / total
                    with_x, with_y = (
                        sums[1, 3 + axis] / total - x * mean,
                        sums[2, 3 + axis] / total - y * mean,
                    )
                    # Closest points understate the way left to go, so the step is lengthened.
                    moved[i, axis] += 1.5 * (mean + (u * with_x + v * with_y) / (xx * yy - xy * xy))
