"""Which faces to ask about (section 3.1).

Most of a round lies nearest the threshold, where a label teaches most. The rest come from both
extremes, where a confident mistake would otherwise never be seen.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from glyphsmith_training.curation.pictures import Vectors

SHEET = 24
_EXTREME_SHARE = 1 / 8
# A family's weights score alike, and asking about them all teaches little more than one.
_MOST_OF_A_FAMILY = 2


def questions(margins: Vectors, families: Sequence[str], count: int = SHEET) -> list[int]:
    """Indices into the unlabelled faces, whose `margins` are their scores less the threshold."""
    extreme, ranked = round(count * _EXTREME_SHARE), np.argsort(margins, kind="stable")
    nearest = np.argsort(np.abs(margins), kind="stable")
    chosen: dict[int, None] = {}
    asked: Counter[str] = Counter()
    for order, total, most in (
        (nearest, count - 2 * extreme, _MOST_OF_A_FAMILY),
        (ranked, count - extreme, _MOST_OF_A_FAMILY),
        (ranked[::-1], count, _MOST_OF_A_FAMILY),
        (nearest, count, count),
    ):
        for index in order.tolist():
            if len(chosen) >= total:
                break
            if index not in chosen and asked[families[index]] < most:
                chosen[index] = None
                asked[families[index]] += 1
    return list(chosen)
