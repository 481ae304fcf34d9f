"""Telling ink from paper under uneven light.

Closing a picture with a window wider than any stroke wipes out the writing and keeps the shadows,
even hard ones. What is left is the paper, and ink is how much darker than that a pixel is.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from glyphsmith.imaging.canvas import Images

# As shares of the paper's brightness.
_LEAST_CONTRAST, _DEEPEST_SHADOW = 0.08, 0.55
# A hairline that blur has faded to this share of the stems' darkness still counts as solid.
_FADED = 0.6
_SPECK_PIXELS = 4


def find_ink(grey: Images, window: float) -> Images | None:
    """The coverage of dark ink whose strokes are thinner than `window`. None if there is none."""
    smooth = ndimage.gaussian_filter(grey, 0.6)
    darkness = _darkness(smooth, window)
    if (level := _ink_level(darkness)) is None:
        return None
    thickness = 2 * _depth(darkness > level / 2).max()
    # A window that only just clears the strokes follows the light more closely.
    if 3 * thickness < window:
        darkness = _darkness(smooth, 3 * thickness)
        if (level := _ink_level(darkness)) is None:
            return None
    nearby = ndimage.maximum_filter(darkness, max(5, round(thickness / 2)) | 1)
    peak = ndimage.uniform_filter(np.clip(nearby, _FADED * level, level), 3)
    ink = np.clip(0.5 + 1.25 * (darkness / peak - 0.5), 0, 1)
    labels, count = pieces_of(ink)
    index = np.arange(count + 1)
    is_real = np.bincount(labels.ravel()) >= max(_SPECK_PIXELS, stroke_width(ink) ** 2 / 5)
    peaks = ndimage.maximum(darkness, labels, index)
    is_real &= peaks > level / 2
    sides = (labels[0], labels[-1], labels[:, 0], labels[:, -1])
    # Unless the crop is tight, what is faint and runs off the picture is the corner of a shadow.
    if not all(side.any() for side in sides):
        is_real &= (peaks > _DEEPEST_SHADOW) | ~np.isin(index, np.concatenate(sides))
    is_real[0] = False
    return only(ink, is_real[labels]) if is_real.any() else None


def pieces_of(ink: Images) -> tuple[NDArray[np.int32], int]:
    """Each pixel's connected piece, counted from 1, and how many there are."""
    labels, count = ndimage.label(ink > 0.5, np.ones((3, 3)))
    return labels, count


def only(ink: Images, kept: NDArray[np.bool_]) -> Images:
    """The ink under `kept`, with its soft edge."""
    edge = ndimage.maximum_filter(kept, 5) & (ink <= 0.5)
    return np.asarray(ink * (kept | edge), np.float32)


def stroke_width(ink: Images) -> float:
    """Twice the area over the length of the edge."""
    rise, run = np.gradient(np.pad(ink, 2))
    return float(2 * ink.sum() / max(np.hypot(rise, run).sum(), 1))


def _depth(mask: NDArray[np.bool_]) -> NDArray[np.int32]:
    return np.asarray(ndimage.distance_transform_cdt(np.pad(mask, 1)))


def _darkness(grey: Images, window: float) -> Images:
    paper = ndimage.grey_closing(ndimage.uniform_filter(grey, 3), max(round(window), 7) | 1)
    return np.asarray(1 - (grey + 0.02) / (paper + 0.02), np.float32)


def _ink_level(darkness: Images) -> float | None:
    """The darkness of solid ink. Takes the paper's grain out of `darkness` first."""
    bare = darkness[darkness <= (darkness.max() + darkness.min()) / 2]
    darkness -= (floor := np.median(bare))
    grain = 1.48 * np.median(np.abs(bare - floor))
    if darkness.max() < _LEAST_CONTRAST:
        return None
    level = float(np.quantile(darkness[darkness > darkness.max() / 3], 0.8))
    return level if level > max(_LEAST_CONTRAST, 5 * grain) else None
