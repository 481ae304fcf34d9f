"""Ink in one image that has no counterpart in another.

Style moves an edge by a pixel or two, and adds serifs that hug their stroke. A missing or extra
stroke leaves ink that is further than that from any of the other image's, all in one place. So the
measure is the most stray ink that one small window holds, divided by the stroke width: the length
in pixels of the stroke that it amounts to, whatever the weight.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]

# In pixels: the window's standard deviation, and the steps in which it moves.
WINDOW, STRIDE = 6.0, 4


def widened(mask: Mask) -> Mask:
    """Everything within about two pixels of the mask."""
    across = mask.copy()
    across[:, 1:] |= mask[:, :-1]
    across[:, :-1] |= mask[:, 1:]
    square = across.copy()
    square[1:] |= across[:-1]
    square[:-1] |= across[1:]
    octagon = square.copy()
    octagon[:, 1:] |= square[:, :-1]
    octagon[:, :-1] |= square[:, 1:]
    octagon[1:] |= square[:-1]
    octagon[:-1] |= square[1:]
    return octagon


def stroke_width(ink: Mask) -> float:
    """Twice the area over the perimeter, which steps from pixel to pixel overstate."""
    edge = np.count_nonzero(ink[1:] != ink[:-1]) + np.count_nonzero(ink[:, 1:] != ink[:, :-1])
    return 2.3 * int(np.count_nonzero(ink)) / max(int(edge), 1)


def densest(stray: Mask) -> float:
    """The most stray pixels under one Gaussian window."""
    window = _window(len(stray))
    return float((window @ stray.astype(np.float32) @ window.T).max())


@cache
def _window(size: int) -> NDArray[np.float32]:
    distance = (np.arange(STRIDE / 2, size, STRIDE)[:, None] - np.arange(size)) / WINDOW
    return np.where(np.abs(distance) < 3, np.exp(-(distance**2) / 2), 0).astype(np.float32)
