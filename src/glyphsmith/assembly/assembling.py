"""Putting a new character together from a library's parts.

The layout says where each slot should be. Of the parts with the right name, the one that already has
about that box, from the donor most akin to the new character, is moved and slightly stretched into
place. Slots that no part fits are traced from the model's drawing.
"""

from typing import NamedTuple

import numpy as np

from glyphsmith.assembly.labelling import label, pieces
from glyphsmith.assembly.library import Library
from glyphsmith.assembly.shapes import Edge
from glyphsmith.assembly.skeleton import skeleton_of
from glyphsmith.assembly.slots import is_syllable, slots_in, slots_of
from glyphsmith.outlines.outline import Outline
from glyphsmith.outlines.plane import Floats
from glyphsmith.outlines.overlaps import simplified, without_overlaps

# Costs are in pixels of misfit.
DISTANCE_COST = 0.2
STRETCH_COST = 0.5
RIDGE = 40
COLLISION = 1.0
STRANGER_COST = 1.0
# Stretching changes the weight of strokes, which shows beyond about this much.
MOST_STRETCH = 0.14
WORST_MISFIT = 6.0
MOVE = 1.0
STRETCH = 1.0
BLEND = 0.5


class Assembled(NamedTuple):
    # In canvas pixels.
    outline: Outline
    # How much of its ink is the designer's, from 0 to 1.
    share: float


class _Choice(NamedTuple):
    cost: float
    part: int
    scale: Floats
    shift: Floats


def assemble(library: Library, char: str) -> Outline | None:
    """A syllable made wholly of the designer's parts, which needs no drawing; or None."""
    if not is_syllable(char) or not (skeleton := skeleton_of(char, "ko")):
        return None
    kinships = library.kinships(char)
    choices = _choices(library, char, library.layout(skeleton.profiles, kinships), kinships)
    cover = _cheapest_cover(choices, (1 << len(skeleton.profiles)) - 1)
    return _joined([_placed(library, choice) for choice in cover])


def assemble_into(library: Library, char: str, traced: Outline, han_form: str) -> Assembled | None:
    """A traced drawing with the designer's parts in place of all that they fit; None if none do."""
    if not traced or not (skeleton := skeleton_of(char, han_form)):
        return None
    if not (labels := label(Edge.of(traced), skeleton)):
        return None
    kinships = library.kinships(char)
    wanted = BLEND * labels.profiles + (1 - BLEND) * library.layout(skeleton.profiles, kinships)
    choices = _choices(library, char, wanted, kinships)
    own, rest = [], []
    for group, piece in pieces(traced, labels).items():
        if cover := _cheapest_cover(choices, group):
            own += [_placed(library, choice) for choice in cover]
        else:
            rest.append(piece)
    if not own or not (outline := _joined(own + rest)):
        return None
    return Assembled(outline, sum(map(_area, own)) / sum(map(_area, own + rest)))


def _choices(library: Library, char: str, wanted: Floats, kinships: Floats) -> dict[int, _Choice]:
    """The best part, if any fits, for each group of slots."""
    names, found = slots_of(char), {}
    for group in range(1, 1 << len(names)):
        slots = slots_in(group)
        if not len(parts := library.parts_named(tuple(names[slot] for slot in slots))):
            continue
        donors = library.parts[parts, 0]
        have = library.profiles[donors][:, slots].reshape(len(parts), -1, 2)
        want = wanted[slots].reshape(-1, 2)
        middles, middle = have.mean(1), want.mean(0)
        have, want = have - middles[:, None], want - middle
        # The constant keeps a lone stem from being stretched across its width.
        stretch = (have * (want - have)).mean(1) / (np.square(have).mean(1) + RIDGE)
        scales = 1 + STRETCH * stretch.clip(-MOST_STRETCH, MOST_STRETCH)
        misfits = np.abs(have * scales[:, None] - want)
        costs = len(slots) * (
            misfits.mean((1, 2))
            + STRETCH_COST * np.abs(have - want).mean((1, 2))
            + DISTANCE_COST * np.abs(middles - middle).mean(1)
        ) + STRANGER_COST * (1 - kinships[slots][:, donors]).sum(0)
        costs[misfits.max((1, 2)) > WORST_MISFIT] = np.inf
        if np.isfinite(costs[best := np.argmin(costs)]):
            shift = middles[best] + MOVE * (middle - middles[best]) - middles[best] * scales[best]
            found[group] = _Choice(costs[best], parts[best], scales[best], shift)
    return found


def _cheapest_cover(choices: dict[int, _Choice], slots: int) -> list[_Choice]:
    """Parts that between them fill exactly these slots; empty if there are none."""
    covers = [[choices[slots]]] if slots in choices else []
    for group, choice in choices.items():
        if group & slots == group != slots and (rest := _cheapest_cover(choices, slots & ~group)):
            covers.append([choice, *rest])
    return min(covers, key=lambda cover: sum(choice.cost for choice in cover), default=[])


def _placed(library: Library, choice: _Choice) -> Outline:
    (xx, yy), (dx, dy) = choice.scale.tolist(), choice.shift.tolist()
    return library.outline(choice.part).transformed((xx, 0, 0, yy, dx, dy))


def _joined(parts: list[Outline]) -> Outline | None:
    """Parts that touch are merged. None if one has run into another, or if there are none."""
    if not (outline := sum(parts, Outline())):
        return None
    shared = sum(_area(part) for part in parts) - _area(outline)
    if shared < 0.1:
        return outline
    return (
        without_overlaps(outline)
        if shared < COLLISION * Edge.of(outline).stroke_width ** 2
        else None
    )


def _area(outline: Outline) -> float:
    """Ink that is covered twice counts once."""
    return float(simplified(outline).area)
