"""Choosing parts for a character's slots.

Of the parts with the right name, the best already has about the wanted profile and comes from a
donor akin to the new character. It is then moved, and slightly stretched, into place.
"""

import math
from typing import NamedTuple

import numpy as np

from glyphsmith.assembly.kinship import relation
from glyphsmith.assembly.parts import DONOR, GROUP, Parts
from glyphsmith.assembly.shapes import PROFILE_ROWS
from glyphsmith.assembly.slots import MOST_SLOTS, slots_in
from glyphsmith.outlines.compiled import kernel, subroutine
from glyphsmith.outlines.outline import Affine
from glyphsmith.outlines.plane import Floats, Indices

# What counts against a part, beside each pixel of misfit that is left once it is in place: each
# pixel that it is stretched, each pixel that it is moved, and a donor that is no kin.
STRETCH_COST, DISTANCE_COST, STRANGER_COST = 0.3, 0.3, 1.5
# How much of a donor's kinship is left by each relation in another slot.
_KINSHIP = (0.55, 0.87, 1.0)
# Stretching changes the weight of strokes, which shows beyond about this much.
MOST_STRETCH = 0.14
# In pixels.
WORST_MISFIT = 6.0
# In square pixels. It keeps a lone stem from being stretched across its width.
_STEM_SPREAD = 40.0


class Adjustment(NamedTuple):
    """What would bring a part to the wanted profile along one axis, in pixels."""

    middle: float
    radius: float
    stretch: float
    move: float

    def followed(self, slack: float) -> tuple[float, float]:
        """A scale and a shift. Designers reuse parts exactly, so within `slack` it is our error."""
        scale = 1 + self.stretch * credence(2 * self.stretch * self.radius, slack)
        return scale, self.middle * (1 - scale) + self.move * credence(self.move, slack)


class Choice(NamedTuple):
    part: int
    # The slots that it fills, as bits.
    group: int
    # Summed over those slots.
    cost: float
    across: Adjustment
    up: Adjustment

    def placement(self, slack: Floats) -> Affine:
        """`slack` is for each slot and axis."""
        x, y = slack[slots_in(self.group)[0]].tolist()
        (xx, dx), (yy, dy) = self.across.followed(x), self.up.followed(y)
        return xx, 0.0, 0.0, yy, dx, dy


def credence(pixels: float, slack: float) -> float:
    return pixels**4 / (pixels**4 + slack**4)


def best_parts(parts: Parts, offered: Indices, traits: Indices, wanted: Floats) -> list[Choice]:
    """Of those offered, the best part for each group of slots that any of them fits."""
    rows = _best(offered, parts.parts, parts.profiles, parts.traits, traits, wanted).tolist()
    return [
        Choice(int(row[0]), group, row[1], Adjustment(*row[2:6]), Adjustment(*row[6:]))
        for group, row in enumerate(rows)
        if row[1] < math.inf
    ]


def cheapest_cover(choices: list[Choice], slots: int) -> list[Choice]:
    """Parts that between them fill exactly these slots; empty if there are none."""
    covers = []
    for choice in choices:
        if choice.group == slots:
            covers.append([choice])
        # Each cover is found once, from its first slot.
        elif choice.group & slots == choice.group and choice.group & slots & -slots:
            rest = cheapest_cover(choices, slots - choice.group)
            covers += [[choice, *rest]] if rest else []
    return min(covers, key=lambda cover: sum(choice.cost for choice in cover), default=[])


@subroutine
def _fit(have: Floats, want: Floats, group: int, axis: int, row: Floats) -> float:
    """Writes the adjustment into `row`, and returns the cost for each slot."""
    count, middle, goal, square, product = 0, 0.0, 0.0, 0.0, 0.0
    for slot in range(MOST_SLOTS):
        for i in range(PROFILE_ROWS if group >> slot & 1 else 0):
            h, w = have[slot, i, axis], want[slot, i, axis]
            count, middle, goal = count + 1, middle + h, goal + w
            square, product = square + h * h, product + h * w
    middle, goal = middle / count, goal / count
    spread = max(0.0, square / count - middle * middle)
    stretch = (product / count - middle * goal - spread) / (spread + _STEM_SPREAD)
    stretch, cost = min(MOST_STRETCH, max(-MOST_STRETCH, stretch)), 0.0
    for slot in range(MOST_SLOTS):
        for i in range(PROFILE_ROWS if group >> slot & 1 else 0):
            h, w = have[slot, i, axis] - middle, want[slot, i, axis] - goal
            misfit = abs(h * (1 + stretch) - w)
            cost += misfit + STRETCH_COST * abs(h - w) if misfit <= WORST_MISFIT else np.inf
    at = 2 + 4 * axis
    row[at], row[at + 1], row[at + 2], row[at + 3] = (
        middle,
        math.sqrt(spread),
        stretch,
        goal - middle,
    )
    return cost / count + DISTANCE_COST * abs(goal - middle)


@kernel
def _best(
    offered: Indices, parts: Indices, profiles: Floats, traits: Indices, one: Indices, want: Floats
) -> Floats:
    """For each group: the part, its cost, and its two adjustments."""
    best, row = np.full((1 << MOST_SLOTS, 10), np.inf), np.empty(10)
    for part in offered:
        donor, group = parts[part, DONOR], parts[part, GROUP]
        kinship, size = 1.0, 0
        for slot in range(MOST_SLOTS):
            kinship *= _KINSHIP[relation(one, 0, traits, donor, slot)]
            size += group >> slot & 1
        cost = STRANGER_COST * (1 - kinship)
        for axis in range(2):
            cost += _fit(profiles[donor], want, group, axis, row) / 2
        row[0], row[1] = part, cost * size
        if row[1] < best[group, 1]:
            for column in range(10):
                best[group, column] = row[column]
    return best
