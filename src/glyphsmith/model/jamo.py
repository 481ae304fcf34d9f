"""Which syllables draw a jamo the same way.

A jamo's shape depends on its setting: the vowel's direction, and whether there is a final.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

# For each of the 21 vowels: upright, doubly upright, level, or one of the two compound kinds.
_DIRECTION = (0, 1, 0, 1, 0, 1, 0, 1, 2, 3, 3, 3, 2, 2, 4, 4, 4, 2, 2, 4, 0)
_TRAIT_WEIGHTS = (1, 1, 1, 1, 1.5, 0.5, 0.5)
_INITIAL_IN_SETTING, _VOWEL_IN_SETTING, _FINAL_IN_SETTING = 1, 2, 3


def jamo_traits(chars: Sequence[str]) -> Tensor:
    """A row of numbers for each character; -1 throughout for all but syllables."""
    rows = []
    for char in chars:
        if not "가" <= char <= "힣":
            rows.append([-1] * len(_TRAIT_WEIGHTS))
            continue
        initial, rest = divmod(ord(char) - ord("가"), 21 * 28)
        vowel, final = divmod(rest, 28)
        direction, closed = _DIRECTION[vowel], int(final > 0)
        traits = [
            (initial, vowel, closed),
            (initial, direction, closed),
            (vowel, closed, 0),
            (final, direction, 0),
            (final, vowel, 0),
            (final, 0, 0),
            (initial, closed, 0),
        ]
        rows.append([(a * 21 + b) * 2 + c for a, b, c in traits])
    return torch.tensor(rows, dtype=torch.int16)


def jamo_likeness(traits: Tensor, known: Tensor) -> Tensor:
    likeness = torch.zeros(len(traits), len(known))
    if known[0, 0] >= 0:
        for column, weight in enumerate(_TRAIT_WEIGHTS):
            likeness.add_(traits[:, column, None] == known[:, column], alpha=weight)
    return likeness


def shown_halves(traits: Tensor, known: Tensor, least: int = 1) -> Tensor:
    """For each syllable, whether `least` known ones show its upper half, and its lower half."""
    initial, vowel, final = (
        ((traits[:, column, None] == known[:, column]).sum(1) >= least) & (traits[:, column] >= 0)
        for column in (_INITIAL_IN_SETTING, _VOWEL_IN_SETTING, _FINAL_IN_SETTING)
    )
    # With no final, the initial and the vowel fill the square.
    is_open = traits[:, _VOWEL_IN_SETTING] // 2 % 21 == 0
    return torch.stack([initial & vowel, torch.where(is_open, initial & vowel, final)], 1)
