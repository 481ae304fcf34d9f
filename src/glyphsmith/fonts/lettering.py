"""Whether a font's Latin letters are letters at all. Many fonts put dingbats or symbols on A to Z.

Each letter is reduced to a coarse picture and compared with the whole alphabet in a few plain
styles. In any real alphabet, even blackletter, the right letter tends to be among the nearest.
For ornaments it is anywhere.
"""

from functools import cache
from importlib.resources import files
from string import ascii_letters

import numpy as np
import pathops
from numpy.typing import NDArray

from glyphsmith.fonts.face import Face

_GRID = 12
_FEWEST_LETTERS = 8
_PLAIN_STYLES = (
    ("fontpkg_noto_sans", "NotoSans"),
    ("fontpkg_noto_sans", "NotoSans-Italic"),
    ("fontpkg_noto_serif", "NotoSerif"),
    ("fontpkg_noto_serif", "NotoSerif-Italic"),
)
# Letters of other scripts that no Latin letter resembles.
_FOREIGN = "ΓΔΘΛΞΠΣΦΨΩδζθλξπσφψωБДЖЗИЛЦЧШЩЪЫЭЮЯбджзлцчшщъыэюя"
# Chance gives a rank of 0.5, and a text face almost 0. Fewer letters need clearer evidence.
_SYMBOL_RANK, _SYMBOL_RANK_OF_FEW, _FEW = 0.35, 0.42, 20
_FOREIGN_SHARE = 0.2


def letters_are_symbols(face: Face) -> bool:
    letters = [letter for letter in ascii_letters if letter in face.reference_chars]
    if len(letters) < _FEWEST_LETTERS:
        return False
    rank, foreign = _evidence(face, letters)
    limit = _SYMBOL_RANK if len(letters) >= _FEW else _SYMBOL_RANK_OF_FEW
    return rank > limit or foreign > _FOREIGN_SHARE


def _evidence(face: Face, letters: list[str]) -> tuple[float, float]:
    """The share of the alphabet that is more like a glyph than its own letter is, on average;
    and the share of glyphs that are plainly Greek or Cyrillic."""
    pictures = np.array([_picture(face, letter) for letter in letters])
    latin, foreign = (pictures @ plain.T for plain in _plain_pictures())
    # Either case will do, since fonts may put capitals in the lower case.
    likeness = latin.reshape(len(letters), -1, 26).max(axis=1)
    own = likeness[range(len(letters)), [ascii_letters.index(letter) % 26 for letter in letters]]
    rank = (likeness > own[:, None]).sum(axis=1).mean() / 25
    return float(rank), float((foreign.max(axis=1) > np.maximum(own + 0.25, 0.75)).mean())


@cache
def _plain_pictures() -> list[NDArray[np.float64]]:
    paths = (files(package) / "files" / f"{name}[wdth,wght].ttf" for package, name in _PLAIN_STYLES)
    faces = [Face(path.read_bytes()) for path in paths]
    return [
        np.array([_picture(face, letter) for face in faces for letter in alphabet])
        for alphabet in (ascii_letters, _FOREIGN)
    ]


def _picture(face: Face, letter: str) -> NDArray[np.float64]:
    """Stretched to fill the grid and blurred, with mean 0 and length 1."""
    face.shaper.draw_glyph_with_pen(face.glyph_ids[letter], (path := pathops.Path()).getPen())
    left, bottom, right, top = path.bounds
    steps = (np.arange(2 * _GRID) + 0.5) / (2 * _GRID)
    xs, ys = (left + steps * (right - left)).tolist(), (bottom + steps * (top - bottom)).tolist()
    ink = np.array([[path.contains((x, y)) for x in xs] for y in ys], float)
    blur = np.exp(-(((steps[::2, None] - steps) * _GRID) ** 2) / 2)
    blur /= blur.sum(axis=1, keepdims=True)
    picture = (blur @ ink @ blur.T).ravel()
    picture -= picture.mean()
    return np.asarray(picture / (np.linalg.norm(picture) or 1))
