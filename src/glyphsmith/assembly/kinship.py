"""How alike two characters are, slot by slot: in nothing, in kind, or in the very part."""

from collections.abc import Sequence
from functools import cache
from zlib import crc32

import numpy as np

from glyphsmith.assembly.jamo import vowel_layout
from glyphsmith.assembly.slots import MOST_SLOTS, slots_of
from glyphsmith.outlines.compiled import subroutine
from glyphsmith.outlines.plane import Indices

UNLIKE, SAME_KIND, SAME_PART = range(3)
# Columns of a slot's traits. Jamo are numbered from 1; anything else is 0.
KIND, PART, JAMO = range(3)
_JAMO = [*range(0x1100, 0x1113), *range(0x1161, 0x1176), *range(0x11A8, 0x11C3)]
JAMO_COUNT = len(_JAMO) + 1


def traits_of(chars: Sequence[str]) -> Indices:
    """For each character and slot."""
    names = [(*slots_of(char), "")[:MOST_SLOTS] for char in chars]
    return np.array([[_traits(name) for name in row] for row in names], np.int64)


@cache
def _traits(name: str) -> tuple[int, int, int]:
    if len(name) != 1:
        return crc32(name[:1].encode()), crc32(name.encode()), 0
    kind = vowel_layout(name) if "ᅡ" <= name <= "ᅵ" else "consonant"
    return crc32(kind.encode()), ord(name), _JAMO.index(ord(name)) + 1


@subroutine
def relation(a: Indices, i: int, b: Indices, j: int, slot: int) -> int:
    """Between row i of some traits and row j of others."""
    return int(a[i, slot, KIND] == b[j, slot, KIND]) + int(a[i, slot, PART] == b[j, slot, PART])
