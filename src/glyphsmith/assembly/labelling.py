"""Which slots each of a glyph's shapes fills.

With the source laid over the glyph, each source stroke goes to the shape that lies nearest along
most of its length. A shape that gets strokes of two slots is both, drawn as one, so those slots
can only be reused together.
"""

from typing import NamedTuple

import numpy as np

from glyphsmith.assembly.alignment import align
from glyphsmith.assembly.shapes import Edge, box_of_profile, boxes_of, sizes
from glyphsmith.assembly.skeleton import Skeleton
from glyphsmith.outlines.outline import Outline
from glyphsmith.outlines.plane import Floats, Indices

# A stroke that lies further than this from all ink, in pixels on average, has no counterpart.
_LOST = 6.0
_HAIRLINE = 3.0


class Labels(NamedTuple):
    # For each contour, the slots that it is bound up with: bit i stands for slot i.
    groups: Indices
    # For each slot.
    profiles: Floats
    # For each slot, the length of its strokes over what the source's would be in the same box.
    fullness: Floats


def pieces(outline: Outline, labels: Labels) -> dict[int, Outline]:
    """The outline cut up by group."""
    groups = labels.groups.tolist()
    return {
        group: Outline(
            tuple(c for c, g in zip(outline.contours, groups, strict=True) if g == group)
        )
        for group in sorted(set(groups))
    }


def label(edge: Edge, skeleton: Skeleton, likely: Floats | None = None) -> Labels | None:
    """None unless every stroke finds its counterpart. `likely` holds the expected profiles."""
    shape_of_contour = edge.shapes()
    shapes, slot_of_point = shape_of_contour[edge.contours], skeleton.slots[skeleton.edge.contours]
    count, slots = int(shapes.max()) + 1, len(skeleton.boxes)
    # Thinned to the source's weight, or the two sides of a bold stem would pass for two stems.
    inset, lengths = max(0.0, edge.stroke_width - _HAIRLINE) / 2, edge.lengths
    thinned = edge.points + edge.steps[:, ::-1] * (-1, 1) * (inset / (lengths + 1e-9))[:, None]
    if likely is None:
        source = skeleton.edge.points
        scale = (thinned.std(0) + 3) / (source.std(0) + 3)
        start = (
            (skeleton.boxes.reshape(-1, 2) - source.mean(0)) * scale + thinned.mean(0)
        ).reshape(-1, 4)
    else:
        start = box_of_profile(likely) + inset * np.array([1, 1, -1, -1])
    best = align(skeleton, start, thinned)
    # Most shapes belong to one slot, so a second start from whole shapes escapes a poor fit.
    majority = _tally(shapes, slot_of_point[best.nearest_stroke], count, slots).argmax(1)
    whole = boxes_of(thinned, majority[shapes], slots)
    if np.isfinite(whole).all() and np.abs(whole - start).max() > 4:
        best = min(best, align(skeleton, whole, thinned), key=lambda fit: fit.error)

    strokes = skeleton.edge.contours
    gaps = np.hypot(*(best.points - thinned[best.nearest_edge]).T)
    if (np.bincount(strokes, gaps) > _LOST * np.bincount(strokes)).any():
        return None
    votes = _tally(strokes, shapes[best.nearest_edge], len(skeleton.slots), count)
    fills = _tally(votes.argmax(1), skeleton.slots, count, slots) > 0
    point_slots = slot_of_point[best.nearest_stroke]
    shares = _tally(shapes, point_slots, count, slots)
    fills |= shares > 0.3 * shares.sum(1, keepdims=True)
    point_slots = np.where(fills[shapes, point_slots], point_slots, shares.argmax(1)[shapes])
    if not np.bincount(point_slots, minlength=slots).all():
        return None
    profiles = edge.profiles(point_slots, slots)
    boxes = box_of_profile(profiles)

    groups = fills @ (1 << np.arange(slots))
    for _ in range(slots - 1):
        groups = np.bitwise_or.reduce(np.where(groups[:, None] & groups, groups, 0), axis=1)
    stretched = (
        skeleton.edge.steps * (sizes(boxes) / (sizes(skeleton.boxes) + 2 * inset))[slot_of_point]
    )
    expected = np.bincount(slot_of_point, np.hypot(*stretched.T))
    return Labels(groups[shape_of_contour], profiles, np.bincount(point_slots, lengths) / expected)


def _tally(rows: Indices, columns: Indices, height: int, width: int) -> Indices:
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)
