"""An outline as a font file stores it: whole-number points, in the format's curves and winding.

TrueType has quadratic curves, runs clockwise, and implies an on-curve point halfway between two
control points. CFF has cubic curves and runs counter-clockwise.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor
from typing import Any, NamedTuple

from fontTools.cu2qu import curve_to_quadratic
from fontTools.pens.basePen import decomposeQuadraticSegment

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
        if cubic:
            exact = (list(_cubic_nodes(contour)) for contour in outline.contours)
        else:
            error = CURVE_ERROR_EM * upem
            exact = (_truetype_nodes(contour, error) for contour in outline.contours)
        rounded = (_rounded(nodes) for nodes in exact)
        return cls([nodes for nodes in rounded if len(nodes) > 2], cubic)

    @cached_property
    def box(self) -> Box:
        """As the format defines it: TrueType counts control points, and CFF only ink."""
        if self.cubic:
            left, bottom, right, top = Outline.record(self._draw_cubic).bounds
            return Box(floor(left), floor(bottom), ceil(right), ceil(top))
        xs = [x for nodes in self.contours for x, _, _ in nodes] or [0]
        ys = [y for nodes in self.contours for _, y, _ in nodes] or [0]
        return Box(min(xs), min(ys), max(xs), max(ys))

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

    def _draw_cubic(self, pen: Any) -> None:
        for operator, numbers in self.cubic_segments():
            getattr(pen, operator)(*(self.points[number] for number in numbers))


def _cubic_nodes(contour: Contour) -> Iterator[_ExactNode]:
    here: Point = (0, 0)
    for operator, points in contour[:-1]:
        if operator != "qCurveTo":
            yield from _segment(points)
        else:
            if points[-1] is None:
                here = _between(points[-2], points[0], 0.5)
                points = (*points[:-1], here)
                yield (*here, True)
            for control, end in decomposeQuadraticSegment(points):
                handles = _between(here, control, 2 / 3), _between(end, control, 2 / 3)
                yield from _segment((*handles, end))
                here = end
        here = points[-1]


def _truetype_nodes(contour: Contour, error: float) -> list[_ExactNode]:
    nodes: list[_ExactNode] = []
    for operator, points in contour[:-1]:
        if operator == "curveTo":
            nodes += _segment(curve_to_quadratic((nodes[-1][:2], *points), error)[1:])
        else:
            nodes += _segment(points)
    if len(nodes) > 1 and nodes[0] == nodes[-1]:
        nodes.pop()
    trios = zip(nodes[-1:] + nodes[:-1], nodes, nodes[1:] + nodes[:1], strict=True)
    kept = [node for before, node, after in trios if not _is_implied(before, node, after)]
    return kept[:1] + kept[:0:-1]


def _segment(points: Any) -> list[_ExactNode]:
    *controls, end = points
    return [(x, y, False) for x, y in controls] + ([(end[0], end[1], True)] if end else [])


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _is_implied(before: _ExactNode, node: _ExactNode, after: _ExactNode) -> bool:
    return (
        node[2]
        and not (before[2] or after[2])
        and abs((before[0] + after[0]) / 2 - node[0]) < _HALFWAY
        and abs((before[1] + after[1]) / 2 - node[1]) < _HALFWAY
    )


def _rounded(exact: list[_ExactNode]) -> list[Node]:
    """Halves round up, so that a moved copy keeps its shape. Lines of no length go."""
    nodes: list[Node] = []
    for x, y, on_curve in exact:
        node = (floor(x + 0.5), floor(y + 0.5), on_curve)
        if not (on_curve and nodes and nodes[-1] == node):
            nodes.append(node)
    if len(nodes) > 1 and nodes[0] == nodes[-1] and nodes[0][2]:
        nodes.pop()
    return nodes
