"""Faults that need no learning: small capitals, and glyphs that are in the wrong slot.

A wrong glyph spoils only itself, so it is named and left out while the rest of its face is kept.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from glyphsmith.imaging.canvas import Images
from glyphsmith_training.curation.pictures import Pictures, likeness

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
    boxed = [i for i, image in enumerate(own) if _frame_share(image) > 0.97]
    # In a square or pixel design, many letters are boxes by right.
    if len(boxed) > 3 + len(own) / 50:
        boxed = []
    wrong = [i for i in boxed if _frame_share(plain[i]) < 0.5 and not _is_stem(plain[i])]
    wrong += [i for i, image in enumerate(own) if np.array_equal(image, undefined)]
    return {chars[i]: "a placeholder" for i in wrong}


def _frame_share(image: Images) -> float:
    """How much of its box's outermost edge is inked, on the barest side."""
    ink = _cropped(image)
    if not ink.size:
        return 0
    sides = ink[:2].any(0), ink[-2:].any(0), ink[:, :2].any(1), ink[:, -2:].any(1)
    return float(min(side.mean() for side in sides))


def _is_stem(image: Images) -> bool:
    height, width = _cropped(image).shape
    return width < height / 2


def _cropped(image: Images) -> NDArray[np.bool_]:
    ink = image > 0.4
    rows, columns = np.flatnonzero(ink.any(1)), np.flatnonzero(ink.any(0))
    return ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] if len(rows) else ink[:0, :0]
