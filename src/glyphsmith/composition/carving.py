"""Ways to cut, join and reshape outlines that keep the designer's points and curves."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
import pathops
from fontTools.misc.bezierTools import splitCubicAtT

from glyphsmith.composition import ink
from glyphsmith.composition.ink import Segment
from glyphsmith.errors import GlyphsmithError
from glyphsmith.fonts.contours import points_of
from glyphsmith.fonts.overlap import path_of
from glyphsmith.outlines.outline import Command, Contour, Outline, Point

FAR = 40_000.0
# A step or a bend of less than this many font units is an accident.
_SEAM = 1.0
_CORNER = math.radians(40)


def polygon(*corners: Point) -> Outline:
    """The corners run counter-clockwise."""
    lines = (("lineTo", (corner,)) for corner in corners[1:])
    return Outline(((("moveTo", corners[:1]), *lines, ("closePath", ())),))


def box(left: float = -FAR, bottom: float = -FAR, right: float = FAR, top: float = FAR) -> Outline:
    return polygon((left, bottom), (right, bottom), (right, top), (left, top))


class TangleError(GlyphsmithError):
    """The contours could not be made into one shape."""


def snapped(outline: Outline, step: float) -> Outline:
    return warped(outline, lambda x, y: (round(x / step) * step, round(y / step) * step))


def _combined(a: Outline, b: Outline, operation: pathops.PathOp) -> pathops.Path:
    # Edges that all but coincide defeat Skia. On a coarser grid they coincide or part.
    for step in (1 / 16, 1, 1.5):
        with suppress(pathops.PathOpsError):
            return pathops.op(path_of(a), path_of(b), operation)
        a, b = snapped(a, step), snapped(b, step)
    raise TangleError("its contours could not be merged")


def merged(outline: Outline) -> Outline:
    """Without overlaps. An outline that has none is returned as it is."""
    simple = _combined(outline, Outline(), pathops.PathOp.UNION)
    if (
        len(list(simple.contours)) == len(outline.contours)
        and abs(simple.area - path_of(outline).area) < 1
    ):
        return outline
    # Skia now and then drops a contour without a word.
    for attempt in (outline, snapped(outline, 1)):
        result = Outline.record(_combined(attempt, Outline(), pathops.PathOp.UNION).draw)
        if ink.overlap(result, outline) > 0.95:
            return result
    raise TangleError("its contours could not be merged")


def within(outline: Outline, window: Outline) -> Outline:
    return Outline.record(_combined(outline, window, pathops.PathOp.INTERSECTION).draw)


def without(outline: Outline, window: Outline) -> Outline:
    return Outline.record(_combined(outline, window, pathops.PathOp.DIFFERENCE).draw)


def _with_points(contour: Contour, points: Sequence[Point]) -> Contour:
    supply = iter(points)
    return tuple(
        (operator, tuple(point and next(supply) for point in old)) for operator, old in contour
    )


def warped(outline: Outline, move: Callable[[float, float], Point]) -> Outline:
    return Outline(
        tuple(_with_points(c, [move(*point) for point in points_of(c)]) for c in outline.contours)
    )


def sheared(outline: Outline, slant: float, pivot: float = 0) -> Outline:
    """Leans right by `slant` units for each unit above the height `pivot`."""
    return warped(outline, lambda x, y: (x + slant * (y - pivot), y)) if slant else outline


def scaled(outline: Outline, x: float, y: float) -> Outline:
    """About its own middle; -1 mirrors."""
    across, up = ink.middle(outline)
    return outline.transformed((x, 0, 0, y, across * (1 - x), up * (1 - y)))


def sized(outline: Outline, width: float, height: float) -> Outline:
    return scaled(outline, width / outline.bounds.width, height / outline.bounds.height)


def centred(outline: Outline, x: float, y: float) -> Outline:
    across, up = ink.middle(outline)
    return outline.moved(x - across, y - up)


def emboldened(outline: Outline, x: float, y: float) -> Outline:
    """Stems thicken by `x` and bars by `y`, half on each side: each point moves along its mitre."""
    contours = []
    for contour in outline.contours:
        points = np.array(points_of(contour), float)
        fresh = np.hypot(*(points - np.roll(points, 1, 0)).T) > 0.01
        if fresh.sum() < 3:
            continue
        distinct = points[fresh]
        ahead = np.roll(distinct, -1, 0) - distinct
        after = ahead[:, ::-1] * (1, -1) / np.hypot(*ahead.T)[:, None]
        before = np.roll(after, 1, 0)
        # The floor keeps the point of a sharp crotch from shooting away.
        mitre = (before + after) / np.maximum(1 + (before * after).sum(1), 0.35)[:, None]
        moved = points + mitre[np.cumsum(fresh) - 1] * (x / 2, y / 2)
        contours.append(_with_points(contour, [(px, py) for px, py in moved.tolist()]))
    return Outline(tuple(contours))


def _is_redundant(before: Point, point: Point, after: Point) -> bool:
    (ax, ay), (bx, by) = np.subtract(point, before), np.subtract(after, before)
    return bool(abs(ax * by - ay * bx) <= _SEAM * math.hypot(bx, by))


def _tidy_contour(contour: Contour) -> Contour:
    commands = list(contour[1:-1])
    if not commands or commands[-1][1][-1] is None:
        return contour
    if commands[-1][1][-1] != contour[0][1][0]:
        commands.append(("lineTo", contour[0][1]))
    index = 0
    while index < len(commands) > 2:
        (operator, points), before = commands[index], commands[index - 1][1][-1]
        next_operator, onward = commands[(index + 1) % len(commands)]
        is_speck = max(math.dist(before, point) for point in points) < 1.5 * _SEAM
        in_line = operator == next_operator == "lineTo" and _is_redundant(
            before, points[0], onward[0]
        )
        if is_speck or in_line:
            del commands[index]
            index = max(0, index - 1)
        else:
            index += 1
    start = commands[-1][1][-1]
    return (
        ("moveTo", (start,)),
        *(commands[:-1] if commands[-1][0] == "lineTo" else commands),
        ("closePath", ()),
    )


def tidied(outline: Outline) -> Outline:
    """Without the specks, slivers and needless points that cutting and joining leave."""
    contours = map(_tidy_contour, outline.contours)
    return Outline(tuple(c for c in contours if ink.thickness(Outline((c,))) > 3 * _SEAM))


def _heading(segment: Segment) -> float:
    (x0, y0), *rest = segment
    x1, y1 = next((point for point in rest if math.dist(point, (x0, y0)) > 0.01), rest[-1])
    return math.atan2(y1 - y0, x1 - x0)


def _is_corner(before: Segment, after: Segment) -> bool:
    """A sharp turn around ink, as opposed to one into a crotch."""
    turn = (_heading(after) - _heading(before[::-1])) % math.tau - math.pi
    return turn > _CORNER


def has_corners(outline: Outline) -> bool:
    contours = ink.segments(outline)
    return any(_is_corner(c[i - 1], c[i]) for c in contours for i in range(len(c)))


def _between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def _trimmed(segment: Segment, head: float, tail: float) -> Segment:
    length = math.dist(segment[0], segment[-1]) or 1
    start, end = min(head / length, 0.5), 1 - min(tail / length, 0.5)
    if len(segment) == 2:
        return _between(*segment, start), _between(*segment, end)
    return tuple(splitCubicAtT(*segment, start, end + 1e-9)[1])


def rounded(outline: Outline, radius: float) -> Outline:
    """With its outer corners turned into arcs."""
    contours = []
    for parts in ink.segments(outline):
        cuts = [radius * _is_corner(parts[i - 1], parts[i]) for i in range(len(parts))]
        cuts.append(cuts[0])
        kept = [_trimmed(part, *cuts[i : i + 2]) for i, part in enumerate(parts)]
        commands: list[Command] = [("moveTo", kept[0][:1])]
        for index, part in enumerate(kept):
            if math.dist(part[0], part[-1]) > 0.5:
                commands.append(("lineTo" if len(part) == 2 else "curveTo", part[1:]))
            if cuts[index + 1]:
                corner, onward = parts[index][-1], kept[(index + 1) % len(kept)][0]
                handles = _between(part[-1], corner, 0.55), _between(onward, corner, 0.55)
                commands.append(("curveTo", (*handles, onward)))
        contours.append((*commands, ("closePath", ())))
    return Outline(tuple(contours))
