"""The places along a smooth run of edge where one segment might hand over to the next.

They are the ends of straight stretches, the horizontal and vertical extremes, and a few spares on
the curves between. Each knot fixes a direction as well as a point, so any choice of them is smooth.
"""

import math

import numpy as np
from numpy.typing import NDArray

from glyphsmith.outlines.compiled import subroutine
from glyphsmith.outlines.plane import STEP, Indices, Points, cross, dot, length, unit

# Columns of a knot's integer row: its index in the run, its kind, and which straight stretch it
# ends, if any.
INDEX, KIND, LINE = 0, 1, 2
SPARE, EXTREME, LINE_START, LINE_END, FREE = 0, 1, 2, 3, 4
# Columns of its complex row.
POINT, DIRECTION = 0, 1
SHORTEST_LINE = 7
# Running sums of x, y, x², xy and y², which fit a line to any stretch in constant time.
Moments = NDArray[np.float64]


@subroutine
def sum_moments(run: Points, moments: Moments) -> None:
    for column in range(5):
        moments[0, column] = 0
    for i in range(len(run)):
        x, y = run[i].real, run[i].imag
        moments[i + 1, 0] = moments[i, 0] + x
        moments[i + 1, 1] = moments[i, 1] + y
        moments[i + 1, 2] = moments[i, 2] + x * x
        moments[i + 1, 3] = moments[i, 3] + x * y
        moments[i + 1, 4] = moments[i, 4] + y * y


@subroutine
def _spread(moments: Moments, first: int, last: int) -> tuple[complex, float, float, float, float]:
    """A stretch's centre, its covariances xx, xy and yy, and its variance across the best line."""
    share = 1 / (last + 1 - first)
    x = (moments[last + 1, 0] - moments[first, 0]) * share
    y = (moments[last + 1, 1] - moments[first, 1]) * share
    xx = (moments[last + 1, 2] - moments[first, 2]) * share - x * x
    xy = (moments[last + 1, 3] - moments[first, 3]) * share - x * y
    yy = (moments[last + 1, 4] - moments[first, 4]) * share - y * y
    across = (xx + yy) / 2 - math.sqrt((xx - yy) * (xx - yy) / 4 + xy * xy)
    return complex(x, y), xx, xy, yy, across


@subroutine
def fit_line(
    run: Points, moments: Moments, first: int, last: int, wobble: float
) -> tuple[complex, complex, float]:
    """A centre, a direction, and the mean squared error that `wobble` does not excuse."""
    centre, xx, xy, yy, across = _spread(moments, first, last)
    chord = run[last] - run[first]
    # A short edge has had less room to wander.
    allowed = wobble * wobble * min(1.0, 0.25 + (last - first) * STEP / 30)
    if min(xx, yy) < across + 2 * allowed and min(xx, yy) < 0.03 * max(xx, yy):
        direction = unit(complex(chord.real, 0.0) if yy < xx else complex(0.0, chord.imag))
        direction = complex(round(direction.real), round(direction.imag))
        return centre, direction, max(0.0, across - 1.5 * allowed)
    direction = unit(complex(xx - across, xy) if xx > yy else complex(xy, yy - across))
    if dot(direction, chord) < 0:
        direction = -direction
    return centre, direction, max(0.0, across - 0.7 * allowed)


@subroutine
def flatness(moments: Moments, first: int, last: int, direction: complex) -> float:
    """From 1 for a straight stretch to 0 for one that is part of a bowl."""
    quarter = (last - first) // 4
    offset = _spread(moments, first + quarter, last - quarter)[0] - _spread(moments, first, last)[0]
    curvature = 32 * abs(cross(direction, offset)) / ((last - first) * STEP) ** 2
    return max(0.0, 1 - 70 * curvature)


