"""Thicker or thinner strokes, by moving the designer's own points.

Every edge of the control polygon moves along its normal: by one amount if it bounds a stem, by
another if it bounds a thin stroke. It takes only a share of the ink behind it or the white before
it, so hairlines do not vanish and counters do not close.
"""

from typing import NamedTuple

import numpy as np
from fontTools.pens.pointPen import PointToSegmentPen

from glyphsmith.fonts.contours import points_of, signed_area
from glyphsmith.fonts.masters import Array, Indices
from glyphsmith.fonts.overlap import without_overlaps
from glyphsmith.fonts.shape import Shape
from glyphsmith.fonts.strokes import Strokes
from glyphsmith.outlines.outline import Outline

# Ever more cautious: the share of the change, the share of the white that an edge may take, and
# whether white counts between edges that are not parallel.
_ATTEMPTS = ((1, 0.3, False), (1, 0.3, True), (0.85, 0.18, True), (0.65, 0.1, True))
_SLIVER_EM = 0.012


class Nib(NamedTuple):
    """The thickness of stems and of thin strokes, in font units."""

    thick: float
    thin: float


def offset(outline: Outline, upem: int, old: Nib, new: Nib) -> Outline | None:
    """None if no attempt keeps the glyph's pieces and counters."""
    outline = without_overlaps(outline)
    rings = [
        [node for node, after in zip(ring, ring[1:] + ring[:1], strict=True) if node != after]
        for ring in Shape.of(outline, upem, cubic=False).contours
    ]
    if not (rings := [ring for ring in rings if len(ring) > 2]):
        return outline
    strokes = Strokes([np.array(ring, float)[:, :2] for ring in rings])
    numbers = np.split(np.arange(len(strokes.points)), np.cumsum(list(map(len, rings)))[:-1])
    following = np.concatenate([np.roll(ring, -1) for ring in numbers])
    for share, white, is_wary in _ATTEMPTS:
        room = np.where(strokes.is_crowded | is_wary, white * strokes.room, np.inf)
        amounts = _amounts(strokes, old, new, share, room, following)
        moved = iter(np.rint(_moved(strokes, amounts, following)).astype(int).tolist())
        nodes = [[(x, y, on) for (_, _, on), (x, y) in zip(r, moved, strict=False)] for r in rings]
        result = _without_slivers(without_overlaps(_outline(Shape(nodes, cubic=False))), upem)
        pieces, counters = np.subtract(topology(result), topology(_without_slivers(outline, upem)))
        # Pieces that merge in spite of care all but touched before, as K's arms often do.
        if not counters and (not pieces or (pieces < 0 and is_wary)):
            return result
    return None


def topology(outline: Outline) -> tuple[int, int]:
    """How many pieces and counters an outline without overlaps has."""
    pieces = sum(signed_area(points_of(contour)) > 0 for contour in outline.contours)
    return pieces, len(outline.contours) - pieces


def _amounts(
    strokes: Strokes, old: Nib, new: Nib, share: float, room: Array, following: Indices
) -> Array:
    stemness = strokes.normals[:, 0] ** 2 * np.minimum(strokes.thickness / old.thick / 0.7, 1) ** 2
    thick, thin = share * np.subtract(new, old) / 2
    wanted = thin + (thick - thin) * stemness
    spare = np.maximum(strokes.thickness - 0.85 * min(*new, old.thin), 0.15 * strokes.thickness)
    held = wanted - np.clip(wanted, -share * spare / 2, room)
    # Along a curve, what holds one edge back eases its neighbours too.
    preceding = np.argsort(following)
    for neighbours in (following, preceding, following, preceding):
        eased = (
            0.7 * held[neighbours] * ((strokes.normals * strokes.normals[neighbours]).sum(1) > 0.6)
        )
        held = np.where(np.abs(eased) > np.abs(held), eased, held)
    return np.asarray(wanted - held)


def _moved(strokes: Strokes, amounts: Array, following: Indices) -> Array:
    """Each point goes to where its two edges now meet."""
    preceding = np.argsort(following)
    normals = np.stack([strokes.normals[preceding], strokes.normals], 1)
    pushes = np.stack([amounts[preceding], amounts], 1)[..., None]
    # The damping keeps a point between two nearly parallel edges from sliding far along them.
    shifts = np.linalg.solve(normals.mT @ normals + 0.02 * np.eye(2), normals.mT @ pushes)[..., 0]
    steps = strokes.points[following] - strokes.points
    for _ in range(6):
        points = strokes.points + strokes.smoothed(shifts[None])[0]
        # A short edge can be overrun by its neighbours. It shrinks to a point, or it would loop.
        overrun = np.flatnonzero(((points[following] - points) * steps).sum(1) < 0)
        for edge in overrun:
            points[[edge, following[edge]]] = (points[edge] + points[following[edge]]) / 2
        shifts = points - strokes.points
        if not len(overrun):
            break
    return np.asarray(points)


def _outline(shape: Shape) -> Outline:
    return Outline.record(lambda pen: shape.draw_points(PointToSegmentPen(pen)))


def _without_slivers(outline: Outline, upem: int) -> Outline:
    least = (_SLIVER_EM * upem) ** 2
    return Outline(tuple(c for c in outline.contours if abs(signed_area(points_of(c))) > least))
