"""Spaces, digraphs and punctuation that are the font's own glyphs turned, repeated or stretched."""

import unicodedata

from glyphsmith.composition import carving, ink
from glyphsmith.composition.barred import Made
from glyphsmith.composition.letters import Letters
from glyphsmith.outlines.outline import Outline

_EMS = dict.fromkeys("\u2001\u2003\u3000\u3164", 1.0) | dict.fromkeys("\u2000\u2002\uffa0", 1 / 2)
_EMS |= {"\u2004": 1 / 3, "\u2005": 1 / 4, "\u2006": 1 / 6, "\u200a": 1 / 10, "\u205f": 4 / 18}
_EMS |= dict.fromkeys("\u2009\u202f", 1 / 5)
_AS_WIDE_AS = {" ": " ", "\xa0": " ", "\u2007": "0", "\u2008": "."}
_ZERO_WIDTH = "\u034f\u200b\u200c\u200d\u200e\u200f\u2028\u2029\u2060\ufeff"
BLANKS = frozenset((*_EMS, *_AS_WIDE_AS, *_ZERO_WIDTH))

SEQUENCES = {c: unicodedata.normalize("NFKC", c) for c in "ĲĳǄǅǆǇǈǉǊǋǌǱǲǳﬀﬁﬂﬃﬄ…‼"}
SEQUENCES |= {"‚": ",", "„": ",,", "“": "‘‘", "”": "’’", "ŉ": "’n"}
# Thai's sara am is a ring over the consonant before it, then sara aa.
SEQUENCES |= {"ำ": "\u0e4dา", "แ": "เเ"}
# Each is made from this one glyph.
RESHAPED = {"¡": "!", "¿": "?", "’": ",", "‘": ",", "·": ".", "–": "-", "—": "-"}


def blank_width(letters: Letters, char: str) -> int:
    face = letters.face
    if char in _ZERO_WIDTH:
        return 0
    if face.cell_width:
        return face.cell_width * (2 if unicodedata.east_asian_width(char) in "WF" else 1)
    if (model := _AS_WIDE_AS.get(char, "")) in face.chars:
        return face.advance(model)
    return round(face.upem * _EMS.get(char, 0.55 if model == "0" else 0.25))


def sequence(letters: Letters, chars: str) -> Made:
    shape, advance = Outline(), 0.0
    for char in chars:
        part = letters[char]
        if advance and (char in ",‘’" or letters.face.cell_width):
            # These close up: quotes pair tightly, and a cell's side bearings would waste its room.
            advance = shape.bounds.right + 0.07 * letters.cap_height - part.bounds.left
        shape += part.moved(advance)
        advance += letters.advance(char)
    if (cell := letters.face.cell_width) and letters.advance(chars[0]):
        squeeze = min(1, 0.9 * cell / shape.bounds.width)
        regained = 0.6 * (1 - squeeze) * letters.stem
        shape = carving.emboldened(carving.scaled(shape, squeeze, 1), regained, 0)
        return shape.moved(cell / 2 - ink.middle(shape)[0]), cell
    return shape, advance


def reshaped(letters: Letters, char: str) -> Made:
    shape, advance = letters[RESHAPED[char]], letters.advance(RESHAPED[char])
    if char in "–—":
        width = letters.face.cell_width or letters.face.upem * (1 if char == "—" else 0.5)
        margin = (0.02 if char == "—" else 0.08) * width
        centre, extra = ink.middle(shape)[0], max(0, width - 2 * margin - shape.bounds.width)
        # Only the middle stretches, so the ends keep their shape.
        shape = carving.warped(shape, lambda x, y: (x + extra * (x > centre), y))
        return shape.moved(width / 2 - ink.middle(shape)[0]), width
    if char in "¡¿‘":
        shape = carving.scaled(shape, -1, -1)
    if char == "·":
        return shape.moved(0, letters.cap_height / 2 - ink.middle(shape)[1]), advance
    top = letters.x_height if char in "¡¿" else letters.ascender
    return shape.moved(0, top - shape.bounds.top), advance