@subroutine
def add_knot(
    kinds: Indices, places: Points, count: int, index: int, kind: int, line: int,
    point: complex, direction: complex,
) -> int:  # fmt: skip
    """Inserts in order of index, and returns the new count."""
    slot = count
    while slot > 0 and kinds[slot - 1, INDEX] > index:
        for column in range(3):
            kinds[slot, column] = kinds[slot - 1, column]
        for column in range(2):
            places[slot, column] = places[slot - 1, column]
        slot -= 1
    kinds[slot, INDEX], kinds[slot, KIND], kinds[slot, LINE] = index, kind, line
    places[slot, POINT], places[slot, DIRECTION] = point, direction
    return count + 1


@subroutine
def local_edge(run: Points, index: int) -> tuple[complex, complex]:
    """The point and direction at `index`, smoothed over as long a stretch as bends little."""
    last = len(run) - 1
    room = min(index, last - index, 12)
    if room < 2:
        return run[index], unit(run[min(index + 2, last)] - run[max(index - 2, 0)])
    half = 2
    while half < room:
        before, after = run[index] - run[index - half], run[index + half] - run[index]
        if dot(before, after) < 0.93 * length(before) * length(after):
            break
        half += 1
    # Savitzky-Golay weights, which do not shrink a curve as a plain mean would.
    point, direction, total = 0j, 0j, 0.0
    for offset in range(-half, half + 1):
        weight = 3.0 * half * (half + 1) - 1 - 5 * offset * offset
        point += run[index + offset] * weight
        direction += run[index + offset] * float(offset)
        total += weight
    return point * (1 / total), unit(direction)


@subroutine
def straight_stretches(run: Points, moments: Moments, wobble: float, stretches: Indices) -> int:
    """Fills `stretches` with (first, last), longest first and never overlapping; counts them.

    Its third column is scratch space.
    """
    count = len(run)
    reach = stretches[:, 2]
    last = 0
    for first in range(count):
        last = max(last, first)
        while last + 1 < count:
            allowed = wobble * wobble * min(1.0, 0.1 + (last - first) * STEP / 40)
            if _spread(moments, first, last + 1)[4] > allowed:
                break
            last += 1
        reach[first] = last
    found = 0
    while True:
        first = 0
        for i in range(count):
            if reach[i] - i > reach[first] - first:
                first = i
        last = reach[first]
        if last - first < SHORTEST_LINE:
            return found
        for i in range(last):
            reach[i] = min(reach[i], max(i, first))
        # The tolerance lets a line run on into the curves beside it, so draw its ends back.
        direction = fit_line(run, moments, first, last, 0.0)[1]
        first, last = (0 if first < 3 else first), (count - 1 if last > count - 4 else last)
        while (
            0 < first < last - 3 and dot(unit(run[first + 1] - run[first - 1]), direction) < 0.994
        ):
            first += 1
        while (
            first + 3 < last < count - 1
            and dot(unit(run[last + 1] - run[last - 1]), direction) < 0.994
        ):
            last -= 1
        if last - first >= SHORTEST_LINE - 2:
            stretches[found, 0], stretches[found, 1] = first, last
            found += 1


@subroutine
def crest_middle(run: Points, crest: int, outward: complex) -> int:
    """The middle of a crest, which noise moves much less than it moves the highest point."""
    level = dot(run[crest], outward) - 0.3
    first = last = crest
    while first > 0 and dot(run[first - 1], outward) > level:
        first -= 1
    while last + 1 < len(run) and dot(run[last + 1], outward) > level:
        last += 1
    return (first + last) // 2


@subroutine
def add_extremes(run: Points, prominence: float, kinds: Indices, places: Points, count: int) -> int:
    for side in range(4):
        outward = (1 + 0j, 1j, -1 + 0j, -1j)[side]
        valley, crest = dot(run[0], outward), -1
        for i in range(len(run)):
            height = dot(run[i], outward)
            if crest < 0:
                valley = min(valley, height)
                if height > valley + prominence:
                    crest = i
            elif height > dot(run[crest], outward):
                crest = i
            elif height < dot(run[crest], outward) - prominence:
                index = crest_middle(run, crest, outward)
                point, direction = local_edge(run, index)
                along = outward * (1j if dot(direction, outward * 1j) > 0 else -1j)
                count = add_knot(kinds, places, count, index, EXTREME, index, point, along)
                valley, crest = height, -1
    return count
