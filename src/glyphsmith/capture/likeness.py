"""How much a patch of ink looks like a character, whatever its style.

A shape is described by which way its edges face in each part of its box, and is compared with the
character as the source faces draw it: sans, serif and italic, light and bold. A Latin letter is
also compared with the usual ways in which real faces draw it.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np
from PIL import Image
from scipy import ndimage

from glyphsmith.capture.cutouts import Cutout, source_of
from glyphsmith.capture.learned import learned
from glyphsmith.imaging.canvas import Images

_SIDE, _MARGIN, _CELLS, _DIRECTIONS = 32, 4, 5, 8
_CENTRES = _MARGIN + (np.arange(_CELLS) + 0.5) * _SIDE / _CELLS - 0.5
_POOLING = np.exp(-(((np.arange(_SIDE + 2 * _MARGIN) - _CENTRES[:, None]) / 5) ** 2))
# Other characters that Noto draws as many hands write these.
_WRITTEN_AS = {"b": "ϐ", "d": "ꝺ", "l": "ℓɭ", "r": "ʀꝛ", "z": "ʒ", "E": "Ɛ", "N": "Ŋ", "W": "Ɯ"}


def describe(cutout: Cutout) -> Images:
    """A unit vector."""
    height, width = cutout.ink.shape
    # Narrow shapes stay somewhat narrow, or every stem would fill the box.
    across, down = (max(2, round(_SIDE * (n / max(height, width)) ** 0.5)) for n in (width, height))
    image = np.zeros((_SIDE + 2 * _MARGIN,) * 2, np.float32)
    top, left = (len(image) - down) // 2, (len(image) - across) // 2
    resized = Image.fromarray(cutout.ink).resize((across, down), Image.Resampling.BILINEAR)
    image[top : top + down, left : left + across] = np.asarray(resized)
    rise, run = np.gradient(ndimage.gaussian_filter(image, 0.8))
    facing = np.arctan2(rise, run) * _DIRECTIONS / (2 * np.pi)
    turns = (facing - np.arange(_DIRECTIONS)[:, None, None] + 1) % _DIRECTIONS - 1
    edges = np.maximum(1 - np.abs(turns), 0) * np.hypot(rise, run)
    features = np.sqrt(_POOLING @ edges @ _POOLING.T).ravel()
    return np.asarray(features / np.linalg.norm(features), np.float32)


def unlikeness(description: Images, char: str) -> float:
    """0 for the very shape of a source face, and about 0.3 for another letter."""
    return float(1 - (_exemplars(char) @ description).max())


@lru_cache(maxsize=4096)
def _exemplars(char: str) -> Images:
    plain = source_of(char)
    italics = (False, True) if char.islower() else (False,)
    sources = (
        replace(plain, serif=serif, italic=italic, weight=weight)
        for serif, italic, weight in product((False, True), italics, (300, 700))
    )
    forms = char + _WRITTEN_AS.get(char, "")
    images = (source.render(form) for source in sources for form in forms if source.draws(form))
    own = [describe(Cutout(image).cropped()) for image in images if image.any()]
    return np.stack([*own, *learned().get(f"exemplars.{char}", ())])
