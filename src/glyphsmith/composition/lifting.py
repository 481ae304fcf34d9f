"""Finds the marks that a font already has: on its accented letters, or standing alone."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import median

from glyphsmith.composition import carving, ink
from glyphsmith.composition.ink import Floats
from glyphsmith.composition.letters import Letters
from glyphsmith.composition.marks import (
    CIRCUMFLEX,
    GRAVE,
    MACRON,
    TILDE,
    Mark,
    Place,
    accented_letters,
)
from glyphsmith.composition.norms import Figure
from glyphsmith.composition.seats import Seat, body_of, seat
from glyphsmith.outlines.outline import Outline

# A mark that grows from the foot of a letter is cut this far below the baseline, in cap heights.
NECK = 0.03
# How many letters are consulted on where a mark stands.
SAMPLES = 5
# Each of these is the accent in some fonts, and a quote, an overline or an operator in others.
_DOUBTFUL = {GRAVE: "`", MACRON: "¯", CIRCUMFLEX: "^", TILDE: "~"}
_PLAINEST_FIRST = "oeaucnszrgOEAUCNSZRG"


@dataclass(frozen=True)
class Lifted:
    root: str
    # Where it would stand on the font's plain `root`.
    shape: Outline
    seat: Seat


@cache
def _donors(mark: Mark) -> list[tuple[str, str]]:
    pairs = [(s.root, char) for s, char in accented_letters().items() if s.marks == (mark,)]
    return sorted(
        pairs, key=lambda pair: (_PLAINEST_FIRST + pair[0]).index(pair[0]) * 0x2000 + ord(pair[1])
    )


def below_neck(shape: Outline, unit: float) -> Outline:
    return carving.within(shape, carving.box(top=-NECK * unit))


def _parted(whole: Outline, base: Outline, mark: Mark, unit: float) -> tuple[Outline, Outline]:
    """An accented letter as its body and its mark."""
    box = base.bounds
    if mark.place is Place.SHOULDER:
        tips = ink.pieces(carving.without(whole, carving.emboldened(base, 2, 2)))
        return base, max(tips, key=ink.area, default=Outline())
    if mark.joins:
        if box.bottom < -NECK * unit:
            return whole, Outline()
        return carving.within(whole, carving.box(bottom=box.bottom)), below_neck(whole, unit)

    def is_mark(part: Outline) -> bool:
        if mark.place is Place.ABOVE:
            return part.bounds.bottom > box.top - 0.1 * unit and ink.middle(part)[1] > box.top
        if mark.place is Place.SIDE:
            return part.bounds.bottom > 0.45 * box.top and part.bounds.height > 0.1 * unit
        return part.bounds.top < 0.02 * unit and ink.middle(part)[1] < box.bottom

    parts = ink.pieces(whole)
    body = sum((part for part in parts if not is_mark(part)), Outline())
    return body, sum(filter(is_mark, parts), Outline())


def is_accent_sized(shape: Outline, unit: float) -> bool:
    box = shape.bounds
    return 0.02 < box.width / unit < 0.95 and 0.01 < box.height / unit < 0.6


def lifted(letters: Letters, mark: Mark) -> Iterator[Lifted]:
    """The mark as it stands on each of the font's letters, the plainest letters first."""
    unit = letters.cap_height
    for root, char in _donors(mark):
        if char not in letters.own or root not in letters.own:
            continue
        base = body_of(letters, root, mark.place)
        body, shape = _parted(letters[char], base, mark, unit)
        # Old fonts keep other things in these slots, and some redraw the letter under its accent.
        same_width = abs(body.bounds.width - base.bounds.width) < 0.12 * unit
        same_height = abs(body.bounds.top - base.bounds.top) < 0.08 * unit
        if same_width and same_height and is_accent_sized(shape, unit):
            shift = base.bounds.left - body.bounds.left
            yield Lifted(root, shape.moved(shift), seat(letters, root, mark.place))


def typical(found: Sequence[Lifted], axes: dict[str, Floats]) -> Outline:
    """The first one's shape, measured from its seat, where most of them stand."""
    x = median(ink.middle(one.shape)[0] - one.seat.x(axes) for one in found[:SAMPLES])
    return carving.centred(found[0].shape, x, ink.middle(found[0].shape)[1] - found[0].seat.y)


def loose(letters: Letters, mark: Mark) -> Outline:
    """The font's form of the mark that is on no letter, upright; empty if it has none.

    Marks above are measured from the x-height.
    """
    unit = letters.cap_height
    for char in mark.combining + mark.spacing:
        if char in letters.own:
            shape = letters[char].moved(0, -letters.x_height * (mark.place is Place.ABOVE))
            if mark.joins and mark.place is not Place.SHOULDER:
                shape = below_neck(shape, unit)
            if is_accent_sized(shape, unit):
                return shape
    shape = look_alikes(letters).get(_DOUBTFUL.get(mark, ""), Outline())
    box = shape.bounds
    if not (0 < box.bottom < 0.28 * unit and box.width < 0.7 * unit and box.height < 0.45 * unit):
        return Outline()
    if mark is GRAVE:
        foot, head = (
            sum(ink.reach(shape, y, y + 0.3 * box.height)) / 2
            for y in (box.bottom, box.top - 0.3 * box.height)
        )
        return shape if foot - head > 0.2 * box.height else Outline()
    return shape


def look_alikes(letters: Letters) -> dict[str, Outline]:
    """Shapes that resemble accents, from the middle of their width and the line that they mind."""
    found = {c: letters[c] for c in ".,-" if c in letters.own}
    found |= {c: letters[c].moved(0, -letters.x_height) for c in "`¯^~°" if c in letters.own}
    if "i" in letters.own:
        dots = [p for p in ink.pieces(letters["i"]) if p.bounds.bottom > 0.9 * letters.x_height]
        found["i"] = sum(dots, Outline()).moved(0, -letters.x_height)
    return {c: shape.moved(-letters.advance(c) / 2) for c, shape in found.items() if shape}


def font_measurements(letters: Letters) -> dict[str, float]:
    """What the norms can learn about a font without its accents."""
    unit = letters.cap_height
    seen = letters.proportions()
    seen |= {
        f"{c} width": math.log(letters[c].bounds.width / unit) for c in "oO" if c in letters.own
    }
    for char, shape in look_alikes(letters).items():
        seen |= Figure.of(shape).measurements(char, unit)
    return seen


def form_name(mark: Mark, capital: bool) -> str:
    return f"capital {mark.name}" if capital else mark.name
