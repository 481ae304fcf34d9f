"""Merging contours that cross, with Skia's path operations."""

from typing import Any

import pathops

from glyphsmith.outlines.outline import Outline

# In square pixels. Edges that nearly coincide leave slivers between them.
SLIVER_AREA = 1.0


def simplified(outline: Outline) -> Any:
    """A Skia path of the same ink."""
    outline.draw((path := pathops.Path()).getPen())
    path.simplify(clockwise=False)
    return path


def without_overlaps(outline: Outline) -> Outline:
    """The same ink, in contours that do not cross. `outline` is in pixels."""
    kept = (contour for contour in simplified(outline).contours if contour.area > SLIVER_AREA)
    return sum((Outline.record(contour.draw) for contour in kept), Outline())
