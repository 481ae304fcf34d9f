"""Where marks belong on a glyph, judged from outlines, for marks that the font has no anchors for.

Latin, Greek and Cyrillic marks are centred along the slant. Thai marks line up with the right stem
of their consonant, and step left of it when it rises above the others.
"""

import unicodedata
from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from statistics import median

from glyphsmith.fonts.overlap import path_of
from glyphsmith.outlines.outline import Outline, Point

_GAP_EM = 0.05
THAI_ASCENDERS = "ปฝฟฬ"
_THAI_BELOW = "\u0e38\u0e39\u0e3a"
_ATTACHED_BELOW, _BELOW, _ABOVE = 202, 220, 230


class Place(StrEnum):
    ABOVE = "above"
    BELOW = "below"
    THAI_ABOVE = "thai_above"
    THAI_BELOW = "thai_below"

    @property
    def is_above(self) -> bool:
        return self in (Place.ABOVE, Place.THAI_ABOVE)

    @property
    def is_thai(self) -> bool:
        return self in (Place.THAI_ABOVE, Place.THAI_BELOW)

    def occurs_on(self, char: str) -> bool:
        if self.is_thai:
            return "ก" <= char <= "ฮ" or char == "◌"
        return unicodedata.category(char) in ("Lu", "Ll") or char == "◌"


def is_mark(char: str) -> bool:
    return unicodedata.category(char) == "Mn"


def is_thai(char: str) -> bool:
    return "\u0e00" <= char <= "\u0e7f"


def place_of(char: str) -> Place | None:
    """None for all but the marks that go above or below."""
    if not is_mark(char):
        return None
    if is_thai(char):
        return Place.THAI_BELOW if char in _THAI_BELOW else Place.THAI_ABOVE
    places = {_ABOVE: Place.ABOVE, _BELOW: Place.BELOW, _ATTACHED_BELOW: Place.BELOW}
    return places.get(unicodedata.combining(char))


def measure_slant(outlines: Mapping[str, Outline]) -> float:
    """The run per unit of rise of a plain stem. The angle that fonts state is often wrong."""
    for stem in filter(None, map(outlines.get, "Il|า")):
        low, high = (stem.bounds.bottom + share * stem.bounds.height for share in (0.3, 0.55))
        below, above = _ink_across(stem, low), _ink_across(stem, high)
        if below and above:
            return (above[-1] - below[-1]) / (high - low)
    return 0


class MarkPlaces:
    """A mark is set by moving its `handle` onto the `seat` of a letter or of the mark before."""

    def __init__(self, outlines: Mapping[str, Outline], upem: int) -> None:
        self._outlines = outlines
        self._gap = _GAP_EM * upem
        self._slant = measure_slant(outlines)

    def handle(self, mark: str, place: Place) -> Point:
        bounds = self._outlines[mark].bounds
        if unicodedata.combining(mark) == _ATTACHED_BELOW:
            return self._along_slant(mark, place, 0)
        y = bounds.bottom - self._gap if place.is_above else bounds.top + self._gap
        return self._along_slant(mark, place, y)

    def seat(self, char: str, place: Place) -> Point:
        outline = self._outlines[char]
        bounds = outline.bounds
        if not place.is_above:
            return self._along_slant(char, place, bounds.bottom)
        if is_mark(char) or not place.is_thai:
            return self._along_slant(char, place, bounds.top)
        body = self._thai_body
        if char in THAI_ASCENDERS and bounds.top > body + self._gap:
            height = body + self._gap
            if ink := _ink_across(outline, height):
                return ink[0] - self._gap * (0.6 + self._slant), body
        # A small tail may take up some of the gap, so that vowels stay level along a word.
        return self._along_slant(char, place, max(body, bounds.top - self._gap / 2))

    def _along_slant(self, char: str, place: Place, y: float) -> Point:
        upright = self._outlines[char].transformed((1, 0, -self._slant, 1, 0, 0)).bounds
        x = upright.right if place.is_thai else (upright.left + upright.right) / 2
        return x + self._slant * y, y

    @cached_property
    def _thai_body(self) -> float:
        plain = (c for c in self._outlines if "ก" <= c <= "ฮ" and c not in THAI_ASCENDERS)
        return median([self._outlines[char].bounds.top for char in plain] or [11 * self._gap])


def _ink_across(outline: Outline, y: float) -> list[int]:
    path, bounds = path_of(outline), outline.bounds
    return [x for x in range(int(bounds.left), int(bounds.right) + 1) if path.contains((x, y))]
