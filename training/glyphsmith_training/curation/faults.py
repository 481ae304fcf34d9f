"""Faults that need no learning: small capitals, and glyphs that are in the wrong slot.

A wrong glyph spoils only itself, so it is named and left out while the rest of its face is kept.
"""

from collections.abc import Sequence

import numpy as np

from glyphsmith.imaging.canvas import Images
from glyphsmith_training.curation.pictures import Pictures, Vectors, likeness

# Lower-case letters that look nothing like their capitals.
_TELLING = "abdeghnqrt"
_CAPITAL_LIKENESS = 0.75
# Each of two swapped glyphs is this much more like the other's character than its own.
_SWAP_MARGIN, _SWAP_LIKENESS = 0.08, 0.75


def only_case(chars: Sequence[str], own: Pictures, plain: Sequence[Pictures]) -> str:
    """Which of "upper" and "lower" both cases are drawn as, if they are drawn alike.

    `plain` holds the characters in one or more styles.
    """
    lower, upper = ([chars.index(c) for c in case] for case in (_TELLING, _TELLING.upper()))
    if np.median(likeness(own[lower], own[upper]).diagonal()) < _CAPITAL_LIKENESS:
        return ""
    # In a very heavy face every letter is like every other, so the plain faces must agree.
    for name, drawn, other in (("upper", lower, upper), ("lower", upper, lower)):
        as_itself, as_other = (
            np.max([likeness(own[drawn], style[case]).diagonal() for style in plain], 0)
            for case in (drawn, other)
        )
        if np.median(as_other - as_itself) > 0:
            return name
    return ""


def swapped(chars: Sequence[str], own: Pictures, plain: Sequence[Pictures]) -> dict[str, str]:
    """Why each swapped character is wrong."""
    alike = np.max([likeness(own, style) for style in plain], 0)
    drawn_as = (alike > alike.diagonal()[:, None] + _SWAP_MARGIN) & (alike > _SWAP_LIKENESS)
    drawn_as &= alike > alike.max(1, keepdims=True) - _SWAP_MARGIN
    pairs = np.argwhere(drawn_as & drawn_as.T)
    return {chars[i]: f"swapped with {chars[j]!r}" for i, j in pairs}


def placeholders(
    chars: Sequence[str], own: Images, plain: Images, undefined: Images
) -> dict[str, str]:
    """Characters drawn as the font's `undefined` glyph, or as a box that they should not be."""
    boxed = np.flatnonzero(_sides(own)[0][0] > 0.97)
    # In a square or pixel design, many letters are boxes by right.
    if len(boxed) > 3 + len(own) / 50:
        boxed = boxed[:0]
    # So is a bare stem, or a character such as ロ that three straight sides enclose.
    sides, aspects = _sides(plain[boxed])
    wrong = boxed[(sides[1] < 0.7) & (aspects > 0.5)]
    copies = np.flatnonzero((own == undefined).all((1, 2)))
    return {chars[i]: "a placeholder" for i in (*wrong, *copies)}


def _sides(images: Images) -> tuple[Vectors, Vectors]:
    """How much of each side of each glyph's box is inked, barest first; and width over height."""
    ink, each = images > 0.4, np.arange(len(images))
    sizes, lengths = [], []
    for lines in (ink, ink.swapaxes(1, 2)):
        inked, end = lines.max(2), lines.shape[1] - 1
        first, last = inked.argmax(1), end - inked[:, ::-1].argmax(1)
        sizes.append(last - first + 1)
        for a, b in ((first, np.minimum(first + 1, end)), (last, np.maximum(last - 1, 0))):
            lengths.append((lines[each, a] | lines[each, b]).sum(1))
    height, width = sizes
    return np.sort(np.divide(lengths, [width, width, height, height]), 0), width / height
