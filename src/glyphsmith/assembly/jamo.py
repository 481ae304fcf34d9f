"""Which strokes of a Hangul syllable belong to its initial, its vowel and its final.

The vowel is found first, because it is always the same few straight strokes: stems on the right
with ticks on them, and a bar with posts on it. Of the rest, the initial lies above and the final
below.
"""

import numpy as np
from numpy.typing import NDArray

INITIAL, VOWEL, FINAL = range(3)
# For each vowel: stems, ticks, bars and posts. Posts that hang from the bar count as negative.
_VOWEL_STROKES = {
    "ᅡ": (1, 1, 0, 0), "ᅢ": (2, 1, 0, 0), "ᅣ": (1, 2, 0, 0), "ᅤ": (2, 2, 0, 0),
    "ᅥ": (1, 1, 0, 0), "ᅦ": (2, 1, 0, 0), "ᅧ": (1, 2, 0, 0), "ᅨ": (2, 2, 0, 0),
    "ᅩ": (0, 0, 1, 1), "ᅪ": (1, 1, 1, 1), "ᅫ": (2, 1, 1, 1), "ᅬ": (1, 0, 1, 1),
    "ᅭ": (0, 0, 1, 2), "ᅮ": (0, 0, 1, -1), "ᅯ": (1, 1, 1, -1), "ᅰ": (2, 1, 1, -1),
    "ᅱ": (1, 0, 1, -1), "ᅲ": (0, 0, 1, -2), "ᅳ": (0, 0, 1, 0), "ᅴ": (1, 0, 1, 0),
    "ᅵ": (1, 0, 0, 0),
}  # fmt: skip


def vowel_layout(vowel: str) -> str:
    """Where the vowel stands: to the right of the initial, under it, or both."""
    stems, _, bars, _ = _VOWEL_STROKES[vowel]
    return "both" if stems and bars else "right" if stems else "under"


def jamo_of_strokes(jamo: str, boxes: NDArray[np.float64]) -> NDArray[np.int64]:
    """`boxes` has a row of left, bottom, right and top for each hairline stroke, in pixels."""
    stem_count, tick_count, bar_count, post_count = _VOWEL_STROKES[jamo[1]]
    left, bottom, right, top = boxes.T
    width, height, middle = right - left, top - bottom, (top + bottom) / 2
    slots = np.full(len(boxes), INITIAL)

    def take(count: int, misfit: NDArray[np.float64]) -> NDArray[np.int64]:
        chosen = np.argsort(np.where(slots == VOWEL, np.inf, misfit), kind="stable")[:count]
        slots[chosen] = VOWEL
        return chosen

    floor = -np.inf
    if stem_count:
        stems = take(stem_count, 4 * width - right - top - height)
        floor = bottom[stems].min() + 4
        # A tick ends inside a stem.
        ends = np.abs(boxes[:, ::2, None] - (left + right)[stems] / 2).min((1, 2))
        take(tick_count, ends + np.abs(height - 3) + 99 * (middle < floor))
    if bar_count:
        [bar] = take(
            1, left + height - width / 8 + (middle / 4 if stem_count else 0) + 99 * (top < floor)
        )
        foot = bottom if post_count > 0 else top
        inside = np.maximum(0, np.maximum(bottom[bar] - foot, foot - top[bar]))
        take(abs(post_count), inside + width + 99 * (left > right[bar]))
        floor = middle[bar]
    if len(jamo) > FINAL:
        # The dot of a final ㅎ or ㅊ can rise beside the stem.
        dot = (width < 6) & (height < 18) & (bar_count == 0)
        slots[(slots == INITIAL) & (middle < floor + np.where(dot, 3, -3))] = FINAL
    return slots
