"""From a grey image to an outline that a designer could have drawn.

    edges -> corners -> fitting -> corners again, to sharpen them -> snapping -> crossings

Outlines come out in pixel units with y up: an image 128 pixels high covers 0 to 128.
"""

from itertools import pairwise

import numpy as np

from glyphsmith.fonts.contours import points_of, signed_area
from glyphsmith.fonts.overlap import without_overlaps
from glyphsmith.outlines.corners import find_corners, join_sides
from glyphsmith.outlines.crossings import has_crossing
from glyphsmith.outlines.edges import find_edges
from glyphsmith.outlines.fitting import fit_ring
from glyphsmith.outlines.outline import Command, Contour, Outline
from glyphsmith.outlines.plane import Image, Segments, cubic_handles
from glyphsmith.outlines.rules import StrokeRules
from glyphsmith.outlines.snapping import find_levels, snap_levels

# In square pixels. A hairline face's full stop is about 5.
SPECK_AREA = 3.5


def trace(image: Image, rules: StrokeRules | None = None) -> Outline:
    """`image` is coverage from 0 to 1, with row 0 at the top. A blank gives an empty outline."""
    rules = rules or StrokeRules()
    contours = fit_contours(image, rules)
    if not contours:
        return Outline()
    segments = np.concatenate(contours)
    for widths, heights, turn in ((rules.bars, rules.heights, 1j), (rules.stems, (), -1j)):
        stems, lines = np.array(widths, np.float64), np.array(heights, np.float64)
        snap_levels(segments, find_levels(segments), stems, lines, rules.snap_reach)
        segments *= turn
    rows = iter(segments.tolist())
    outline = Outline(tuple(_contour([next(rows) for _ in range(len(c))]) for c in contours))
    return _uncrossed(outline) if has_crossing(segments) else outline


def fit_contours(image: Image, rules: StrokeRules) -> list[Segments]:
    """Closed contours as they lie in the image, before any snapping."""
    points, starts = find_edges(image, SPECK_AREA)
    contours = []
    for first, end in pairwise(starts.tolist()):
        ring = points[first:end]
        corners = find_corners(ring, rules.corner_evidence, rules.tightest_turn)
        sides, tips = fit_ring(ring, corners, rules.wobble)
        # A faint speck can narrow to nothing.
        if len(sides) > 1:
            contours.append(join_sides(sides, tips, rules.sharpness < 0.4))
    return contours


def _uncrossed(outline: Outline) -> Outline:
    """Without the slivers that are left where two edges crossed."""
    # The union's tolerances are for font units, which are about a sixteenth of a pixel.
    merged = without_overlaps(outline.transformed((16, 0, 0, 16, 0, 0)))
    contours = merged.transformed((1 / 16, 0, 0, 1 / 16, 0, 0)).contours
    return Outline(tuple(c for c in contours if abs(signed_area(points_of(c))) > SPECK_AREA / 4))


def _contour(segments: list[list[complex]]) -> Contour:
    start = segments[0][0]
    commands: list[Command] = [("moveTo", ((start.real, start.imag),))]
    for a, b, c, d in segments:
        if a == b:
            commands.append(("lineTo", ((d.real, d.imag),)))
        else:
            b, c = cubic_handles(a, b, c, d)
            commands.append(("curveTo", ((b.real, b.imag), (c.real, c.imag), (d.real, d.imag))))
    if commands[-1][0] == "lineTo":
        commands.pop()
    return (*commands, ("closePath", ()))
