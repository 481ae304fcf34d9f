"""An outline as two flat arrays, which are quick to move, to join, to measure and to rasterise."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphsmith.imaging.canvas import SIZE, Images
from glyphsmith.outlines.compiled import kernel, subroutine
from glyphsmith.outlines.outline import Affine, Outline
from glyphsmith.outlines.plane import Floats, Points, Segments, cubic_handles, length, point_at

_OPERATORS = ("moveTo", "lineTo", "qCurveTo", "curveTo", "closePath")
_MOVE, _LINE, _QUADRATIC, _CUBIC, _CLOSE = range(5)
# In pixels: the longest side of the polygon that stands for a path.
_SIDE = 2.0


class Path(NamedTuple):
    # For each command: its operator and how many points it takes.
    commands: NDArray[np.uint16]
    points: Floats

    @classmethod
    def of(cls, outline: Outline) -> "Path":
        commands = [command for contour in outline.contours for command in contour]
        counts = [n for op, points in commands for n in (_OPERATORS.index(op), len(points))]
        numbers = [number for _, points in commands for point in points for number in point]
        return cls(
            np.array(counts, np.uint16).reshape(-1, 2), np.array(numbers, float).reshape(-1, 2)
        )

    @classmethod
    def joined(cls, paths: Sequence["Path"]) -> "Path":
        return cls(*map(np.concatenate, zip(*paths, strict=True)))

    def transformed(self, affine: Affine) -> "Path":
        """Not for mirror images."""
        return Path(self.commands, _mapped(self.points, *map(float, affine)))

    def outline(self) -> Outline:
        points = tuple(zip(*self.points.T.tolist(), strict=True))
        operators, counts = self.commands.T.tolist()
        spans = pairwise(accumulate(counts, initial=0))
        commands = tuple(
            [(_OPERATORS[op], points[a:b]) for op, (a, b) in zip(operators, spans, strict=True)]
        )
        ends = [end for end, operator in enumerate(operators, 1) if operator == _CLOSE]
        return Outline(tuple([commands[a:b] for a, b in pairwise([0, *ends])]))

    def sides(self) -> Segments:
        """Rows of (start, end) that follow the curves, with the ink on their left."""
        return _flattened(self.commands, self.points.view(np.complex128).ravel())

    def image(self) -> Images:
        return coverage(self.sides(), SIZE)


@kernel
def _mapped(
    points: Floats, xx: float, xy: float, yx: float, yy: float, dx: float, dy: float
) -> Floats:
    moved = np.empty((len(points), 2))
    for i in range(len(points)):
        moved[i, 0] = xx * points[i, 0] + yx * points[i, 1] + dx
        moved[i, 1] = xy * points[i, 0] + yy * points[i, 1] + dy
    return moved


@subroutine
def _walk(commands: NDArray[np.uint16], points: Points, sides: Segments) -> int:
    """Fills as much of `sides` as there is, and counts how many it takes."""
    total, first = 0, 0
    start = a = 0j
    for command in range(len(commands)):
        operator, count = commands[command, 0], int(commands[command, 1])
        if operator == _MOVE:
            start = a = points[first]
        for piece in range(count - 1 if operator == _QUADRATIC else int(operator != _MOVE)):
            if operator == _QUADRATIC:
                b, d = points[first + piece], points[first + piece + 1]
                d = d if piece == count - 2 else (b + d) * 0.5
                b, c = cubic_handles(a, b, b, d)
            elif operator == _CUBIC:
                b, c, d = points[first], points[first + 1], points[first + 2]
            else:
                d = points[first] if operator == _LINE else start
                b, c = a + (d - a) * (1 / 3), a + (d - a) * (2 / 3)
            steps = math.ceil((length(b - a) + length(c - b) + length(d - c)) / _SIDE)
            here = a
            for step in range(steps):
                if total < len(sides):
                    sides[total, 0] = here
                    sides[total, 1] = here = point_at(a, b, c, d, (step + 1) / steps)
                total += 1
            a = d
        first += count
    return total


@kernel
def _flattened(commands: NDArray[np.uint16], points: Points) -> Segments:
    sides = np.empty((_walk(commands, points, np.empty((0, 2), np.complex128)), 2), np.complex128)
    _walk(commands, points, sides)
    return sides


@kernel
def coverage(sides: Segments, size: int) -> Images:
    """Each side adds the height that it crosses to the pixels on its right."""
    changes, image = np.zeros((size, size + 2)), np.empty((size, size), np.float32)
    for side in range(len(sides)):
        a, b = sides[side, 0], sides[side, 1]
        low, high = min(a.imag, b.imag), max(a.imag, b.imag)
        if low == high:
            continue
        slope = (b.real - a.real) / (b.imag - a.imag)
        for row in range(max(0, math.floor(low)), min(size, math.ceil(high))):
            bottom, top = max(low, row), min(high, row + 1)
            steps = int(abs(slope) * (top - bottom)) + 1
            height = (top - bottom) / steps
            for step in range(steps):
                x = a.real + slope * (bottom + height * (step + 0.5) - a.imag)
                x, change = min(max(x, 0.0), size), math.copysign(height, a.imag - b.imag)
                changes[row, int(x)] += change * (1 - x + int(x))
                changes[row, int(x) + 1] += change * (x - int(x))
    for row in range(size):
        ink = 0.0
        for column in range(size):
            ink += changes[row, column]
            image[size - 1 - row, column] = min(abs(ink), 1.0)
    return image
