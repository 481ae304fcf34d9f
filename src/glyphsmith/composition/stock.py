"""One shape for each mark, in lower-case and capital form, from the most faithful source there is.

In order: lifted from the font's accented letters; its combining or spacing form; its other case;
derived from a related shape of the font's; a stand-in. All but the first are sized and placed where
the norms expect them, given everything that the font does show.
"""

import math
from collections import defaultdict
from dataclasses import dataclass

from glyphsmith.composition import carving, ink, lifting, marks
from glyphsmith.composition.letters import Letters
from glyphsmith.composition.lifting import NECK, Lifted, form_name
from glyphsmith.composition.marks import Mark, Place
from glyphsmith.composition.norms import Figure, norms
from glyphsmith.composition.stand_in import fitted, stand_in_mark
from glyphsmith.outlines.outline import Outline

# Confidence in a mark, by its source.
OWN, MIRRORED, DERIVED, STAND_IN = 0.95, 0.9, 0.8, 0.7
# Marks that are another one mirrored: the other, and its scale in x and y.
_MIRRORS = {
    marks.ACUTE: (marks.GRAVE, -1, 1),
    marks.GRAVE: (marks.ACUTE, -1, 1),
    marks.CARON: (marks.CIRCUMFLEX, -1, -1),
    marks.CIRCUMFLEX: (marks.CARON, -1, -1),
    marks.DOT_BELOW: (marks.DOT, 1, 1),
}


@dataclass(frozen=True)
class Stocked:
    # Upright, with the letter's seat at the origin.
    shape: Outline
    confidence: float


def _misfit(shape: Outline, wanted: Figure) -> float:
    """The larger of the two ratios between its size and the wanted one, as a logarithm."""
    box = shape.bounds
    return max(abs(math.log(box.width / wanted.width)), abs(math.log(box.height / wanted.height)))


