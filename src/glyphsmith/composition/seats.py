"""The point on a letter from which a mark is set.

A mark is seldom centred on the letter's box: it sits over the stem of L, the opening of C and the
bowl of a. The letter offers several cues, and the norms say how designers weigh them for it.
"""

from dataclasses import dataclass

import numpy as np

from glyphsmith.composition import ink
from glyphsmith.composition.ink import Floats
from glyphsmith.composition.letters import Letters
from glyphsmith.composition.marks import Place
from glyphsmith.composition.twins import latin_twin
from glyphsmith.outlines.outline import Outline


@dataclass(frozen=True)
class Seat:
    # The plainest guess at x, and how far from it each other cue lies, in font units.
    plain_x: float
    cues: Floats
    y: float
    # Whether marks take their capital form here.
    capital: bool
    # The norms' name for this place on this letter, and for the place in general.
    names: tuple[str, str]

    def x(self, weights: dict[str, Floats]) -> float:
        return self.plain_x + float(self.cues @ weights.get(self.names[0], weights[self.names[1]]))


def body_of(letters: Letters, root: str, place: Place) -> Outline:
    return letters.dotless(root) if place is Place.ABOVE else letters[root]


def seat(letters: Letters, root: str, place: Place) -> Seat:
    body, unit = body_of(letters, root, place), letters.cap_height
    box = body.bounds
    is_tall = box.top > min((letters.x_height + unit) / 2, 0.95 * unit)
    if place is Place.ABOVE:
        line = unit if is_tall else letters.x_height
        y = (
            line
            if -0.06 < (box.top - line) / unit < (0.04 if root.islower() and is_tall else 0.1)
            else box.top
        )
        bands = [(y - depth * unit, y - 0.01 * unit) for depth in (0.04, 0.15, 0.35)]
    elif place is Place.SIDE:
        y = letters.ascender if root == "t" else box.top
        reach = min(0.3 * unit, max(box.top - 1.04 * letters.x_height, 0.03 * unit))
        bands = [(box.top - reach, box.top - reach * share) for share in (0.8, 0.4, 0.05)]
    elif place is Place.SHOULDER:
        y = unit if is_tall else letters.x_height
        bands = [(y * low, y * (low + 0.1)) for low in (0.6, 0.75, 0.88)]
    else:
        y = 0 if abs(box.bottom) < 0.1 * unit else box.bottom
        bands = [(y + 0.01 * unit, y + height * unit) for height in (0.04, 0.15, 0.35)]
    spans = [ink.reach(body, *band) for band in bands]
    centre = ink.middle(body)[0]
    if place in (Place.ABOVE, Place.BELOW):
        plain, cues = centre, [(left + right) / 2 for left, right in spans]
    else:
        plain, cues = spans[0][1], [spans[1][1], spans[2][1], centre]
    advance = letters.advance("ı" if root == "i" and "ı" in letters.own else root)
    cues += [ink.centre_of_mass(body), advance / 2, plain + unit / 10]
    capital = is_tall if place is Place.ABOVE else root.isupper() or letters.x_height > 0.95 * unit
    letter = root.upper() if letters.lower_is_capitals else root
    names = f"{place} {latin_twin(letter)}", str(place)
    return Seat(plain, np.array(cues) - plain, y, capital, names)
