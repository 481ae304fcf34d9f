"""Which old letters a new one should kern like.

A letter that is built on another follows it. Any other follows, on each side, the old letter whose
edge is most like its own there: Ю starts like H and ends like O.
"""

import unicodedata
from collections.abc import Iterator
from functools import cache
from string import ascii_letters
from typing import NamedTuple

import numpy as np
import pathops
from fontTools.unicodedata import script
from numpy.typing import NDArray

from glyphsmith.fonts.draft import Addition, Draft
from glyphsmith.fonts.overlap import path_of
from glyphsmith.outlines.outline import Outline

# In ems: the bands in which an edge is measured, and the depth past which white is just white.
_BANDS, _DEPTH = np.linspace(-0.26, 0.82, 13), 0.25
# In ems. An edge that sticks out further than its relative's could run into a kerned neighbour.
_FURTHEST_OUT, _LOOSEST_FIT = 0.08, 0.05
# A font with this many letters of a script will have kerned them against each other.
_ALPHABET = 20


class Relatives(NamedTuple):
    """Old characters, for the left and for the right side of a new one."""

    left: str | None
    right: str | None


def find_relatives(draft: Draft) -> Iterator[tuple[Addition, Relatives]]:
    face = draft.face

    @cache
    def old_edges(char: str) -> NDArray[np.float64]:
        return _edges(face.outline(char), face.advance(char), face.upem)

    @cache
    def alphabet(name: str) -> list[str]:
        plain = (c for c in face.reference_chars - draft.by_char.keys() if _is_plain_letter(c))
        letters = sorted(char for char in plain if script(char) == name)
        latin = [char for char in ascii_letters if char in face.reference_chars]
        return letters if name != "Latn" and len(letters) >= _ALPHABET else latin

    for addition in draft.by_char.values():
        glyph = draft.root(addition).glyph
        if base := draft.old_base(addition):
            if not addition.is_mark:
                yield addition, Relatives(base, base)
        elif _is_cased(glyph.char) and (letters := alphabet(script(glyph.char))):
            own = _edges(glyph.outline, glyph.advance, face.upem)
            further = np.array([*map(old_edges, letters)]) - own
            misfits = np.where(further.max(2) > _FURTHEST_OUT, np.inf, np.abs(further).mean(2))
            nearest = (letters[m.argmin()] if m.min() < _LOOSEST_FIT else None for m in misfits.T)
            yield addition, Relatives(*nearest)


def _is_cased(char: str) -> bool:
    return unicodedata.category(char) in ("Lu", "Ll")


def _is_plain_letter(char: str) -> bool:
    return _is_cased(char) and not unicodedata.decomposition(char)


def _edges(outline: Outline, advance: int, upem: int) -> NDArray[np.float64]:
    """For each side and band, the white between the ink and the end of the advance, in ems."""
    path, white = path_of(outline), np.full((2, len(_BANDS) - 1), np.inf)
    for band, (low, high) in enumerate(zip(_BANDS[:-1] * upem, _BANDS[1:] * upem, strict=True)):
        strip = pathops.Path()
        strip.moveTo(-upem, low)
        for corner in ((advance + upem, low), (advance + upem, high), (-upem, high)):
            strip.lineTo(*corner)
        try:
            ink = pathops.op(path, strip, pathops.PathOp.INTERSECTION, fix_winding=False)
        except pathops.PathOpsError:
            ink = path
        if len(ink):
            white[:, band] = ink.bounds[0] / upem, (advance - ink.bounds[2]) / upem
    return np.asarray(np.minimum(white, _DEPTH))
