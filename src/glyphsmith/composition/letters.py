"""The font's letters as parts to build with, and the proportions measured on them.

Building happens upright: a slanted font's letters are sheared straight, so that centring, mirroring
and cutting mean the same as in a roman, and the finished glyph is sheared back.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from statistics import median
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from glyphsmith.composition import carving, ink
from glyphsmith.fonts.face import Face
from glyphsmith.glyph import Method, NewGlyph
from glyphsmith.outlines.outline import Outline

# Letters whose dot gives way to an accent.
DOTTED = "ijіј"


class Letters:
    def __init__(self, face: Face) -> None:
        self.face = face
        self.own = face.reference_chars
        self.new: dict[str, NewGlyph] = {}
        self._upright: dict[str, Outline] = {}

    def __contains__(self, char: str) -> bool:
        return char in self.own or char in self.new

    def outline(self, char: str) -> Outline:
        return self.new[char].outline if char in self.new else self.face.outline(char)

    def advance(self, char: str) -> int:
        return self.new[char].advance if char in self.new else self.face.advance(char)

    def straightened(self, outline: Outline) -> Outline:
        return carving.sheared(outline, -self.slant, self.x_height / 2)

    def __getitem__(self, char: str) -> Outline:
        """Upright."""
        if char not in self._upright:
            self._upright[char] = self.straightened(self.outline(char))
        return self._upright[char]

    def dotless(self, char: str) -> Outline:
        if char not in DOTTED:
            return self[char]
        if (ready := "ı" if char in "iі" else "ȷ") in self.own and not self.lower_is_capitals:
            return self[ready]
        stem = [part for part in ink.pieces(self[char]) if part.bounds.bottom < 0.8 * self.x_height]
        body = sum(stem, Outline()) or self[char]
        if body.bounds.top > 1.2 * self.x_height and not self.lower_is_capitals:
            return carving.within(body, carving.box(top=self.x_height))
        return body

    def cleaned(self, outline: Outline) -> Outline:
        """A variable font's contours stay whole: the writer finds how each varies by its shape."""
        # Contours that defeat the merge still fill correctly.
        with suppress(carving.TangleError):
            return outline if "fvar" in self.face.tables else carving.merged(outline)
        return outline

    def finished(
        self,
        char: str,
        upright: Outline,
        advance: float,
        confidence: float,
        base: str | None = None,
        method: Method = Method.COMPOSE,
    ) -> NewGlyph:
        outline = self.cleaned(carving.sheared(upright, self.slant, self.x_height / 2))
        # Shearing there and back must leave the base's points exactly where they were.
        outline = carving.snapped(outline, 1 / 256)
        return NewGlyph(char, outline, round(advance), method, confidence, base)

    def _median(self, measure: Callable[[str], float], *groups: str) -> float:
        """Over the first group of which the font has letters, or else new ones; 0 if none."""
        for source in (self.own, self.new):
            for group in groups:
                if values := [measure(char) for char in group if char in source]:
                    return median(values)
        return 0

    def _top(self, *groups: str) -> float:
        return max(0, self._median(lambda char: self.outline(char).bounds.top, *groups))

    @cached_property
    def cap_height(self) -> float:
        measured = self._top("HEZTI", "НЕТПГΗΕΤΠΓ", ascii_uppercase, "ИАОУΑΟΩΙΥ")
        return measured or self._top("bdhkl") * 0.95 or 0.7 * self.face.upem

    @cached_property
    def x_height(self) -> float:
        measured = self._top("xzuvw", "нгптхикνκπτ", "acemnorsy", "аеоуαεηιουω")
        return measured or 0.72 * self.cap_height

    @cached_property
    def ascender(self) -> float:
        return self._top("bdhkl") or 1.05 * self.cap_height

    @cached_property
    def descender(self) -> float:
        depth = self._median(lambda char: self.outline(char).bounds.bottom, "pq", "рρ")
        return depth or -0.3 * self.cap_height

    @cached_property
    def slant(self) -> float:
        """The tangent of the stems' lean. Measured, as the font's own figure is often wrong."""

        def lean(char: str) -> float:
            x0, y0, x1, y1 = ink.edges(self.outline(char)).T
            steep = abs(x1 - x0) < 0.8 * abs(y1 - y0)
            if not steep.any():
                return 0
            leans, weights = (x1 - x0)[steep] / (y1 - y0)[steep], abs(y1 - y0)[steep]
            return float(np.quantile(leans, 0.5, weights=weights, method="inverted_cdf"))

        measured = self._median(lean, "HIEThlnpd", "НПГнпрΗΠη", "BDFLPRUbikmru")
        return measured if abs(measured) > 0.02 else 0

    def stem_of(self, char: str) -> float:
        """The usual width of the letter's thickest upright stroke."""
        box = self[char].bounds
        rows = (ink.across(self[char], box.top * share) for share in (0.25, 0.33, 0.66))
        return median(max((right - left for left, right in row), default=0) for row in rows)

    @cached_property
    def stem(self) -> float:
        measured = self._median(self.stem_of, "ilnhr", "нпіιη", ascii_lowercase)
        return measured or 0.92 * self.capital_stem

    @cached_property
    def capital_stem(self) -> float:
        groups = "HILT", "НПГΗΠΓ", ascii_uppercase, ascii_lowercase
        return self._median(self.stem_of, *groups) or 0.12 * self.cap_height

    def bar_of(self, char: str) -> float:
        """The thinnest level stroke through the letter's middle."""
        runs = ink.upward(self[char], ink.middle(self[char])[0])
        return min((top - bottom for bottom, top in runs), default=0)

    @cached_property
    def bar(self) -> float:
        measured = self._median(self.bar_of, "eozH", "оенοε", "OEОΟ")
        return min(measured or 0.85 * self.stem, 1.3 * self.stem)

    @cached_property
    def has_serifs(self) -> bool:
        def flare(char: str) -> float:
            """How much wider the foot of the first stem is than the stem."""
            shape = self[char]
            foot, leg = (ink.across(shape, shape.bounds.top * share) for share in (0.015, 0.25))
            return (foot[0][1] - foot[0][0]) / (leg[0][1] - leg[0][0]) if foot and leg else 1

        return self._median(flare, "HPFT", "НПРΗΠΡ", "hnrk") > 1.45

    @cached_property
    def corner_radius(self) -> float:
        """How round the ends of strokes are: 0 is square, 0.5 is half a stroke's width."""
        char = next((c for c in "-Il" if c in self.own), None)
        if char is None or carving.has_corners(self[char]):
            return 0
        box = self[char].bounds
        spare = max(0, box.width * box.height - ink.area(self[char]))
        radius = math.sqrt(spare / (4 - math.pi)) / min(box.width, box.height)
        return min(0.5, radius) if radius > 0.15 else 0

    def softened(self, stroke: Outline, weight: float) -> Outline:
        """A stroke of this weight, with its corners as round as the font's."""
        return (
            carving.rounded(stroke, self.corner_radius * weight) if self.corner_radius else stroke
        )

    def proportions(self) -> dict[str, float]:
        """As the norms hold them."""
        unit = self.cap_height
        return {
            "x-height": self.x_height / unit,
            "ascender": self.ascender / unit,
            "descender": self.descender / unit,
            "stem": math.log(self.stem / unit),
            "bar": math.log(self.bar / unit),
            "slant": self.slant,
            "serifs": float(self.has_serifs),
            "monospaced": float(self.face.cell_width is not None),
            "em": math.log(self.face.upem / unit),
        }

    @cached_property
    def lower_is_capitals(self) -> bool:
        """Whether a to z are drawn as capitals, full size or small."""
        if not self.own.issuperset("bhpx"):
            return False
        tall = max(self.outline(char).bounds.top for char in "bh")
        return tall < 1.1 * self.x_height and self.outline("p").bounds.bottom > -0.1 * tall

    @cached_property
    def is_cursive(self) -> bool:
        """A true italic, as opposed to a slanted roman: its a has one storey."""
        if self.slant < 0.07 or "a" not in self.own or self.lower_is_capitals:
            return False
        box = self["a"].bounds
        columns = (ink.upward(self["a"], box.left + box.width * s) for s in (0.3, 0.4, 0.5))
        return median(map(len, columns)) < 3
