"""A glyph's confidence: the overlap that it can be expected to have with the designer's own.

The self-test measures that for the font's usual glyph. Signs of trouble then say how much more or
less doubtful this one is. `benchmarks/confidence.py` fits their weights to real errors.
"""

import math
from typing import NamedTuple

import numpy as np

from glyphsmith.assembly.assembling import Assembled
from glyphsmith.assembly.library import Library
from glyphsmith.assembly.parts import DONOR
from glyphsmith.assembly.slots import slots_in
from glyphsmith.model.attempts import Attempt
from glyphsmith.structure.strays import stroke_width


class DrawingSigns(NamedTuple):
    # Logarithms: of the structure check's misgivings, and of the strokes' thinness and length.
    strays: float
    thinness: float
    length: float
    # Shares: of its edge that is neither level nor upright, and of its slots that parts filled.
    curves: float
    parts: float

    @classmethod
    def of(cls, attempt: Attempt, mixed: Assembled | None) -> "DrawingSigns":
        image = attempt.image
        across, down = np.abs(np.diff(image, axis=1))[1:], np.abs(np.diff(image, axis=0))[:, 1:]
        edge = float((across + down).sum())
        return cls(
            -math.log(attempt.verdict.score),
            math.log(6 / max(1, stroke_width(image > 0.5))),
            math.log(edge / 600),
            float(np.minimum(across, down).sum()) / edge,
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
    # Strays hardly change the overlap, but they are what a reviewer must see, so that one is set.
    DrawingSigns: DrawingSigns(strays=0.3, thinness=1.27, length=0.34, curves=0.69, parts=-0.17),
    AssemblySigns: AssemblySigns(cost=1.03, move=0.07, miss=0.3),
}


def doubt(signs: DrawingSigns | AssemblySigns) -> float:
    """In proportion to minus the logarithm of the overlap."""
    weights = _WEIGHTS[type(signs)]
    return math.exp(sum(weight * sign for weight, sign in zip(weights, signs, strict=True)))
