"""The one vector shape type.

An outline is a recording of fontTools pen calls, so a designer's quadratic or cubic curves survive
untouched, and anything that takes a pen can take an outline. Coordinates are font units with y up.
Outer contours run counter-clockwise whatever format they came from.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from fontTools.misc.arrayTools import calcBounds
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.recordingPen import RecordingPen
from fontTools.pens.reverseContourPen import ReverseContourPen

Point = tuple[float, float]
# A TrueType contour with no on-curve point ends its one qCurveTo with None.
Command = tuple[str, tuple[Any, ...]]
Contour = tuple[Command, ...]
# (xx, xy, yx, yy, dx, dy), as in fontTools' Transform.
Affine = tuple[float, float, float, float, float, float]


class Bounds(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom


@dataclass(frozen=True)
class Outline:
    contours: tuple[Contour, ...] = ()

    @classmethod
    def record(cls, draw: Callable[[Any], object]) -> "Outline":
        """The outline that `draw(pen)` draws."""
        draw(pen := RecordingPen())
        contours, commands = [], []
        for operator, points in pen.value:
            commands.append((operator, tuple(points)))
            if operator in ("closePath", "endPath"):
                contours.append(tuple(commands))
                commands = []
        return cls(tuple(contours))

    def draw(self, pen: Any) -> None:
        for contour in self.contours:
            for operator, points in contour:
                getattr(pen, operator)(*points)

    @cached_property
    def bounds(self) -> Bounds:
        """All zero for an empty outline."""
        commands = [command for contour in self.contours for command in contour if command[1]]
        pen = BoundsPen(None)
        ends = [end for _, points in commands if (end := points[-1])]
        pen.bounds = calcBounds(ends) if ends else None
        left, bottom, right, top = pen.bounds or (inf, inf, -inf, -inf)
        # Only a curve with a handle beyond all the ends can reach further, and few have one.
        for i, (operator, points) in enumerate(commands):
            for x, y in points[:-1]:
                if not (left <= x <= right and bottom <= y <= top):
                    if points[-1]:
                        pen.moveTo(commands[i - 1][1][-1])
                    getattr(pen, operator)(*points)
                    break
        return Bounds(*(pen.bounds or (0, 0, 0, 0)))

    def transformed(self, affine: Affine) -> "Outline":
        """A mirror image keeps its winding."""
        xx, xy, yx, yy, dx, dy = affine

        def mapped(points: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple(
                [p and (xx * p[0] + yx * p[1] + dx, xy * p[0] + yy * p[1] + dy) for p in points]
            )

        moved = Outline(
            tuple(tuple([(op, mapped(points)) for op, points in c]) for c in self.contours)
        )
        return moved.reversed() if xx * yy < xy * yx else moved

    def moved(self, dx: float, dy: float = 0) -> "Outline":
        return self.transformed((1, 0, 0, 1, dx, dy))

    def reversed(self) -> "Outline":
        return Outline.record(lambda pen: self.draw(ReverseContourPen(pen)))

    def __add__(self, other: "Outline") -> "Outline":
        return Outline(self.contours + other.contours)

    def __bool__(self) -> bool:
        return bool(self.contours)