class Stock:
    def __init__(self, letters: Letters) -> None:
        self.letters = letters
        self.unit = letters.cap_height
        self.lifted: dict[tuple[Mark, bool], list[Lifted]] = defaultdict(list)
        for mark in marks.COMMON:
            for found in lifting.lifted(letters, mark):
                self.lifted[mark, found.seat.capital].append(found)
        self._stocked = {
            form: Stocked(lifting.typical(found, norms("marks").axes), OWN)
            for form, found in self.lifted.items()
        }
        self._look_alikes = lifting.look_alikes(letters)
        self._loose = {mark: lifting.loose(letters, mark) for mark in marks.COMMON}
        self._expected = norms("marks").expected(self._measurements())

    def _measurements(self) -> dict[str, float]:
        seen = lifting.font_measurements(self.letters)
        for mark, shape in self._loose.items():
            if shape and (mark, False) not in self.lifted:
                seen |= Figure.of(shape).measurements(mark.name, self.unit)
                del seen[f"{mark.name} x"]
                # With anchors to move it, a combining mark may be drawn at any height.
                if not (mark.place is Place.ABOVE and 0 < shape.bounds.bottom < 0.28 * self.unit):
                    del seen[f"{mark.name} y"]
        for form, stocked in self._stocked.items():
            seen |= Figure.of(stocked.shape).measurements(form_name(*form), self.unit)
        return seen

    def expected(self, mark: Mark, capital: bool) -> Figure:
        name = form_name(mark, capital)
        name = name if f"{name} x" in self._expected else mark.name
        return Figure.from_measurements(self._expected, name, self.unit)

    def get(self, mark: Mark, capital: bool) -> Stocked:
        if (mark, capital) not in self._stocked:
            make = self._borrowed if mark in marks.BORROWED else self._made
            self._stocked[mark, capital] = make(mark, capital)
        return self._stocked[mark, capital]

    def _borrowed(self, mark: Mark, capital: bool) -> Stocked:
        lender, *scale = marks.BORROWED[mark]
        lent = self.get(lender, capital and mark.place is lender.place)
        shape = carving.scaled(lent.shape, *scale)
        if mark.place is Place.ABOVE:
            dy = self.get(marks.ACUTE, capital).shape.bounds.bottom - shape.bounds.bottom
        else:
            dy = self.get(marks.DOT_BELOW, capital).shape.bounds.top - shape.bounds.top
        return Stocked(shape.moved(-ink.middle(shape)[0], dy), min(lent.confidence, MIRRORED))

    def _made(self, mark: Mark, capital: bool) -> Stocked:
        wanted = self.expected(mark, capital)
        if shape := self._own(mark, capital):
            confidence = OWN
        elif shape := self._mirrored(mark, capital):
            confidence = MIRRORED
            if mark.place is Place.ABOVE:
                wanted = wanted._replace(y=self.expected(_MIRRORS[mark][0], capital).y)
        elif shape := self._own(mark, not capital) or self._mirrored(mark, not capital):
            confidence = MIRRORED
            # Most fonts that do not flatten their capitals' marks use the very same shape.
            shape = shape if _misfit(shape, wanted) < 0.08 else fitted(shape, wanted)
        elif shape := self._derived(mark, capital, wanted):
            confidence = DERIVED
        else:
            shape, confidence = stand_in_mark(self.letters, mark, wanted), STAND_IN
        shape = carving.centred(shape, wanted.x, wanted.y)
        box, gap = shape.bounds, 0.035 * self.unit
        if mark.place is Place.ABOVE:
            shape = shape.moved(0, max(0, gap - box.bottom))
        elif mark.place in (Place.BELOW, Place.FOOT):
            top = -NECK * self.unit if mark.joins else min(box.top, -1.5 * gap)
            shape = shape.moved(0, top - box.top)
        return Stocked(shape, confidence)

    def _own(self, mark: Mark, capital: bool) -> Outline:
        if (mark, capital) in self.lifted:
            return self.lifted[mark, capital][0].shape
        return Outline() if capital else self._loose[mark]

    def _mirrored(self, mark: Mark, capital: bool) -> Outline:
        if mark not in _MIRRORS:
            return Outline()
        other, *scale = _MIRRORS[mark]
        return carving.scaled(self._own(other, capital), *scale)

    def _derived(self, mark: Mark, capital: bool, wanted: Figure) -> Outline:
        if mark in (marks.DOT, marks.DOT_BELOW) and (dot := self._dot()):
            return carving.scaled(dot, *[wanted.height / dot.bounds.height] * 2)
        if mark is marks.DIERESIS and (dot := self._dot()):
            scale = min(wanted.height / dot.bounds.height, 0.44 * wanted.width / dot.bounds.width)
            dot = carving.scaled(dot, scale, scale)
            return dot + dot.moved(wanted.width - dot.bounds.width)
        if mark is marks.COMMA_BELOW and "," in self._look_alikes:
            return fitted(self._look_alikes[","], wanted)
        if mark is marks.SIDE_CARON and "," in self._look_alikes and self.letters.has_serifs:
            return fitted(self._look_alikes[","], wanted)
        if mark in (marks.TONOS, marks.DOUBLE_ACUTE):
            acute = self.get(marks.ACUTE, capital)
            if acute.confidence == STAND_IN:
                return Outline()
            if mark is marks.TONOS:
                return fitted(acute.shape, wanted)
            stroke = fitted(acute.shape, wanted._replace(width=0.52 * wanted.width))
            pair = stroke + stroke.moved(0.48 * wanted.width)
            return pair if carving.merged(pair) is pair else Outline()
        return Outline()

    def _dot(self) -> Outline:
        """The dot of i, or half a dieresis, or the full stop."""
        for source in (
            self._look_alikes.get("i"),
            self._own(marks.DIERESIS, False),
            self._look_alikes.get("."),
        ):
            if source and (parts := ink.pieces(source)):
                return parts[0]
        return Outline()
