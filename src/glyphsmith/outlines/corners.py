"""Finding corners, and sharpening them again.

Rasterising rounds every corner over about two pixels, whatever its angle, while a curve spreads its
turn evenly. So a corner is a place where a short window sees most of the turn that a long one sees.
The rounded points are left out of the fit, and the two sides are extended until they meet.
"""

import math

import numpy as np

from glyphsmith.outlines.compiled import kernel, subroutine
from glyphsmith.outlines.plane import (
    Indices,
    Points,
    Segments,
    cross,
    dot,
    is_line,
    length,
    unit,
)

SLIGHTEST_TURN = math.radians(17)
# Inner corners are sharp in nearly every face, so they need little evidence.
INNER_EVIDENCE = 0.13
# How far in pixels a restored corner may lie from the rounded one.
REACH = 1.9
# In points of the ring: how far apart two halves of a corner can be, and the way round a dot.
_TWINS, _DOT, _BESIDE = 7, 60, 7
# In radians over five pixels.
_SHALLOW, _CURVING = 0.6, 0.06


@subroutine
def _turn(ring: Points, index: int, window: int) -> float:
    before = ring[index] - ring[(index - window) % len(ring)]
    after = ring[(index + window) % len(ring)] - ring[index]
    return math.atan2(cross(before, after), dot(before, after))


@kernel
def find_corners(ring: Points, outer_evidence: float, tightest: float) -> Indices:
    """Evidence is about 0.4 for a right angle, 0.2 for half of one, and 0 for an arc.

    A turn of over `tightest` radians in five pixels is a corner too, which the model has blunted.
    """
    count = len(ring)
    turns = np.empty(count)
    for i in range(count):
        before, after = ring[i] - ring[i - 3], ring[i + 3 - count] - ring[i]
        turns[i] = 0
        if abs(cross(before, after)) > math.tan(SLIGHTEST_TURN) * dot(before, after):
            turns[i] = _turn(ring, i, 2) + _turn(ring, i, 3)
    corners, found = np.empty(count, np.int64), 0
    for i in range(count):
        sign = math.copysign(1.0, turns[i])
        before = max(turns[i - 1] * sign, turns[i - 2] * sign)
        after = max(turns[i + 1 - count] * sign, turns[i + 2 - count] * sign)
        if abs(turns[i]) <= max(before, 0.0) or abs(turns[i]) < after:
            continue
        evidence = (_turn(ring, i, 4) - 0.65 * _turn(ring, i, 6)) * sign
        is_blunt = count > _DOT and _turn(ring, i, 4) * sign > tightest
        if sign > 0 and evidence <= outer_evidence and not is_blunt:
            continue
        # The bracket of a serif is as tight as a blunt corner, but even.
        if sign < 0 and evidence <= INNER_EVIDENCE * (0.5 if is_blunt else 1):
            continue
        # Beside a curve that turns the same way, a shallow corner is only a ripple in the drawing.
        bend = max(
            _turn(ring, (i - _BESIDE) % count, 4) * sign,
            _turn(ring, (i + _BESIDE) % count, 4) * sign,
        )
        if _turn(ring, i, 4) * sign < _SHALLOW and bend > _CURVING:
            continue
        last = corners[found - 1] if found else -count
        earlier = corners[found - 2] if found > 1 else -count
        arriving = unit(ring[(last - 2) % count] - ring[(last - 7) % count])
        leaving = unit(ring[(i + 7) % count] - ring[(i + 2) % count])
        # One blunt corner can show as two. The two at the end of a thin stroke turn further.
        follows = tightest < 1 and turns[last % count] * sign > 0
        if follows and i - last <= _TWINS and dot(arriving, leaving) > -0.4:
            corners[found - 1] = (last + i) // 2
        elif follows and i - earlier <= 2 * _TWINS and min(sign, turns[earlier % count]) > 0:
            # The middle of a blunted stroke end is no third corner.
            corners[found - 1] = i
        else:
            corners[found] = i
            found += 1
    return corners[:found]


@subroutine
def _move_end(segments: Segments, index: int, end: int, target: complex) -> None:
    """`end` is 0 for the segment's start and 3 for its end."""
    handle = 1 if end == 0 else 2
    if is_line(segments, index):
        segments[index, handle] = target
    elif segments[index, 1] != segments[index, 2]:
        segments[index, handle] += (target - segments[index, end]) * 0.5
    segments[index, end] = target


@subroutine
def _heading(segments: Segments, index: int, side: int) -> complex:
    """The direction at a segment's start (`side` 0) or end (`side` 2)."""
    if is_line(segments, index):
        return unit(segments[index, 3] - segments[index, 0])
    return unit(segments[index, side + 1] - segments[index, side])


@subroutine
def _slack(segments: Segments, index: int, side: int) -> float:
    """How far an end may retreat without turning its segment round."""
    if is_line(segments, index):
        return 0.4 * length(segments[index, 3] - segments[index, 0])
    return 0.5 * length(segments[index, side + 1] - segments[index, side])


@kernel
def join_sides(sides: Segments, tips: Points, round_ends: bool) -> Segments:
    """Closes a contour. `tips[i]` is the rounded corner after segment i, or NaN if it has none."""
    count = len(sides)
    caps = np.empty(count, np.complex128)
    for this in range(count):
        following, tip = (this + 1) % count, tips[this]
        caps[this] = 0
        if tip != tip:
            continue
        a, b = sides[this, 3], sides[following, 0]
        arriving, leaving = (
            _heading(sides, this, 2),
            _heading(sides, following, 0),
        )
        sine = cross(arriving, leaving) + 1e-9
        ahead, behind = cross(b - a, leaving) / sine, cross(arriving, b - a) / sine
        meeting = a + arriving * ahead
        # Level and upright sides must stay exactly so.
        meeting = complex(
            b.real if leaving.real == 0 else meeting.real,
            b.imag if leaving.imag == 0 else meeting.imag,
        )
        reach = REACH if dot(arriving, leaving) < 0.3 else 0.75 * REACH
        if (
            length(meeting - tip) < reach
            and ahead > -_slack(sides, this, 2)
            and behind > -_slack(sides, following, 0)
        ):
            a = b = meeting
        elif dot(arriving, leaving) < -0.3:
            # The end of a thin stroke, whose two corners have merged.
            outward = unit(arriving - leaving)
            depth = dot(tip - (a + b) * 0.5, outward)
            if round_ends and cross(outward, b - a) > 0:
                caps[this] = max(depth, 0.3) * 4 / 3
            else:
                a += arriving * max(0.0, dot(tip - a, outward))
                b -= leaving * max(0.0, dot(tip - b, outward))
        elif not is_line(sides, following):
            a = b = a + arriving * max(0.0, dot(tip - a, arriving))
        elif not is_line(sides, this):
            a = b = b - leaving * max(0.0, dot(b - tip, leaving))
        _move_end(sides, this, 3, a)
        _move_end(sides, following, 0, b)

    closed, total = np.empty((2 * count, 4), np.complex128), 0
    for this in range(count):
        following = (this + 1) % count
        for point in range(4):
            closed[total, point] = sides[this, point]
        total += 1
        a, b = sides[this, 3], sides[following, 0]
        if a != b:
            closed[total, 0], closed[total, 3] = a, b
            closed[total, 1] = a + _heading(sides, this, 2) * caps[this]
            closed[total, 2] = b - _heading(sides, following, 0) * caps[this]
            total += 1
    return closed[:total]
