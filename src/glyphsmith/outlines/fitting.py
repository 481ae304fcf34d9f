"""From a ring of edge points to few, smooth segments.

Corners cut the ring into runs. Within a run, dynamic programming picks the chain of lines and
curves, from knot to knot, that is cheapest in points spent plus error left.
"""

import numpy as np

from glyphsmith.outlines.compiled import kernel, subroutine
from glyphsmith.outlines.curves import WORKSPACE, Workspace, fit_curve
from glyphsmith.outlines.knots import (
    DIRECTION,
    EXTREME,
    FREE,
    INDEX,
    KIND,
    LINE,
    LINE_END,
    LINE_START,
    POINT,
    SPARE,
    Moments,
    add_extremes,
    add_knot,
    crest_middle,
    fit_line,
    flatness,
    local_edge,
    straight_stretches,
    sum_moments,
)
from glyphsmith.outlines.plane import (
    STEP,
    Floats,
    Indices,
    Points,
    Segments,
    cross,
    dot,
    is_line,
    length,
    unit,
)

# Points on each side of a corner that rasterising has rounded.
ROUNDED = 2
# From this wobble up, a face is ruled: its corners get a point more, and its points cost more.
RULED = 0.24
# What one stored point is worth, in squared pixels of error along a pixel of edge.
POINT_PRICE = 0.12
# In points: the price of a curve that passes an extreme without a point on it.
SKIPPED_EXTREME = 3.5
# In points for each pixel of length and of wobble: the reward for a level or upright line.
STEM_REWARD = 1.0
# In points: the price of a curve that bends both ways, which is more often wobble than design.
INFLECTION = 2.5


@subroutine
def _point_price(wobble: float) -> float:
    return POINT_PRICE * (1 + 35 * max(0.0, wobble - RULED))


