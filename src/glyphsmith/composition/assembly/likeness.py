"""Whether a shape is the letter that it is meant to be, judged against the stand-in's letter."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from glyphsmith.composition import carving, ink
from glyphsmith.composition.letters import Letters
from glyphsmith.composition.stand_in import stand_in_letter
from glyphsmith.outlines.outline import Outline

# Each shape fills a square of this many cells, and ink may be this many cells out of place.
SIZE, SLACK = 40, 2
ALIKE = 0.9


def _picture(shape: Outline) -> NDArray[np.bool_]:
    """Hairlines that fall between the cells' centres still count."""
    fine = ink.raster(shape, *ink.grid(shape, size=3 * SIZE))
    return np.asarray(fine.reshape(SIZE, 3, SIZE, 3).any((1, 3)))


def _covered(picture: NDArray[np.bool_], by: NDArray[np.bool_]) -> float:
    near = np.pad(by, SLACK)
    for axis in (0, 1):
        near = np.asarray(sliding_window_view(near, 2 * SLACK + 1, axis).any(-1))
    return float((picture & near).sum() / max(1, picture.sum()))


def likeness(a: Outline, b: Outline) -> float:
    """The share of ink that lies near ink of the other, for the one that has less."""
    first, second = _picture(a), _picture(b)
    return min(_covered(first, second), _covered(second, first))


def resembles(letters: Letters, shape: Outline, char: str) -> bool:
    return likeness(shape, stand_in_letter(letters, char)) >= ALIKE


def is_sound(letters: Letters, shape: Outline, char: str) -> bool:
    """It resembles the letter, and has as many separate strokes and as many counters."""
    reference = carving.merged(stand_in_letter(letters, char))
    counts = [(len(ink.pieces(one)), len(one.contours)) for one in (shape, reference)]
    return counts[0] == counts[1] and likeness(shape, reference) >= ALIKE
