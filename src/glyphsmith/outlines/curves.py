"""Fitting one Bézier curve between two fixed points.

Gauss-Newton steps move the handles to lessen the distance from the points to the curve, measured
along the curve's normal, which settles in two or three steps where the usual point-to-point least
squares needs dozens.
"""

import numpy as np
from numpy.typing import NDArray

from glyphsmith.outlines.compiled import subroutine
from glyphsmith.outlines.plane import Points, cross, cubic_handles, dot, length, point_at, unit

SAMPLES = 10
# Rows 0 to 3 hold the normal equations, and row 4 the samples' parameters.
WORKSPACE = (5, SAMPLES)
Workspace = NDArray[np.float64]


@subroutine
def _measure(
    run: Points, first: int, last: int, curve: tuple[complex, complex, complex, complex],
    leaving: complex, arriving: complex, work: Workspace,
) -> float:  # fmt: skip
    """The mean squared distance to the curve. Leaves the normal equations in `work`."""
    a, b, c, d = curve
    for row in range(4):
        for column in range(5):
            work[row, column] = 0
    samples = min(SAMPLES, last - first)
    error = 0.0
    for sample in range(samples):
        point = run[first + int((sample + 0.5) * (last - first) / samples + 0.5)]
        t = work[4, sample]
        s = 1 - t
        velocity = ((b - a) * (s * s) + (c - b) * (2 * s * t) + (d - c) * (t * t)) * 3
        slide = dot(point - point_at(a, b, c, d, t), velocity) / (dot(velocity, velocity) + 1e-9)
        t = work[4, sample] = min(1.0, max(0.0, t + slide))
        s = 1 - t
        along = unit((b - a) * (s * s) + (c - b) * (2 * s * t) + (d - c) * (t * t))
        miss = point - point_at(a, b, c, d, t)
        error += dot(miss, miss)
        gradient = (
            3 * s * s * t * cross(along, leaving),
            3 * s * s * t * dot(along, leaving),
            3 * s * t * t * cross(along, arriving),
            3 * s * t * t * dot(along, arriving),
            cross(along, miss),
        )
        for row in range(4):
            for column in range(5):
                work[row, column] += gradient[row] * gradient[column]
    return error / samples


@subroutine
def _solve(work: Workspace) -> None:
    """Gauss-Jordan elimination, leaving the solution in column 4."""
    for pivot in range(4):
        scale = 1 / work[pivot, pivot]
        for column in range(5):
            work[pivot, column] *= scale
        for row in range(4):
            factor = work[row, pivot] if row != pivot else 0.0
            for column in range(5):
                work[row, column] -= factor * work[pivot, column]


@subroutine
def fit_curve(
    run: Points, first: int, last: int, a: complex, d: complex, leaving: complex,
    arriving: complex, free_start: bool, free_end: bool, work: Workspace,
) -> tuple[complex, complex, float, complex, float]:  # fmt: skip
    """A cubic's handles and error, then the control point and error of the nearest quadratic.

    The curve leaves `a` and arrives at `d` in the given directions, unless that end is free.
    """
    chord = length(d - a)
    # The handles of a circular arc, to start from.
    reach = min(chord / (1.5 + 0.75 * length(leaving + arriving)), chord)
    b, c = a + leaving * reach, d - arriving * reach
    samples = min(SAMPLES, last - first)
    for sample in range(samples):
        work[4, sample] = (sample + 0.5) / samples
    error = 0.0
    for step in range(3):
        error = _measure(run, first, last, (a, b, c, d), leaving, arriving, work)
        if step == 2 or error > (9 if step == 0 else 1) or error < 0.002:
            break
        work[0, 0] += 0.01
        work[2, 2] += 0.01
        work[1, 1] += 0.01 if free_start else 1e9
        work[3, 3] += 0.01 if free_end else 1e9
        _solve(work)
        b += leaving * complex(work[0, 4], work[1, 4] if free_start else 0.0)
        c += arriving * complex(work[2, 4], work[3, 4] if free_end else 0.0)
        if dot(b - a, leaving) < 0.15 * chord:
            b = a + leaving * (0.15 * chord)
        if dot(d - c, arriving) < 0.15 * chord:
            c = d - arriving * (0.15 * chord)
    if length(b - a) + length(d - c) > 1.5 * chord:
        error = np.inf

    leaving, arriving = (
        (unit(b - a) if free_start else leaving),
        (unit(d - c) if free_end else arriving),
    )
    sine = cross(leaving, arriving) + 1e-9
    ahead, behind = cross(d - a, arriving) / sine, cross(leaving, d - a) / sine
    control, quadratic_error = a + leaving * ahead, np.inf
    if error < 1 and min(ahead, behind) > 0.12 * chord and dot(leaving, arriving) > -0.3:
        near, far = cubic_handles(a, control, control, d)
        quadratic_error = _measure(run, first, last, (a, near, far, d), leaving, arriving, work)
    return b, c, error, control, quadratic_error
