"""Noto Sans and Noto Serif, for shapes of which the font offers nothing."""

from functools import cache
from typing import Any

import numpy as np
import uharfbuzz as hb

from glyphsmith.composition import carving, ink
from glyphsmith.composition.letters import Letters
from glyphsmith.composition.lifting import below_neck
from glyphsmith.composition.marks import CYRILLIC_BREVE, SIDE_CARON, Mark, Place
from glyphsmith.composition.norms import Figure
from glyphsmith.fonts.contours import read_outline
from glyphsmith.outlines.outline import Outline
from glyphsmith.packaged import noto_alphabets

CAP_HEIGHT, ITALIC_SLANT = 714, 0.2126
LIGHTEST, HEAVIEST = 100, 900
_ONLY_ON = {SIDE_CARON: "ľ", CYRILLIC_BREVE: "й"}


@cache
def _face(serif: bool, italic: bool) -> Any:
    return hb.Face(hb.Blob.from_file_path(noto_alphabets(serif, italic)))


def _drawn(char: str, weight: float, serif: bool, italic: bool) -> Outline:
    """Upright and in Noto's units."""
    font = hb.Font(_face(serif, italic))
    font.set_variations({"wght": weight})
    shape = read_outline(font, font.get_nominal_glyph(ord(char)))
    return carving.sheared(shape, -ITALIC_SLANT * italic)


def stand_in_letter(letters: Letters, char: str) -> Outline:
    """In about the font's weight."""
    stem = letters.capital_stem / letters.cap_height * CAP_HEIGHT
    weight = float(np.interp(stem, (26, 90, 190), (LIGHTEST, 400, HEAVIEST)))
    return _drawn(char, weight, letters.has_serifs, letters.is_cursive and char.islower())


def stand_in_mark(letters: Letters, mark: Mark, wanted: Figure) -> Outline:
    """At the wanted size, in the weight that then has the wanted thickness."""
    has_contrast = letters.has_serifs and letters.bar < 0.7 * letters.stem

    def at(weight: float) -> Outline:
        char = _ONLY_ON.get(mark) or mark.combining or mark.spacing
        shape = _drawn(char, weight, has_contrast, letters.is_cursive)
        if mark in _ONLY_ON:
            shape = max(ink.pieces(shape), key=lambda part: part.bounds.bottom)
        if mark.joins and mark.place is not Place.SHOULDER:
            shape = below_neck(shape, CAP_HEIGHT)
        return carving.sized(shape, wanted.width, wanted.height)

    light, heavy = ink.thickness(at(LIGHTEST)), ink.thickness(at(HEAVIEST))
    share = (wanted.thickness - light) / (heavy - light) if heavy - light > 1 else 0.4
    shape = carving.merged(at(LIGHTEST + (HEAVIEST - LIGHTEST) * min(max(share, 0), 1)))
    if not mark.joins:
        shape = letters.softened(shape, 1.4 * wanted.thickness)
    return fitted(shape, wanted)


def fitted(shape: Outline, wanted: Figure) -> Outline:
    """At the wanted size, and thickened or thinned towards the wanted stroke."""
    shape = carving.sized(shape, wanted.width, wanted.height)
    thickness = ink.thickness(shape)
    # Thinning much would break hairlines. A dot's thickness is only its size.
    change = min(max(wanted.thickness - thickness, -0.25 * thickness), 0.6 * thickness)
    if abs(change) < 0.04 * thickness or thickness > 0.45 * min(wanted.width, wanted.height):
        return shape
    return carving.sized(carving.emboldened(shape, change, change), wanted.width, wanted.height)
