"""A space of alphabets: a short list of numbers, the code, gives 62 letters and digits.

Each letter has a few forms, such as the one-storey a of a serif face. A form is a fixed list of
TrueType points whose positions are linear in the code, so every code gives clean curves and nothing
is traced. Alphabets are upright, of a standard width, and have an x-height of 1.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from string import ascii_letters, digits
from typing import Any

import numpy as np
from fontTools.pens.pointPen import PointToSegmentPen
from numpy.typing import NDArray

from glyphsmith.attributes.offsetting import topology
from glyphsmith.capture.placement import UPEM
from glyphsmith.fonts.overlap import without_overlaps
from glyphsmith.outlines.outline import Outline

Floats = NDArray[np.float64]

CHARS = ascii_letters + digits
CODE_SIZE = 24
# Letters that some kinds draw in a second way.
TWO_FORMED = "agIJl"
# The geometric mean of Noto Sans's x-height and cap height, which every alphabet is scaled to.
_SIZE = 0.619 * UPEM
_SHARES = (1, 0.92, 0.82, 0.7)


class Kind(StrEnum):
    SANS = "sans"
    SERIF = "serif"
    # A true italic. A sloped roman is one of the others, with a slant.
    CURSIVE = "cursive"


@dataclass(frozen=True, eq=False)
class Design:
    """One point of the space."""

    kind: Kind
    # In standard deviations of the training faces.
    code: Floats
    # The factor on standard widths, and the run per unit of rise.
    stretch: float = 1
    slant: float = 0
    # Those of TWO_FORMED that take their second form.
    second_forms: str = ""
    size: float = 1


def form_name(kind: Kind, char: str, is_second: bool) -> str:
    return f"{kind}.{char}{'.second' * is_second}"


class Alphabets:
    """For each form, `NAME.points` is (1 + CODE_SIZE, points, 2), the first row being the mean, and
    `NAME.nodes` is (points, 2): the contour's number, and whether the point is on the curve.
    `KIND.codes` is the mean code of real faces, and then their covariance.
    """

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = arrays

    def points(self, design: Design, char: str) -> Floats:
        """Upright, in x-heights."""
        basis = self._arrays[f"{self._form(design, char)}.points"].astype(float)
        return np.asarray(np.tensordot([1, *design.code], basis, 1) * (design.stretch, 1))

    def spread(self, kind: Kind) -> tuple[Floats, Floats]:
        """The mean and the covariance of real faces' codes."""
        moments = self._arrays[f"{kind}.codes"].astype(float)
        return moments[0], moments[1:]

    def sketch(self, design: Design, chars: str) -> dict[str, Outline]:
        """In font units, with contours that may overlap. Spacing is left for later."""
        x_height, cap_height = (self.points(design, char)[:, 1].max() for char in "zH")
        scale = design.size * _SIZE / math.sqrt(x_height * cap_height)
        place = scale * np.array([[1, 0], [design.slant, 1]])
        nodes = {char: self._arrays[f"{self._form(design, char)}.nodes"] for char in chars}
        return {c: outline_of(self.points(design, c) @ place, nodes[c]) for c in chars}

    def draw(self, design: Design, chars: str = CHARS) -> dict[str, Outline]:
        """A letter with a broken stroke or a closed gap is redrawn nearer the mean, or left out."""
        mean, _ = self.spread(design.kind)

        def at(share: float, char: str) -> Outline:
            nearer = replace(design, code=mean + share * (design.code - mean))
            return without_overlaps(self.sketch(nearer, char)[char])

        drawn = {}
        for char in chars:
            usual, attempts = topology(at(0, char)), (at(share, char) for share in _SHARES)
            if outline := next((each for each in attempts if topology(each) == usual), None):
                drawn[char] = outline
        return drawn

    def _form(self, design: Design, char: str) -> str:
        name = form_name(design.kind, char, char in design.second_forms)
        return name if f"{name}.points" in self._arrays else form_name(design.kind, char, False)


def outline_of(points: Floats, nodes: NDArray[np.uint8]) -> Outline:
    def draw(segment_pen: Any) -> None:
        pen = PointToSegmentPen(segment_pen)
        for contour in np.unique(nodes[:, 0]):
            own = nodes[:, 0] == contour
            is_on = nodes[own, 1]
            pen.beginPath()
            for point, on, after_on in zip(
                points[own].tolist(), is_on, np.roll(is_on, 1), strict=True
            ):
                pen.addPoint(tuple(point), ("line" if after_on else "qcurve") if on else None)
            pen.endPath()

    return Outline.record(draw)
