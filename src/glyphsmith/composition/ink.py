"""Questions about where an outline has ink, answered on a polygon that follows its curves."""

from functools import lru_cache
from typing import Any

import numpy as np
from fontTools.pens.basePen import BasePen
from numpy.typing import ArrayLike, NDArray

from glyphsmith.fonts.contours import box_of, points_of, signed_area
from glyphsmith.outlines.outline import Bounds, Outline, Point

Floats = NDArray[np.float64]
Run = tuple[float, float]
Segment = tuple[Point, ...]

_T = np.linspace(0, 1, 7)[:, None]
_CUBIC = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])


class _SegmentPen(BasePen):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.contours: list[list[Segment]] = []

    def _moveTo(self, point: Point) -> None:
        self.contours.append([])
        self._start = point

    def _lineTo(self, point: Point) -> None:
        if point != self._getCurrentPoint():
            self.contours[-1].append((self._getCurrentPoint(), point))

    def _curveToOne(self, *points: Point) -> None:
        self.contours[-1].append((self._getCurrentPoint(), *points))

    def _closePath(self) -> None:
        self._lineTo(self._start)


def segments(outline: Outline) -> list[list[Segment]]:
    """Each contour as lines (two points) and cubic curves (four)."""
    outline.draw(pen := _SegmentPen())
    return pen.contours


@lru_cache(maxsize=512)
def edges(outline: Outline) -> Floats:
    """Rows of x0, y0, x1, y1."""
    parts = [segment for contour in segments(outline) for segment in contour]
    lines = np.array([part for part in parts if len(part) == 2], float).reshape(-1, 4)
    steps = _CUBIC @ np.array([part for part in parts if len(part) == 4], float).reshape(-1, 4, 2)
    return np.vstack([lines, np.dstack([steps[:, :-1], steps[:, 1:]]).reshape(-1, 4)])


def _crossings(sides: Floats, ys: Floats) -> tuple[Any, Floats, Any]:
    """Where level lines cross edges: which line, at what x, and +1 into ink or -1 out of it."""
    x0, y0, x1, y1 = sides.T
    line, edge = np.nonzero((y0 <= ys[:, None]) != (y1 <= ys[:, None]))
    rise = (y1 - y0)[edge]
    return line, x0[edge] + (ys[line] - y0[edge]) / rise * (x1 - x0)[edge], -np.sign(rise)


def _runs(sides: Floats, y: float) -> list[Run]:
    _, xs, turns = _crossings(sides, np.array([y]))
    order = np.argsort(xs)
    inside = np.cumsum(turns[order]) != 0
    ends = xs[order][np.diff(inside, prepend=False)].tolist()
    return list(zip(ends[::2], ends[1::2], strict=False))


def across(outline: Outline, y: float) -> list[Run]:
    """The stretches of ink at height `y`, from left to right."""
    return _runs(edges(outline), y)


def upward(outline: Outline, x: float) -> list[Run]:
    """The stretches of ink at `x`, from bottom to top."""
    return _runs(edges(outline)[:, [1, 0, 3, 2]], x)


def raster(outline: Outline, xs: ArrayLike, ys: ArrayLike) -> NDArray[np.bool_]:
    """Whether each grid point is inked, indexed [y, x]. `xs` must rise."""
    xs, ys = np.asarray(xs, float), np.asarray(ys, float)
    line, at, turns = _crossings(edges(outline), ys)
    winding = np.zeros((len(ys), len(xs) + 1))
    np.add.at(winding, (line, np.searchsorted(xs, at)), turns)
    return np.asarray(winding.cumsum(1)[:, :-1] != 0)


def grid(*outlines: Outline, size: int = 64) -> tuple[Floats, Floats]:
    """Sample positions that cover all the outlines."""
    box = sum(outlines, Outline()).bounds
    steps = (np.arange(size) + 0.5) / size
    return box.left + steps * box.width, box.bottom + steps * box.height


def overlap(a: Outline, b: Outline) -> float:
    """Shared ink over all ink."""
    xs, ys = grid(a, b)
    first, second = raster(a, xs, ys), raster(b, xs, ys)
    return float((first & second).sum() / max(1, (first | second).sum()))


def touches(small: Outline, other: Outline) -> bool:
    xs, ys = grid(small, size=32)
    return bool((raster(small, xs, ys) & raster(other, xs, ys)).any())


def reach(outline: Outline, bottom: float, top: float) -> Run:
    """The leftmost and rightmost ink between two heights, or of the whole if none is there."""
    _, xs, _ = _crossings(edges(outline), np.linspace(bottom, top, 12))
    box = outline.bounds
    return (float(xs.min()), float(xs.max())) if len(xs) else (box.left, box.right)


def area(outline: Outline) -> float:
    x0, y0, x1, y1 = edges(outline).T
    return float((x0 * y1 - x1 * y0).sum() / 2)


def centre_of_mass(outline: Outline) -> float:
    """Its x."""
    x0, y0, x1, y1 = edges(outline).T
    return float(((x0 + x1) * (x0 * y1 - x1 * y0)).sum() / 6 / (area(outline) or 1))


def thickness(outline: Outline) -> float:
    """Twice the area over the perimeter: the width of a long stroke, the radius of a dot."""
    x0, y0, x1, y1 = edges(outline).T
    return 2 * abs(area(outline)) / float(np.hypot(x1 - x0, y1 - y0).sum() or 1)


def middle(outline: Outline) -> Point:
    box = outline.bounds
    return (box.left + box.right) / 2, (box.bottom + box.top) / 2


def _holds(outer: Bounds, inner: Bounds) -> bool:
    return (
        outer.left <= inner.left
        and outer.bottom <= inner.bottom
        and outer.right >= inner.right
        and outer.top >= inner.top
    )


def pieces(outline: Outline) -> list[Outline]:
    """Each outer contour with its counters."""
    polygons = [points_of(contour) for contour in outline.contours]
    boxes, areas = list(map(box_of, polygons)), list(map(signed_area, polygons))
    groups = {index: [index] for index, size in enumerate(areas) if size > 0}
    for index, size in enumerate(areas):
        if size <= 0 and groups:
            owners = [outer for outer in groups if _holds(boxes[outer], boxes[index])]
            owner = (
                min(owners, key=areas.__getitem__) if owners else max(groups, key=areas.__getitem__)
            )
            groups[owner].append(index)
    return [Outline(tuple(outline.contours[i] for i in group)) for group in groups.values()]


def rise_to_clear(shape: Outline, obstacle: Outline, gap: float) -> float:
    """How far `shape` must go up (or may come down) to hang `gap` above `obstacle`."""
    xs, _ = grid(shape, size=24)
    floor, roof = np.full(len(xs), np.inf), np.full(len(xs), -np.inf)
    column, ys, _ = _crossings(edges(shape)[:, [1, 0, 3, 2]], xs)
    np.minimum.at(floor, column, ys)
    for sideways in (-gap / 2, 0, gap / 2):
        column, ys, _ = _crossings(edges(obstacle)[:, [1, 0, 3, 2]], xs + sideways)
        np.maximum.at(roof, column, ys)
    return float((roof - floor).max() + gap)
