"""Where the ink ends: closed rings of evenly spaced points, with the ink on their left.

An edge lies where coverage is one half. A stroke thinner than a pixel never gets that dark, so such
ridges are first darkened until they show, then narrowed again to the width that their ink implies.
"""

import math
from functools import cache
from typing import cast

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from numpy.typing import NDArray

from glyphsmith.outlines.compiled import kernel, subroutine
from glyphsmith.outlines.plane import STEP, Floats, Image, Indices, Points, cross, length, unit

MARGIN = 3
# Just off one half, so that no pixel of a drawn image lies exactly on it.
LEVEL = 0.4999
FAINTEST_HAIRLINE = 0.16
SOLID = 0.85
THINNEST_STROKE = 0.5


def find_edges(image: Image, speck_area: float) -> tuple[Points, Indices]:
    """All rings end to end, and the offsets at which they start and end."""
    coverage, darkened = _with_margin(image[::-1])
    # contourpy's factory function spends longer on masked arrays than on contours.
    generator = SerialContourGenerator(
        *_grid(*darkened.shape),
        darkened,
        np.zeros(darkened.shape, np.bool_),
        corner_mask=False,
        quad_as_tri=False,
        line_type=LineType.ChunkCombinedOffset,
        fill_type=FillType.OuterOffset,
        z_interp=ZInterp.Linear,
    )
    lines = generator.lines(LEVEL)
    (vertices,), (offsets,) = cast(tuple[list[Floats | None], list[Indices]], lines)
    if vertices is None:
        return np.empty(0, np.complex128), np.zeros(1, np.int64)
    # A step between vertices is at most a pixel's diagonal.
    points = np.empty(3 * len(vertices) + 8 * len(offsets), np.complex128)
    starts = np.zeros(len(offsets), np.int64)
    rings = _resample(vertices.view(np.complex128).ravel(), offsets, speck_area, points, starts)
    points, starts = points[: starts[rings]], starts[: rings + 1]
    return points + _narrowing(coverage, points, starts) + (0.5 - MARGIN) * (1 + 1j), starts


def visible_ink(image: Image) -> NDArray[np.bool_]:
    """The pixels that tracing takes for ink."""
    return _with_margin(image)[1][MARGIN:-MARGIN, MARGIN:-MARGIN] > LEVEL


def _with_margin(image: Image) -> tuple[Floats, Floats]:
    """The image on a white margin: as it is, and with its hairlines darkened."""
    height, width = image.shape
    coverage = np.zeros((height + 2 * MARGIN, width + 2 * MARGIN))
    _copy_clipped(np.ascontiguousarray(image, np.float32), coverage)
    darkened = coverage.copy()
    _darken_hairlines(coverage, darkened)
    return coverage, darkened


@cache
def _grid(height: int, width: int) -> tuple[Floats, Floats]:
    y, x = np.indices((height, width), np.float64)
    return x, y


@kernel
def _copy_clipped(image: Image, coverage: Floats) -> None:
    """NaN becomes white."""
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            coverage[y + MARGIN, x + MARGIN] = min(image[y, x], 1.0) if image[y, x] > 0 else 0.0


@kernel
def _darken_hairlines(coverage: Floats, darkened: Floats) -> None:
    for y in range(2, coverage.shape[0] - 2):
        for x in range(2, coverage.shape[1] - 2):
            peak = coverage[y, x]
            if peak < FAINTEST_HAIRLINE or peak > SOLID:
                continue
            for dy in range(2):
                dx = 1 - dy
                if coverage[y - dy, x - dx] > peak or coverage[y + dy, x + dx] > peak:
                    continue
                before, after = coverage[y - 2 * dy, x - 2 * dx], coverage[y + 2 * dy, x + 2 * dx]
                # Beside a stem the ridge stands on the stem's own soft edge.
                if min(peak - before, peak - after) < 0.7 * FAINTEST_HAIRLINE:
                    continue
                if before + after > 1.2 * peak:
                    continue
                for side in range(-1, 2):
                    row, column = y + side * dy, x + side * dx
                    value = coverage[row, column] * SOLID / peak
                    if value > darkened[row, column]:
                        darkened[row, column] = value


@kernel
def _resample(
    vertices: Points, offsets: Indices, speck_area: float, points: Points, starts: Indices
) -> int:
    """Fills `points` and `starts`, without specks and pinholes, and counts the rings."""
    rings = 0
    for ring in range(len(offsets) - 1):
        first, last = np.int64(offsets[ring]), np.int64(offsets[ring + 1]) - 1
        perimeter = area = 0.0
        for i in range(first, last):
            perimeter += length(vertices[i + 1] - vertices[i])
            area += cross(vertices[i], vertices[i + 1]) / 2
        if abs(area) < speck_area:
            continue
        count = int(perimeter / STEP) + 1
        vertex, passed = first, 0.0
        side = length(vertices[first + 1] - vertices[first])
        for i in range(count):
            distance = perimeter * i / count
            while passed + side <= distance:
                passed += side
                vertex += 1
                side = length(vertices[vertex + 1] - vertices[vertex])
            along = (vertices[vertex + 1] - vertices[vertex]) * ((distance - passed) / side)
            points[starts[rings] + i] = vertices[vertex] + along
        starts[rings + 1] = starts[rings] + count
        rings += 1
    return rings


@subroutine
def _coverage_at(coverage: Floats, point: complex) -> float:
    x, y = math.floor(point.real), math.floor(point.imag)
    if x < 0 or y < 0 or x + 1 >= coverage.shape[1] or y + 1 >= coverage.shape[0]:
        return 0.0
    u, v = point.real - x, point.imag - y
    below: float = coverage[y, x] * (1 - u) + coverage[y, x + 1] * u
    above: float = coverage[y + 1, x] * (1 - u) + coverage[y + 1, x + 1] * u
    return below * (1 - v) + above * v


@kernel
def _narrowing(coverage: Floats, points: Points, starts: Indices) -> Points:
    """How far each point must move for a thin stroke to be as wide as its ink."""
    moves = np.empty(len(points), np.complex128)
    for ring in range(len(starts) - 1):
        first, end = starts[ring], starts[ring + 1]
        for i in range(first, end):
            moves[i] = 0
            before, after = i - 1 if i > first else end - 1, i + 1 if i + 1 < end else first
            inward = unit(points[after] - points[before]) * 1j
            if _coverage_at(coverage, points[i] + inward * 1.5) > SOLID:
                continue
            # Integrate across the stroke, as far as the valley behind it.
            ink = moment = peak = previous = 0.0
            for sample in range(-3, 9):
                depth = sample * 0.5
                value = _coverage_at(coverage, points[i] + inward * depth)
                if depth <= 0 and value < previous:
                    ink = moment = peak = 0.0
                elif depth > 1 and previous < value and previous < 0.6 * peak:
                    break
                ink += value * 0.5
                moment += value * 0.5 * depth
                peak, previous = max(peak, value), value
            if peak > 0 and previous < 0.5 * peak:
                depth = moment / ink - max(ink, THINNEST_STROKE) / 2
                moves[i] = inward * max(-0.2, min(depth, 0.7))
    return moves