@subroutine
def _place_knots(
    run: Points, moments: Moments, closed: bool, wobble: float, kinds: Indices, places: Points,
    stretches: Indices, prices: Floats,
) -> int:  # fmt: skip
    """Also sets the price of each straight stretch."""
    last = len(run) - 1
    count = add_extremes(run, 0.2 + wobble, kinds, places, 0)
    for index in (0, last):
        point, direction = local_edge(run, index)
        if closed:
            direction = 1 + 0j if direction.real > 0 else -1 + 0j
        kind = EXTREME if closed else FREE
        count = add_knot(kinds, places, count, index, kind, index, point, direction)

    found = straight_stretches(run, moments, wobble, stretches)
    for stretch in range(found):
        stretches[stretch, 2] = 0
        start, end = stretches[stretch, 0], stretches[stretch, 1]
        # Where a line gives way to a curve is uncertain, so each end gets a choice of two.
        inset = min((end - start) // 4 + 1, 12)
        inner_start, inner_end = start + inset * (start > 0), end - inset * (end < last)
        trusted_start, trusted_end = (start + inner_start) // 2, (end + inner_end) // 2
        centre, direction, error = fit_line(run, moments, trusted_start, trusted_end, wobble)
        if closed and direction.imag != 0 and (start == 0 or end == last):
            continue
        reward = STEM_REWARD * wobble * flatness(moments, trusted_start, trusted_end, direction)
        if direction.real * direction.imag != 0:
            reward /= 8
        if reward * (end - start) * STEP < 0.15:
            continue
        stretches[stretch, 2] = reward > STEM_REWARD * wobble / 2
        prices[stretch] = 1 + (error / _point_price(wobble) - reward) * (end - start) * STEP
        for choice in range(4):
            index = (start, inner_start, inner_end, end)[choice]
            if (choice == 1 and index == start) or (choice == 2 and index == end):
                continue
            point = centre + direction * dot(run[index] - centre, direction)
            kind = LINE_START if choice < 2 else LINE_END
            count = add_knot(kinds, places, count, index, kind, stretch, point, direction)

    previous, heading = 0, unit(run[2] - run[0])
    for index in range(3, last - 2):
        direction = unit(run[index + 1] - run[index - 1])
        if index - previous > 30 or (index - previous > 2 and dot(direction, heading) < 0.75):
            previous, heading = index, direction
            covered = False
            for knot in range(count):
                if kinds[knot, KIND] == EXTREME and abs(kinds[knot, INDEX] - index) < 3:
                    covered = True
            for stretch in range(found):
                if stretches[stretch, 2] and stretches[stretch, 0] < index < stretches[stretch, 1]:
                    covered = True
            if not covered:
                point, direction = local_edge(run, index)
                count = add_knot(kinds, places, count, index, SPARE, index, point, direction)
    return count


@subroutine
def _cheapest_chain(
    run: Points, wobble: float, kinds: Indices, places: Points, count: int,
    prices: Floats, chain: tuple[Floats, Indices, Indices, Points], work: Workspace,
    segments: Segments, total: int,
) -> int:  # fmt: skip
    """Appends the chain to `segments`, and returns their new total."""
    costs, parents, misses, handles = chain
    best = count - 1
    for end in range(count):
        last, d = kinds[end, INDEX], places[end, POINT]
        costs[end], parents[end] = 0.0 if last == 0 else np.inf, -1
        if kinds[end, KIND] == LINE_END:
            for start in range(end):
                if kinds[start, KIND] == LINE_START and kinds[start, LINE] == kinds[end, LINE]:
                    cost = costs[start] + prices[kinds[end, LINE]]
                    if cost < costs[end]:
                        costs[end], parents[end] = cost, start
                        handles[end, 0], handles[end, 1] = places[start, POINT], d
        # Longest first: a long curve that fits rules out the short ones without trying them.
        misses[end] = 0
        for start in range(end):
            first, a = kinds[start, INDEX], places[start, POINT]
            if last == first or (misses[start] >= 2 and start < end - 4):
                continue
            floor = costs[start] + 2
            for passed in range(start + 1, end):
                if kinds[passed, KIND] == EXTREME and first + 3 < kinds[passed, INDEX] < last - 3:
                    floor += SKIPPED_EXTREME
            if floor >= costs[end] or (
                floor > costs[start] + 2 * SKIPPED_EXTREME + 1 and start < end - 4
            ):
                continue
            b, c, error, control, quadratic_error = fit_curve(
                run, first, last, a, d, places[start, DIRECTION], places[end, DIRECTION],
                kinds[start, KIND] == FREE, kinds[end, KIND] == FREE, work,
            )  # fmt: skip
            # Knots near a run's end or each other must still connect, however badly.
            error = min(error, 50.0)
            span = (last - first) * STEP
            rate = (span + 3) / _point_price(wobble)
            excused = 0.5 * wobble * wobble * min(1.0, span / 30)
            # TrueType needs more points for a cubic the further it is from being quadratic.
            extra = 1.0 if length(d - a + (b - c) * 3) < 18 else 1.7
            if cross(b - a, c - b) * cross(c - b, d - c) < 0:
                extra += INFLECTION
            cost = floor + extra + max(0.1 * error, error - excused) * rate
            quadratic_cost = floor + max(0.1 * quadratic_error, quadratic_error - excused) * rate
            if quadratic_cost < cost:
                cost, b, c = quadratic_cost, control, control
            if cost < costs[end]:
                costs[end], parents[end] = cost, start
                handles[end, 0], handles[end, 1] = b, c
            misses[start] = misses[start] + 1 if error > 0.3 else 0
    for end in range(count):
        if kinds[end, INDEX] == len(run) - 1 and costs[end] < costs[best]:
            best = end

    end = best
    while parents[end] >= 0:
        total, end = total + 1, parents[end]
    slot, end = total, best
    while parents[end] >= 0:
        slot -= 1
        segments[slot, 0], segments[slot, 3] = places[parents[end], POINT], places[end, POINT]
        segments[slot, 1], segments[slot, 2] = handles[end, 0], handles[end, 1]
        end = parents[end]
    return total


@subroutine
def _close_seam(segments: Segments, total: int) -> int:
    """A ring without corners was cut at its top. Levels the ends, and rejoins a cut line."""
    last = total - 1
    old_start, old_end = segments[0, 0].imag, segments[last, 3].imag
    level = old_end if is_line(segments, last) else old_start
    for index in range(total):
        for point in range(4):
            here = segments[index, point]
            if (index < 2 and here.imag == old_start) or (
                index > last - 2 and here.imag == old_end
            ):
                segments[index, point] = complex(here.real, level)
    if is_line(segments, 0) and is_line(segments, last):
        segments[0, 0] = segments[0, 1] = segments[last, 0]
        return last
    if is_line(segments, last):
        segments[0, 0] = segments[last, 3]
    else:
        segments[last, 3] = segments[0, 0]
    return total


@kernel
def fit_ring(ring: Points, corners: Indices, wobble: float) -> tuple[Segments, Points]:
    """Segments that stop short of the corners, and the corner that follows each, or NaN."""
    size, closed = len(ring), len(corners) == 0
    segments, tips = np.empty((size, 4), np.complex128), np.empty(size, np.complex128)
    points, moments = np.empty(2 * size + 1, np.complex128), np.empty((size + 2, 5))
    kinds, places = np.empty((3 * size, 3), np.int64), np.empty((3 * size, 2), np.complex128)
    work, prices = np.empty(WORKSPACE), np.empty(size)
    stretches = np.empty((size + 1, 3), np.int64)
    parents, misses = np.empty(3 * size, np.int64), np.empty(3 * size, np.int64)
    chain = np.empty(3 * size), parents, misses, np.empty((3 * size, 2), np.complex128)
    top = size // 2
    for i in range(2 * size + 1):
        points[i] = ring[i % size]
        tips[i % size] = np.nan
    for i in range(size // 2, size + size // 2):
        if points[i].imag > points[top].imag:
            top = i
    total = 0
    for side in range(max(1, len(corners))):
        if closed:
            first = crest_middle(points, top, 1j) % size
            last, trim = first + size, 0
        else:
            first = corners[side]
            last = corners[side + 1] if side + 1 < len(corners) else corners[0] + size
            trim = min(ROUNDED + (wobble > RULED and last - first > 10), (last - first - 1) // 2)
        run = points[first + trim : last + 1 - trim]
        end = len(run) - 1
        sum_moments(run, moments)
        centre, direction, error = fit_line(run, moments, 0, end, wobble)
        if end < 4:
            # Too few points are left to have a direction, so take it from corner to corner.
            chord = points[last] - points[first]
            direction = unit(chord)
            if min(abs(direction.real), abs(direction.imag)) < 0.15 + wobble:
                direction = complex(round(direction.real), round(direction.imag))
                direction = direction if length(direction) == 1 else unit(chord)
        if not closed and (end < 4 or error * end * STEP < 2.5 * _point_price(wobble)):
            for point in range(4):
                along = dot(run[0 if point < 2 else end] - centre, direction)
                segments[total, point] = centre + direction * along
            total += 1
        else:
            count = _place_knots(run, moments, closed, wobble, kinds, places, stretches, prices)
            total = _cheapest_chain(
                run, wobble, kinds, places, count, prices, chain, work, segments, total
            )
        if closed:
            total = _close_seam(segments, total)
        else:
            tips[total - 1] = points[last]
    return segments[:total], tips[:total]
