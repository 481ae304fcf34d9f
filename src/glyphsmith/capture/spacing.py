"""Side bearings that leave the same amount of white beside every letter.

White is measured from a letter's edge between the baseline and its x-height or cap height, and only
to a small depth, as the eye does not look far into c or L. How much there should be follows from
the width of the letters' own counters. All of it is measured with the slant taken out.
"""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from glyphsmith.capture.cutouts import source_of
from glyphsmith.capture.placement import UPEM
from glyphsmith.capture.typeface import Glyph, Typeface
from glyphsmith.imaging.canvas import Images
from glyphsmith.imaging.rasteriser import rasterise
from glyphsmith.outlines.outline import Outline

# A silhouette's rows are this many font units apart, from the highest down.
STEP = 8
HEIGHTS = 1100 - STEP * (np.arange(192) + 0.5)
_DEPTH, _OVERHANG, _USUAL_COUNTER = 64, 50, 270
_CAPITALS_WHITE = 1.15


@dataclass(frozen=True)
class Silhouette:
    """For each row, where the upright ink starts and ends: infinite if it has none."""

    left: Images
    right: Images
    # The white between the two.
    inside: Images

    @classmethod
    def of(cls, outline: Outline, slant: float, pivot: float) -> "Silhouette":
        """The ink at the height `pivot` stays where it is."""
        upright = outline.transformed((1, 0, -slant, 1, slant * pivot, 0))
        start, floor = upright.bounds.left, HEIGHTS[-1] - STEP / 2
        place = (1 / STEP, 0, 0, 1 / STEP, -start / STEP, -floor / STEP)
        ink = rasterise(upright, place, len(HEIGHTS)) > 0.3
        first, end = ink.argmax(1), ink.shape[1] - ink[:, ::-1].argmax(1)
        inked = ink.any(1)
        return cls(
            np.where(inked, start + STEP * first, np.inf),
            np.where(inked, start + STEP * end, -np.inf),
            np.where(inked, STEP * (end - first - ink.sum(1)), 0),
        )


def is_letter(char: str) -> bool:
    """Of an alphabet with proportional widths."""
    return unicodedata.category(char) in ("Lu", "Ll") and char < "\uff00"


def placed_like_source(outlines: Mapping[str, Outline], slant: float) -> dict[str, Glyph]:
    """With the source's side bearings, or in the middle of its square."""
    glyphs = {}
    for char, outline in outlines.items():
        source = source_of(char)
        advance = source.advance(char) / source.script.pixels_per_em * UPEM
        left, _, right, _ = (edge * UPEM for edge in source.bounds(char))
        box = outline.transformed((1, 0, -slant, 1, slant * 0.27 * UPEM, 0)).bounds
        if source.script.is_square or not advance:
            glyphs[char] = Glyph(
                outline.moved((left + right - box.left - box.right) / 2), round(advance)
            )
        else:
            width = advance - (right - left) + box.width
            glyphs[char] = Glyph(outline.moved(left - box.left), round(max(width, STEP)))
    return glyphs


def evenly_spaced(typeface: Typeface) -> Typeface:
    """With new side bearings for its letters and digits, and a space to suit them."""
    x_height, cap_height = typeface.x_height, typeface.cap_height
    shapes = {
        char: Silhouette.of(glyph.outline, typeface.slant, x_height / 2)
        for char, glyph in typeface.glyphs.items()
        if is_letter(char) or "0" <= char <= "9"
    }
    middle = np.abs(HEIGHTS - 0.45 * x_height).argmin()
    counters = [shapes[char].inside[middle] for char in "nhuoпиηο" if char in shapes]
    white = 40 + 0.16 * float(np.median(counters or [_USUAL_COUNTER]))
    glyphs = dict(typeface.glyphs)
    for char, shape in shapes.items():
        top, wanted = (x_height, white) if char.islower() else (cap_height, white * _CAPITALS_WHITE)
        zone = (HEIGHTS > 0) & (top > HEIGHTS) & np.isfinite(shape.left)
        if zone.any():
            start, end = _edge(shape.left, zone, wanted), -_edge(-shape.right, zone, wanted)
            outline = glyphs[char].outline.moved(-round(start))
            glyphs[char] = Glyph(outline, round(end) - round(start))
    space = Glyph(Outline(), round(110 + 2 * white))
    return replace(typeface, glyphs=glyphs | {" ": space, "\u00a0": space})


def _edge(side: Images, zone: NDArray[np.bool_], white: float) -> float:
    """Where the advance begins, for a left side."""
    outermost = side[zone].min()
    edge = outermost + np.minimum(side[zone] - outermost, _DEPTH).mean() - white
    return float(min(edge, side.min() + _OVERHANG))
