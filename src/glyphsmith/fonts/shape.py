"""An outline as a font file stores it: whole-number points, in the format's curves and winding.

TrueType has quadratic curves, runs clockwise, and implies an on-curve point halfway between two
control points. CFF has cubic curves and runs counter-clockwise.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import ceil, floor
from typing import Any, NamedTuple

from fontTools.cu2qu import curve_to_quadratic
from fontTools.misc.bezierTools import calcCubicBounds
from fontTools.pens.basePen import decomposeQuadraticSegment

from glyphsmith.fonts.contours import box_of
from glyphsmith.outlines.outline import Contour, Outline, Point

# How far a quadratic spline may stray from the cubic that it replaces.
CURVE_ERROR_EM = 0.001
# An on-curve point this near to halfway between its control points is left implied.
_HALFWAY = 0.26

# (x, y, is on the curve)
Node = tuple[int, int, bool]
_ExactNode = tuple[float, float, bool]


class Box(NamedTuple):
    left: int
    bottom: int
    right: int
    top: int


@dataclass(frozen=True)
class Shape:
    contours: list[list[Node]]
    cubic: bool

    @classmethod
    def of(cls, outline: Outline, upem: int, *, cubic: bool) -> "Shape":
        error = CURVE_ERROR_EM * upem
        rounded = (
            _rounded(_cubic_nodes(contour) if cubic else _truetype_nodes(contour, error))
            for contour in outline.contours
        )
        return cls([nodes for nodes in rounded if len(nodes) > 2], cubic)

    @cached_property
    def box(self) -> Box:
        """As the format defines it: TrueType counts control points, and CFF only ink."""
        points = self._extremes() if self.cubic else self.points
        xs, ys = zip(*(points or [(0, 0)]), strict=True)
        return Box(floor(min(xs)), floor(min(ys)), ceil(max(xs)), ceil(max(ys)))

    def cubic_segments(self) -> Iterator[tuple[str, list[int]]]:
        """Pen operators with the numbers of their points, which count through all contours."""
        first = 0
        for nodes in self.contours:
            yield "moveTo", [first]
            pending: list[int] = []
            for number, (_, _, on_curve) in enumerate(nodes[1:], first + 1):
                pending.append(number)
                if on_curve:
                    yield ("curveTo" if len(pending) == 3 else "lineTo"), pending
                    pending = []
            if pending:
                yield "curveTo", [*pending, first]
            yield "closePath", []
            first += len(nodes)

    @cached_property
    def points(self) -> list[tuple[int, int]]:
        return [(x, y) for nodes in self.contours for x, y, _ in nodes]

    def draw_points(self, point_pen: Any) -> None:
        """Counter-clockwise, as sources are drawn whatever their curves."""
        curve = "curve" if self.cubic else "qcurve"
        for stored in self.contours:
            nodes = stored if self.cubic else stored[:1] + stored[:0:-1]
            point_pen.beginPath()
            for before, (x, y, on_curve) in zip(nodes[-1:] + nodes, nodes, strict=False):
                point_pen.addPoint((x, y), ("line" if before[2] else curve) if on_curve else None)
            point_pen.endPath()

    def _extremes(self) -> list[Point]:
        """The points on the curve, and the corners of any curve that may reach beyond them."""
        found: list[Point] = [(x, y) for nodes in self.contours for x, y, on in nodes if on]
        left, bottom, right, top = box_of(found or [(0, 0)])
        for nodes in self.contours:
            for i, (x, y, _) in enumerate(nodes):
                if not (left <= x <= right and bottom <= y <= top):
                    first = i - 1 if nodes[i - 1][2] else i - 2
                    curve = (nodes[(first + n) % len(nodes)][:2] for n in range(4))
                    corners = calcCubicBounds(*curve)
                    found += corners[:2], corners[2:]
        return found


def _cubic_nodes(contour: Contour) -> list[_ExactNode]:
    nodes: list[_ExactNode] = []
    for operator, points in contour[:-1]:
        if operator != "qCurveTo":
            _extend(nodes, points)
            continue
        if points[-1] is None:
            points = (*points[:-1], _between(points[-2], points[0], 0.5))
            _extend(nodes, points[-1:])
        for control, end in decomposeQuadraticSegment(points):
            here = nodes[-1][:2]
            _extend(nodes, (_between(here, control, 2 / 3), _between(end, control, 2 / 3), end))
    return nodes


def _truetype_nodes(contour: Contour, error: float) -> list[_ExactNode]:
    nodes: list[_ExactNode] = []
    joints = [0]
    for operator, points in contour[:-1]:
        if operator == "curveTo":
            points = curve_to_quadratic((nodes[-1][:2], *points), error)[1:]
        if len(points) > 1 and len(nodes) > 1:
            joints.append(len(nodes) - 1)
        _extend(nodes, points)
    if len(nodes) > 1 and nodes[0] == nodes[-1]:
        nodes.pop()
    for i in [i for i in reversed(joints) if _is_implied(nodes, i)]:
        del nodes[i]
    return nodes[:1] + nodes[:0:-1]


def _extend(nodes: list[_ExactNode], points: Any) -> None:
    """With a segment's control points and its end, which is None in a ring of control points."""
    for x, y in points[:-1]:
        nodes.append((x, y, False))
    if end := points[-1]:
        nodes.append((end[0], end[1], True))


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _is_implied(nodes: list[_ExactNode], i: int) -> bool:
    before, node, after = nodes[i - 1], nodes[i], nodes[(i + 1) % len(nodes)]
    return (
        node[2]
        and not (before[2] or after[2])
        and abs((before[0] + after[0]) / 2 - node[0]) < _HALFWAY
        and abs((before[1] + after[1]) / 2 - node[1]) < _HALFWAY
    )


def _rounded(exact: list[_ExactNode]) -> list[Node]:
    """Halves round up, so that a moved copy keeps its shape. Lines of no length go."""
    nodes = [(floor(x + 0.5), floor(y + 0.5), on_curve) for x, y, on_curve in exact]
    nodes[1:] = [node for last, node in pairwise(nodes) if node != last or not node[2]]
    if len(nodes) > 1 and nodes[0] == nodes[-1] and nodes[0][2]:
        nodes.pop()
    return nodes
