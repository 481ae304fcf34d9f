"""A glyph's confidence: the overlap that it can be expected to have with the designer's own.

The self-test measures that for the font's usual glyph. Signs of trouble then say how much more or
less doubtful this one is. `benchmarks/confidence.py --fit` fits their weights to real errors.
"""

import math
from typing import NamedTuple

from glyphsmith.assembly.assembling import Assembled
from glyphsmith.assembly.library import Library
from glyphsmith.assembly.parts import DONOR
from glyphsmith.assembly.slots import slots_in
from glyphsmith.model.attempts import Attempt
from glyphsmith.structure.strays import stroke_width


class DrawingSigns(NamedTuple):
    """Logarithms, but for the last."""

    caution: float
    strays: float
    softness: float
    thinness: float
    # The share of its slots that the designer's parts filled.
    parts: float

    @classmethod
    def of(cls, attempt: Attempt, mixed: Assembled | None) -> "DrawingSigns":
        return cls(
            -math.log(attempt.faithfulness),
            -math.log(attempt.verdict.score),
            -math.log(attempt.sureness),
            math.log(6 / max(1, stroke_width(attempt.image > 0.5))),
            sum(choice.group.bit_count() for choice in mixed.chosen) / 2 if mixed else 0,
        )


class AssemblySigns(NamedTuple):
    """Logarithms of means over the slots, in pixels."""

    cost: float
    move: float
    # How far the layout mispredicts the donors themselves.
    miss: float

    @classmethod
    def of(cls, library: Library, whole: Assembled) -> "AssemblySigns":
        rows = [
            (
                choice.cost / choice.group.bit_count(),
                math.hypot(choice.across.move, choice.up.move),
                library.habits.misses[library.parts.parts[choice.part, DONOR], slot],
            )
            for choice in whole.chosen
            for slot in slots_in(choice.group)
        ]
        return cls(*(math.log(0.2 + sum(sign) / len(rows)) for sign in zip(*rows, strict=True)))


_WEIGHTS = {
    DrawingSigns: DrawingSigns(1.0, 0.5, 1.0, 0.5, 0.0),
    AssemblySigns: AssemblySigns(0.5, 0.1, 0.2),
}


def doubt(signs: DrawingSigns | AssemblySigns) -> float:
    """In proportion to minus the logarithm of the overlap."""
    weights = _WEIGHTS[type(signs)]
    return math.exp(sum(weight * sign for weight, sign in zip(weights, signs, strict=True)))
