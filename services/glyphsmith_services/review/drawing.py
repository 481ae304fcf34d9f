"""One candidate for a character: a glyph, and a few words on how it came about."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import pathops
from fontTools.pens.svgPathPen import SVGPathPen

from glyphsmith.fonts.overlap import path_of
from glyphsmith.glyph import Method, NewGlyph
from glyphsmith.outlines.outline import Outline

_HOW = {
    Method.ALIAS: "Copied from the font",
    Method.COMPOSE: "Composed",
    Method.ASSEMBLE: "Assembled",
    Method.GENERATE: "Drawn by the model",
}
# Drawings that disagree on less than this share of their ink look the same.
_VISIBLE_DIFFERENCE = 0.05


@dataclass(frozen=True)
class Drawing:
    glyph: NewGlyph
    label: str

    @classmethod
    def of(cls, glyph: NewGlyph) -> "Drawing":
        return cls(glyph, _HOW[glyph.method])

    @cached_property
    def path(self) -> str:
        return svg_path(self.glyph.outline)

    @cached_property
    def key(self) -> str:
        """The page names a drawing by its shape, so what is accepted is what was on the screen."""
        return hashlib.sha256(f"{self.glyph.advance} {self.path}".encode()).hexdigest()[:16]

    def resembles(self, other: "Drawing") -> bool:
        mine, theirs = path_of(self.glyph.outline), path_of(other.glyph.outline)
        try:
            apart = pathops.op(mine, theirs, pathops.PathOp.XOR)
        except pathops.PathOpsError:
            return self.key == other.key
        return bool(apart.area <= _VISIBLE_DIFFERENCE * max(mine.area, theirs.area))


def svg_path(outline: Outline) -> str:
    """In font units, with y up."""
    outline.draw(pen := SVGPathPen(None, lambda number: f"{round(float(number), 1) + 0:g}"))
    return str(pen.getCommands())
