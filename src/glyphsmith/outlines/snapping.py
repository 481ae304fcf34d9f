"""Making level edges agree with each other and with the font.

A level is a coordinate that horizontal lines or extremes lie on. Levels that nearly coincide become
one, as do the pieces of a bar that a stem cuts in two. Then two levels that face each other across
ink take the nearest of the font's stem widths, and levels near its alignment heights move onto
them. Vertical edges get the same treatment with the glyph turned a quarter.
"""

import numpy as np

from glyphsmith.outlines.compiled import kernel, subroutine
from glyphsmith.outlines.plane import Floats, Segments, is_line

# Columns of a level's row. It faces up (1) when the ink is below it, and down (-1) otherwise.
HEIGHT, FACING, LEFT, RIGHT, WEIGHT, TARGET, MERGED, SETTLED = range(8)
WIDEST_STEM = 30.0


@kernel
def find_levels(segments: Segments) -> Floats:
    levels, count = np.empty((2 * len(segments), 8)), 0
    for index in range(len(segments)):
        line = is_line(segments, index)
        for side in range(1 if line else 2):
            a, b = segments[index, 2 * side], segments[index, 3 if line else 2 * side + 1]
            if a.imag != b.imag or a.real == b.real:
                continue
            facing = 1.0 if b.real < a.real else -1.0
            row = 0
            while row < count and (levels[row, HEIGHT] != a.imag or levels[row, FACING] != facing):
                row += 1
            if row == count:
                count += 1
                levels[row, HEIGHT] = levels[row, TARGET] = a.imag
                levels[row, FACING], levels[row, WEIGHT] = facing, 0
                levels[row, MERGED] = levels[row, SETTLED] = 0
                levels[row, LEFT] = levels[row, RIGHT] = a.real
            levels[row, LEFT] = min(levels[row, LEFT], min(a.real, b.real))
            levels[row, RIGHT] = max(levels[row, RIGHT], max(a.real, b.real))
            levels[row, WEIGHT] += abs(b.real - a.real) if line else 0.01
    return levels[:count]


@subroutine
def _opposite(levels: Floats, row: int) -> int:
    """The nearest level across the ink from this one, or -1."""
    nearest, found = WIDEST_STEM, -1
    for other in range(len(levels)):
        width = (levels[row, TARGET] - levels[other, TARGET]) * levels[row, FACING]
        left = max(levels[row, LEFT], levels[other, LEFT])
        shared = min(levels[row, RIGHT], levels[other, RIGHT]) - left
        if levels[other, FACING] != levels[row, FACING] and 0 < width < min(nearest, 2 * shared):
            nearest, found = width, other
    return found


@subroutine
def _nearest(value: float, choices: Floats, reach: float) -> float:
    """The nearest choice within reach, or NaN."""
    found = np.nan
    for i in range(len(choices)):
        if abs(choices[i] - value) < reach:
            found, reach = choices[i], abs(choices[i] - value)
    return found


@subroutine
def _retarget(levels: Floats, row: int, target: float) -> None:
    """Moves a level, with all that were merged with it."""
    old = levels[row, TARGET]
    for other in range(len(levels)):
        if levels[other, TARGET] == old and levels[other, FACING] == levels[row, FACING]:
            levels[other, TARGET], levels[other, SETTLED] = target, 1


@subroutine
def _merge(levels: Floats, reach: float) -> None:
    while True:
        anchor = -1
        for row in range(len(levels)):
            if not levels[row, MERGED] and (
                anchor < 0 or levels[row, WEIGHT] > levels[anchor, WEIGHT]
            ):
                anchor = row
        if anchor < 0:
            return
        moment = weight = 0.0
        for row in range(len(levels)):
            near = abs(levels[row, HEIGHT] - levels[anchor, HEIGHT]) <= reach
            # A round extreme overshoots a flat edge on purpose.
            alike = (levels[row, WEIGHT] < 1) == (levels[anchor, WEIGHT] < 1)
            if (
                near
                and alike
                and not levels[row, MERGED]
                and levels[row, FACING] == levels[anchor, FACING]
            ):
                levels[row, MERGED] = -1
                moment += levels[row, HEIGHT] * levels[row, WEIGHT]
                weight += levels[row, WEIGHT]
        for row in range(len(levels)):
            if levels[row, MERGED] < 0:
                levels[row, MERGED], levels[row, TARGET] = 1, moment / weight


@kernel
def snap_levels(
    segments: Segments, levels: Floats, stems: Floats, heights: Floats, reach: float
) -> None:
    """Moves points by at most about `reach` pixels, in place."""
    _merge(levels, reach)
    for row in range(len(levels)):
        height = _nearest(levels[row, TARGET], heights, reach)
        if height == height and levels[row, WEIGHT] > 1:
            _retarget(levels, row, height)
    for row in range(len(levels)):
        other = _opposite(levels, row)
        if levels[row, SETTLED] or other < 0:
            continue
        facing = levels[row, FACING]
        width = (levels[row, TARGET] - levels[other, TARGET]) * facing
        stem = _nearest(width, stems, min(1.2 * reach, 0.3 * width))
        if stem == stem:
            if not levels[other, SETTLED]:
                target = levels[other, TARGET] - facing * (stem - width) / 2
                _retarget(levels, other, target)
            _retarget(levels, row, levels[other, TARGET] + facing * stem)

    for index in range(len(segments)):
        for point in range(4):
            here = segments[index, point]
            for row in range(len(levels)):
                if here.imag == levels[row, HEIGHT]:
                    segments[index, point] = complex(here.real, levels[row, TARGET])
                    break


@kernel
def stem_widths(levels: Floats) -> Floats:
    """Rows of (width, length) for the straight stems among these levels."""
    stems, count = np.empty((len(levels), 2)), 0
    for row in range(len(levels)):
        other = _opposite(levels, row)
        if other >= 0:
            width = abs(levels[row, HEIGHT] - levels[other, HEIGHT])
            stems[count, 0], stems[count, 1] = (
                width,
                min(levels[row, WEIGHT], levels[other, WEIGHT]),
            )
            count += stems[count, 1] > width
    return stems[:count]
