"""The places in a character that parts fill, and what each must hold.

A syllable has a slot for each jamo. An ideograph has two if it splits into left and right or top
and bottom. Each slot is named by its content and its position, so two characters may swap a part
exactly when they have a slot of the same name.
"""

import unicodedata
from functools import cache

from glyphsmith.charsets.components import decompositions

MOST_SLOTS = 3
ACROSS, DOWN = "a", "d"


def is_syllable(char: str) -> bool:
    return "가" <= char <= "힣"


def slots_of(char: str) -> tuple[str, ...]:
    """Empty for a character that cannot be assembled."""
    if is_syllable(char):
        return tuple(unicodedata.normalize("NFD", char))
    arrangement, halves = halves_of(char)
    return tuple(f"{arrangement}{index}{half}" for index, half in enumerate(halves))


@cache
def slots_in(group: int) -> list[int]:
    """A group of slots is a number whose bit i stands for slot i."""
    return [slot for slot in range(MOST_SLOTS) if group >> slot & 1]


def halves_of(char: str) -> tuple[str, tuple[str, ...]]:
    arrangement, parts = decompositions().get(char, ("", ()))
    return (arrangement, parts) if arrangement in (ACROSS, DOWN) and len(parts) == 2 else ("", ())
