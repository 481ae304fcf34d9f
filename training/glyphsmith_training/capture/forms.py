"""Noto's letters as lists of points, which are the same points at every weight."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from fontTools.pens.recordingPen import DecomposingRecordingPointPen
from fontTools.ttLib import TTFont
from numpy.typing import NDArray

from glyphsmith.capture.alphabets import Floats, Kind
from glyphsmith.packaged import noto_alphabets

_MASTERS, _WEIGHTS = (100, 400, 700, 900), range(100, 901, 80)
_ITALIC_SLANT = 0.2126
# Noto's names for a one-storey a and g, a plain I, a J that stands on the line, and a tailed l.
_SECOND_FORMS = {
    Kind.SANS: {"a": "ɑ", "I": "I.salt", "J": "J.salt", "l": "ɭ"},
    Kind.SERIF: {"a": "ɑ", "g": "ɡ"},
    Kind.CURSIVE: {},
}


class Form(NamedTuple):
    # (weights, points, 2), upright and counter-clockwise.
    points: Floats
    nodes: NDArray[np.uint8]


@cache
def forms(kind: Kind, char: str) -> list[Form]:
    """The usual form, and then the second if there is one."""
    return [_form(kind, name) for name in (char, _SECOND_FORMS[kind].get(char)) if name]


def _form(kind: Kind, name: str) -> Form:
    charmap, masters = _masters(kind)
    drawn = []
    for glyphs in masters:
        glyph = glyphs[charmap[ord(name)] if len(name) == 1 else name]
        glyph.drawPoints(pen := DecomposingRecordingPointPen(glyphs, reverseFlipped=True))
        contour, rows = 0, []
        for call, arguments, _ in pen.value:
            contour += call == "endPath"
            if call == "addPoint":
                rows.append((*arguments[0], contour, arguments[1] is not None))
        drawn.append(rows[::-1])
    table = np.array(drawn, float)
    table[..., 0] -= _ITALIC_SLANT * (kind is Kind.CURSIVE) * table[..., 1]
    blend = np.array([np.interp(_WEIGHTS, _MASTERS, row) for row in np.eye(len(_MASTERS))]).T
    return Form(np.tensordot(blend, table[..., :2], 1), table[0, :, 2:].astype(np.uint8))


@cache
def _masters(kind: Kind) -> tuple[dict[int, str], list[Any]]:
    font = TTFont(noto_alphabets(kind is not Kind.SANS, kind is Kind.CURSIVE))
    return font.getBestCmap(), [font.getGlyphSet(location={"wght": w}) for w in _MASTERS]
