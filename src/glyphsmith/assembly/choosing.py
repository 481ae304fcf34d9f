"""Choosing parts for a character's slots.

Of the parts with the right name, the best already has about the wanted profile and comes from a
donor akin to the new character. It is then moved, and slightly stretched, into place.
"""

from typing import NamedTuple

import numpy as np

from glyphsmith.assembly.library import Library
from glyphsmith.assembly.skeleton import Skeleton
from glyphsmith.assembly.slots import slots_in, slots_of
from glyphsmith.outlines.outline import Affine
from glyphsmith.outlines.plane import Floats

# What counts against a part, beside each pixel of misfit that is left once it is in place: each
# pixel that it is stretched, each pixel that it is moved, and a donor that is no kin.
STRETCH_COST, DISTANCE_COST, STRANGER_COST = 0.3, 0.2, 2.0
# Stretching changes the weight of strokes, which shows beyond about this much.
MOST_STRETCH = 0.14
# In pixels.
WORST_MISFIT, LAYOUT_ERROR = 6.0, 0.7
# In square pixels. It keeps a lone stem from being stretched across its width.
_STEM_SPREAD = 40.0


class Choice(NamedTuple):
    part: int
    # The slots that it fills, as bits.
    group: int
    placement: Affine
    # Summed over those slots.
    cost: float


def best_parts(
    library: Library, char: str, skeleton: Skeleton, drawn: Floats | None = None
) -> list[Choice]:
    """The best part for each group of slots that any part fits. `drawn` is a drawing's profiles."""
    names, kinships, found = slots_of(char), library.kinships(char), []
    wanted = library.layout(skeleton.profiles, kinships)
    if drawn is not None:
        # The layout and the drawing err in different ways.
        wanted = (wanted + drawn) / 2
    # One name can stand for variant forms, such as 青 and 靑.
    same_form = library.strokes == skeleton.stroke_counts
    for group in range(1, (1 << len(names)) - 1):
        slots = slots_in(group)
        if not len(parts := library.parts_named(tuple(names[slot] for slot in slots))):
            continue
        donors = library.parts[parts, 0]
        have = library.profiles[donors][:, slots].reshape(len(parts), -1, 2)
        want = wanted[slots].reshape(-1, 2)
        middles, middle = have.mean(1), want.mean(0)
        have, want = have - middles[:, None], want - middle
        spread = np.square(have).mean(1)
        stretch = (have * (want - have)).mean(1) / (spread + _STEM_SPREAD)
        stretch = stretch.clip(-MOST_STRETCH, MOST_STRETCH)
        misfits = np.abs(have * (1 + stretch[:, None]) - want)
        costs = STRANGER_COST * (1 - kinships[slots][:, donors]).sum(0) + len(slots) * (
            misfits.mean((1, 2))
            + STRETCH_COST * np.abs(have - want).mean((1, 2))
            + DISTANCE_COST * np.abs(middles - middle).mean(1)
        )
        costs[misfits.max((1, 2)) > WORST_MISFIT] = np.inf
        costs[~same_form[donors][:, slots].all(1)] = np.inf
        if np.isfinite(costs[best := np.argmin(costs)]):
            scale = 1 + stretch[best] * _credence(stretch[best] * np.sqrt(spread[best]))
            move = middle - middles[best]
            shift = middles[best] * (1 - scale) + move * _credence(move)
            (xx, yy), (dx, dy) = scale.tolist(), shift.tolist()
            found.append(
                Choice(int(parts[best]), group, (xx, 0, 0, yy, dx, dy), float(costs[best]))
            )
    return found


def cheapest_cover(choices: list[Choice], slots: int) -> list[Choice]:
    """Parts that between them fill exactly these slots; empty if there are none."""
    covers = []
    for choice in choices:
        if choice.group == slots:
            covers.append([choice])
        elif choice.group & slots == choice.group and (
            rest := cheapest_cover(choices, slots - choice.group)
        ):
            covers.append([choice, *rest])
    return min(covers, key=lambda cover: sum(choice.cost for choice in cover), default=[])


def _credence(pixels: Floats) -> Floats:
    """Designers reuse parts exactly, so a very small adjustment is more likely our own error."""
    return pixels**2 / (pixels**2 + LAYOUT_ERROR**2)
