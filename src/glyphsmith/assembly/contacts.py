"""How two parts meet.

Where a designer keeps parts apart, a touch can change the character: ㅁ's corner on ㅣ reads as ㅓ.
"""

import math
from typing import NamedTuple

import numpy as np

from glyphsmith.outlines.compiled import kernel, subroutine
from glyphsmith.outlines.plane import Floats, Segments, cross, dot, length

# In pixels. Wider gaps are not measured, and narrower ones close up at text sizes.
WIDE, TOUCHING = 3.0, 0.5


class Contact(NamedTuple):
    # Negative where they overlap.
    gap: float
    # The way that the first would have to move to widen it.
    way: complex
    # The length of the edge round their shared ink, in widths of their strokes.
    buried: float


def contact(a: Segments, b: Segments) -> Contact:
    return Contact(*_contact(a, b))


@subroutine
def _measure(sides: Segments, box: Floats) -> float:
    """Fills in the box, with a margin, and returns the stroke width."""
    box[0] = box[1] = np.inf
    box[2] = box[3] = -np.inf
    area = perimeter = 0.0
    for i in range(len(sides)):
        point = sides[i, 0]
        box[0], box[2] = min(box[0], point.real - WIDE), max(box[2], point.real + WIDE)
        box[1], box[3] = min(box[1], point.imag - WIDE), max(box[3], point.imag + WIDE)
        area += cross(point, sides[i, 1])
        perimeter += length(sides[i, 1] - point)
    return abs(area) / perimeter


@subroutine
def _probe(sides: Segments, other: Segments, box: Floats) -> tuple[float, complex, float]:
    """The contact as the corners of one polygon find it. `box` is the other's."""
    gap, way, buried = WIDE, 0j, 0.0
    for i in range(len(sides)):
        point = sides[i, 0]
        if not (box[0] < point.real < box[2] and box[1] < point.imag < box[3]):
            continue
        nearest, offset, winding = 4 * WIDE * WIDE, 0j, 0
        for j in range(len(other)):
            a, b = other[j, 0] - point, other[j, 1] - point
            if abs(a.imag) > 3 * WIDE:
                continue
            if (a.imag > 0) != (b.imag > 0) and cross(a, b) * (b.imag - a.imag) > 0:
                winding += 1 if b.imag > 0 else -1
            if abs(a.real) < 3 * WIDE:
                foot = a + (b - a) * min(1.0, max(0.0, dot(a, a - b) / (dot(b - a, b - a) + 1e-9)))
                if dot(foot, foot) < nearest:
                    nearest, offset = dot(foot, foot), foot
        distance = -math.sqrt(nearest) if winding else math.sqrt(nearest)
        if winding:
            buried += length(sides[i, 1] - point)
        if distance < gap and distance:
            gap, way = distance, offset * (-1 / distance)
    return gap, way, buried


@kernel
def _contact(a: Segments, b: Segments) -> tuple[float, complex, float]:
    a_box, b_box = np.empty(4), np.empty(4)
    width = (_measure(a, a_box) + _measure(b, b_box)) / 2
    gap, way, buried = _probe(a, b, b_box)
    back_gap, back_way, back_buried = _probe(b, a, a_box)
    if back_gap < gap:
        gap, way = back_gap, -back_way
    return gap, way, (buried + back_buried) / width
