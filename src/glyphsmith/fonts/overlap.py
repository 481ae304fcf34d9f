"""Merges overlapping contours, which show as seams or holes in some renderers and in outlined text.

A union redraws every curve that it is given, so it gets only the contours that really overlap.
"""

from typing import Any

import pathops

from glyphsmith.fonts.contours import box_of, islands, points_of
from glyphsmith.outlines.outline import Outline

# In square font units: less than rounding would change.
_NEGLIGIBLE_AREA = 2.0


def path_of(outline: Outline) -> Any:
    outline.draw((path := pathops.Path()).getPen())
    return path


def without_overlaps(outline: Outline) -> Outline:
    if _union(outline) is None:
        return outline
    merged = Outline()
    for members in islands([box_of(points_of(contour)) for contour in outline.contours]):
        island = Outline(tuple(outline.contours[member] for member in members))
        union = _union(island)
        merged += island if union is None else Outline.record(union.draw)
    return merged


def _union(outline: Outline) -> Any:
    """None if there is nothing to merge. Overlaps count twice in an area, so merging shrinks it."""
    path = path_of(outline)
    area = path.area
    try:
        path.simplify(fix_winding=True, keep_starting_points=False)
    except pathops.PathOpsError:
        # Skia gives up on a few near-tangent curves. Unmerged, they still fill correctly.
        return None
    return path if abs(area - path.area) > _NEGLIGIBLE_AREA else None
