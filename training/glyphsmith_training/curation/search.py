"""A search of fonts' names and descriptions, which stands in for the thesis's image search.

Like that one, it misses most of what it should find and returns some that it should not.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

# Words that makers use for the same thing.
_SYNONYMS = [
    words.split()
    for words in (
        "sans grotesk grotesque gothic dotum",
        "serif roman antiqua mincho myeongjo batang garamond baskerville caslon",
        "italic oblique slanted",
        "monospace monospaced mono code coding typewriter courier",
        "black heavy",
        "thin hairline",
        "condensed cond narrow compressed",
        "wide expanded extended",
        "script cursive calligraphic chancery",
        "handwriting handwritten hand script cursive brush pen comic",
        "blackletter fraktur textura schwabacher",
        "rounded round",
    )
]


class Search:
    def __init__(self, texts: Sequence[str]) -> None:
        self._holders: dict[str, set[int]] = defaultdict(set)
        for index, text in enumerate(texts):
            for word in _words(text):
                self._holders[word].add(index)

    def __call__(self, tag: str) -> list[int]:
        """The texts that hold every word of the tag, or a synonym of it."""
        found = [
            set[int]().union(*(self._holders.get(other, ()) for other in _synonyms(word)))
            for word in _words(tag)
        ]
        return sorted(set.intersection(*found)) if found else []


def _synonyms(word: str) -> list[str]:
    """Only a group's first word calls up the rest: Garamond is a serif, but not the reverse."""
    return next((group for group in _SYNONYMS if word == group[0]), [word])


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text).casefold()
    return re.findall(r"[^\W\d_]+", re.sub(r"sans\W*serif", "sans", spaced))
