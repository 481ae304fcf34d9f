"""Which few characters would help most if the designer drew them next.

A new glyph is doubtful mostly because the font has never shown some of its parts. Choosing
characters that show the most wanted parts is set cover, and the greedy choice is near the best.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from glyphsmith.charsets.components import components

_MOST_SUGGESTIONS = 6


class Suggestion(NamedTuple):
    char: str
    # The doubtful glyphs, itself included, that have a part which it would be the first to show.
    helps: int


@cache
def parts(char: str) -> frozenset[str]:
    found = components(char)
    # A jamo changes shape with its neighbour, so each pair is a part too.
    joints = map("".join, pairwise(found)) if "가" <= char <= "힣" else ()
    return frozenset((*found, *joints))


def suggest(doubts: Mapping[str, float], own: Iterable[str]) -> list[Suggestion]:
    """`doubts` weighs each doubtful character, and `own` is what the designer has drawn."""
    shown = frozenset().union(*map(parts, own))
    lacking = {char: unseen for char in doubts if (unseen := parts(char) - shown)}
    worth: Counter[str] = Counter()
    for char, unseen in lacking.items():
        # In whole numbers, so that ties do not depend on the order of a sum.
        worth.update(dict.fromkeys(unseen, round(1000 * doubts[char])))

    def merit(char: str) -> tuple[int, bool, int]:
        """Of two that show as much, a letter teaches more than a mark, and ε is easier than έ."""
        return sum(map(worth.__getitem__, lacking[char])), char.isalpha(), -len(parts(char))

    suggestions: list[Suggestion] = []
    while lacking and len(suggestions) < _MOST_SUGGESTIONS:
        best = max(lacking, key=merit)
        gained = lacking[best]
        helps = sum(not gained.isdisjoint(unseen) for unseen in lacking.values())
        suggestions.append(Suggestion(best, helps))
        lacking = {char: rest for char, unseen in lacking.items() if (rest := unseen - gained)}
    return suggestions
