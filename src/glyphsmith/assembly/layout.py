"""Where a font would put each part of a character that it lacks.

A part's box depends on the part and on its neighbours: an initial is narrower beside ㅐ than beside
ㅣ, and shorter above a final. Gaussian process regression learns those effects, and their
combinations, from the font's own glyphs. Two characters are akin for each slot that they fill
alike.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
import scipy.linalg

from glyphsmith.assembly.jamo import vowel_layout
from glyphsmith.assembly.slots import MOST_SLOTS, is_syllable, slots_of
from glyphsmith.outlines.plane import Floats, Indices

# What characters share in a slot: nothing, its kind, or its very part. The last is 1.
UNLIKE, SAME_KIND = 0.55, 0.87
OWN_UNLIKE, OWN_SAME_KIND = 0.15, 0.5
NOISE = 0.015


def traits_of(chars: Sequence[str]) -> Indices:
    """For each character and slot, codes for the slot's kind and for its part."""
    traits = np.zeros((len(chars), MOST_SLOTS, 2), np.int64)
    for row, char in zip(traits, chars, strict=True):
        names = slots_of(char)
        kinds = (
            ("initial", vowel_layout(names[1]), "final")
            if is_syllable(char)
            else [n[0] for n in names]
        )
        for slot, name in enumerate(names):
            row[slot] = crc32(kinds[slot].encode()), crc32(name.encode())
    return traits


def kinship(a: Indices, b: Indices, slot: int) -> Floats:
    """From 0 to 1 for each pair of traits, as it bears on one slot."""
    result = np.ones((len(a), len(b)))
    for other in range(MOST_SLOTS):
        levels = (OWN_UNLIKE, OWN_SAME_KIND, 1) if other == slot else (UNLIKE, SAME_KIND, 1)
        same_kind, same_part = (a[:, other, i, None] == b[:, other, i] for i in range(2))
        result *= np.array(levels)[same_kind.view(np.uint8) + same_part]
    return result


def learn_layout(
    traits: Indices, values: Floats, doubt: Floats, slot: int
) -> tuple[Floats, Floats]:
    """Weights that predict `values` from kinship, and each row as predicted from the others alone.

    `doubt` is each row's extra noise.
    """
    covariance = kinship(traits, traits, slot) + np.diag(NOISE + doubt)
    inverse = scipy.linalg.inv(covariance, overwrite_a=True, assume_a="pos")
    weights = np.tensordot(inverse, values, 1)
    return weights, values - weights / inverse.diagonal()[:, None, None]
