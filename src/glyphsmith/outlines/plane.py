"""Plane geometry for the tracer, where a point is the complex number x + iy.

A segment is a row of four points: start, two handles, end. A line's handles lie on its ends, and a
quadratic curve's handles coincide at its one control point.
"""

import math

import numpy as np
from numpy.typing import NDArray

from glyphsmith.outlines.compiled import subroutine

Points = NDArray[np.complex128]
Segments = NDArray[np.complex128]
Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Image = NDArray[np.float32]

# The distance in pixels between neighbouring points of a traced edge.
STEP = 0.6


@subroutine
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@subroutine
def cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


@subroutine
def length(a: complex) -> float:
    return math.sqrt(a.real * a.real + a.imag * a.imag)


@subroutine
def unit(a: complex) -> complex:
    return a * (1 / (length(a) + 1e-12))


@subroutine
def is_line(segments: Segments, index: int) -> bool:
    return segments[index, 0] == segments[index, 1]  # type: ignore[no-any-return]


@subroutine
def cubic_handles(a: complex, b: complex, c: complex, d: complex) -> tuple[complex, complex]:
    """A segment's handles when it is written as a cubic curve."""
    if b == c:
        return a + (b - a) * (2 / 3), d + (c - d) * (2 / 3)
    return b, c


@subroutine
def point_at(a: complex, b: complex, c: complex, d: complex, t: float) -> complex:
    s = 1 - t
    return a * (s * s * s) + b * (3 * s * s * t) + c * (3 * s * t * t) + d * (t * t * t)
