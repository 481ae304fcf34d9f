"""Merges overlapping contours, which show as seams or holes in some renderers and in outlined text.

A union redraws every curve that it is given, so it gets only the contours that really overlap.
"""

from typing import Any

import pathops

from glyphsmith.fonts.contours import box_of, islands, points_of
from glyphsmith.outlines.outline import Outline

# In square font units: less than rounding would change.
_NEGLIGIBLE_AREA = 2.0
_PROBES = 400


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
        # On a few curves Skia silently loses a counter. Unmerged, they still fill correctly.
        is_sound = union is not None and fill_alike(path_of(island), union, 0.5, _PROBES)
        merged += Outline.record(union.draw) if is_sound else island
    return merged


def fill_alike(meant: Any, found: Any, slack: float, probes: int) -> bool:
    """Whether two paths have the same box, and ink in the same places, to within `slack`."""
    if any(abs(a - b) > slack for a, b in zip(meant.bounds, found.bounds, strict=True)):
        return False
    left, bottom, right, top = meant.bounds
    steps = (-slack, -slack / 3, 0, slack / 3, slack)
    for n in range(probes):
        # The R2 sequence covers a box evenly without lining up with any stem.
        x = left + (0.5 + 0.7548777 * n) % 1 * (right - left)
        y = bottom + (0.5 + 0.5698403 * n) % 1 * (top - bottom)
        if meant.contains((x, y)) != found.contains((x, y)):
            around = [(x + dx, y + dy) for dx in steps for dy in steps]
            if all(len(set(map(path.contains, around))) == 1 for path in (meant, found)):
                return False
    return True


def _union(outline: Outline) -> Any:
    """None if there is nothing to merge, or Skia gives up. Merging overlaps changes the area."""
    path = path_of(outline)
    try:
        union = pathops.simplify(path, fix_winding=True, keep_starting_points=False)
    except pathops.PathOpsError:
        return None
    return union if abs(path.area - union.area) > _NEGLIGIBLE_AREA else None
