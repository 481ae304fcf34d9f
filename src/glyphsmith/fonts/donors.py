"""Finds the contours of a new glyph that are copies of the font's own, moved or flipped."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product

import numpy as np

from glyphsmith.fonts.contours import compacted, drawn, signed_area
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.masters import Array
from glyphsmith.fonts.shape import Shape
from glyphsmith.outlines.outline import Outline

# Reading every glyph of a large font would take longer than drawing the new ones.
_SEARCHED_GLYPHS = 6000
_DONORS_PER_SHAPE = 64
_FLIPS = tuple(product((1, -1), repeat=2))

_Key = frozenset[tuple[int, int]]


@dataclass(frozen=True)
class Loan:
    """Contours that came from one glyph together: new point = old point * flip + offset."""

    glyph_id: int
    flip: tuple[int, int]
    offset: tuple[int, int]


class Donors:
    def __init__(self, face: Face, bases: set[int], *, cubic: bool) -> None:
        # From a contour's shape to (glyph, contour, lower left corner).
        self._found: dict[_Key, list[tuple[int, int, Array]]] = defaultdict(list)
        searched = range(1, min(face.glyph_count, _SEARCHED_GLYPHS))
        for glyph_id in dict.fromkeys([*sorted(bases), *searched]):
            for number, contour in enumerate(drawn(face.shaper, glyph_id).contours):
                stored = Shape.of(Outline((compacted(contour),)), face.upem, cubic=cubic)
                if stored.points:
                    key, corner = _key(np.array(stored.points, float))
                    if glyph_id in bases or len(self._found[key]) < _DONORS_PER_SHAPE:
                        self._found[key].append((glyph_id, number, corner))

    def loans(self, contours: list[Array], base: int | None) -> dict[Loan, dict[int, int]]:
        """For each loan, which of the new contours copies which of the donor's."""
        offers: dict[Loan, dict[int, int]] = defaultdict(dict)
        for (index, points), flip in product(enumerate(contours), _FLIPS):
            key, corner = _key(points * flip)
            for glyph_id, number, old_corner in self._found.get(key, ()):
                dx, dy = (corner - old_corner) * flip
                offers[Loan(glyph_id, (flip[0], flip[1]), (int(dx), int(dy)))][index] = number
        # A counter and the contour around it must move as one.
        pairs = _counters(contours)
        for offer in offers.values():
            while parted := [n for pair in pairs if len(offer.keys() & pair) == 1 for n in pair]:
                for index in parted:
                    offer.pop(index, None)
        offers = {loan: offer for loan, offer in offers.items() if offer}
        taken: dict[Loan, dict[int, int]] = {}
        while offers:
            # The base in place first; then whatever explains most contours most simply.
            best = max(
                offers,
                key=lambda loan: (
                    loan == Loan(base or 0, (1, 1), (0, 0)),
                    len(offers[loan]),
                    loan.flip == (1, 1),
                    loan.glyph_id == base,
                ),
            )
            taken[best] = offers[best]
            left = {
                loan: {index: number for index, number in offer.items() if index not in taken[best]}
                for loan, offer in offers.items()
            }
            offers = {loan: offer for loan, offer in left.items() if offer}
        return taken


def _counters(contours: list[Array]) -> list[tuple[int, int]]:
    """Each counter, with the smallest contour around it."""
    areas = np.array([signed_area(contour.tolist()) for contour in contours])
    areas *= np.sign(areas.sum())
    lows, highs = (np.array([pick(c, axis=0) for c in contours]) for pick in (np.min, np.max))
    pairs = []
    for counter in np.flatnonzero(areas < 0):
        around = (lows <= lows[counter]).all(1) & (highs >= highs[counter]).all(1)
        if (outers := np.flatnonzero(around & (areas > -areas[counter]))).size:
            pairs.append((int(counter), int(outers[areas[outers].argmin()])))
    return pairs


def _key(points: Array) -> tuple[_Key, Array]:
    corner = points.min(axis=0)
    return frozenset(map(tuple, (points - corner).astype(int).tolist())), corner
