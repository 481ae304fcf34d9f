"""Whether a font's Latin letters are letters at all. Many fonts put dingbats or symbols on A to Z.

Each letter is reduced to a coarse picture and compared with the whole alphabet in a few plain
styles. In any real alphabet, even blackletter, the right letter tends to be among the nearest.
For ornaments it is anywhere.
"""

from functools import cache
from string import ascii_letters
from typing import Any

import numpy as np
import pathops
import uharfbuzz as hb
from numpy.typing import NDArray

from glyphsmith.fonts.face import Face
from glyphsmith.packaged import noto_alphabets

_GRID = 12
_FEWEST_LETTERS = 8
# (serif, italic)
_PLAIN_STYLES = ((False, False), (True, False), (True, True), (False, True))
# Letters of other scripts that no Latin letter resembles.
_FOREIGN = "ΓΔΘΛΞΠΣΦΨΩδζθλξπσφψωБДЖЗИЛЦЧШЩЪЫЭЮЯбджзлцчшщъыэюя"
# Chance gives a rank of 0.5, and a text face almost 0. Fewer letters need clearer evidence.
_SYMBOL_RANK, _SYMBOL_RANK_OF_FEW, _FEW = 0.35, 0.42, 20
_FOREIGN_SHARE = 0.2
# A glyph this much like a letter plainly is that letter.
_PLAINLY = 0.75


def letters_are_symbols(face: Face) -> bool:
    letters = [letter for letter in ascii_letters if letter in face.reference_chars]
    if len(letters) < _FEWEST_LETTERS:
        return False
    pictures = np.array([_picture(face.shaper, face.glyph_ids[letter]) for letter in letters])
    places = range(len(letters)), [ascii_letters.index(letter) % 26 for letter in letters]
    likeness = np.full((len(letters), 26), -1.0)
    for style in _PLAIN_STYLES:
        # Either case will do, since fonts may put capitals in the lower case.
        found = pictures @ _plain_pictures(ascii_letters, *style).T
        likeness = np.maximum(likeness, found.reshape(-1, 2, 26).max(axis=1))
        if (likeness[places] < _PLAINLY).mean() <= _FOREIGN_SHARE:
            return False
    own = likeness[places]
    # The share of the alphabet that is more like a glyph than its own letter is, on average.
    rank = (likeness > own[:, None]).sum(axis=1).mean() / 25
    foreign = pictures @ np.vstack([_plain_pictures(_FOREIGN, *s) for s in _PLAIN_STYLES]).T
    is_foreign = foreign.max(axis=1) > np.maximum(own + 1 - _PLAINLY, _PLAINLY)
    limit = _SYMBOL_RANK if len(letters) >= _FEW else _SYMBOL_RANK_OF_FEW
    return bool(rank > limit or is_foreign.mean() > _FOREIGN_SHARE)


@cache
def _plain_pictures(alphabet: str, serif: bool, italic: bool) -> NDArray[np.float64]:
    font = hb.Font(hb.Face(hb.Blob.from_file_path(noto_alphabets(serif, italic))))
    return np.array([_picture(font, font.get_nominal_glyph(ord(letter))) for letter in alphabet])


def _picture(font: Any, glyph_id: int) -> NDArray[np.float64]:
    """Stretched to fill the grid and blurred, with mean 0 and length 1."""
    font.draw_glyph_with_pen(glyph_id, (path := pathops.Path()).getPen())
    left, bottom, right, top = path.bounds
    steps = (np.arange(2 * _GRID) + 0.5) / (2 * _GRID)
    xs, ys = (left + steps * (right - left)).tolist(), (bottom + steps * (top - bottom)).tolist()
    ink = np.array([[path.contains((x, y)) for x in xs] for y in ys], float)
    blur = np.exp(-(((steps[::2, None] - steps) * _GRID) ** 2) / 2)
    blur /= blur.sum(axis=1, keepdims=True)
    picture = (blur @ ink @ blur.T).ravel()
    picture -= picture.mean()
    return np.asarray(picture / (np.linalg.norm(picture) or 1))
