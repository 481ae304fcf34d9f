"""The overlap of the same letters in two styles, on one baseline and centred on each other."""

from collections.abc import Iterable, Mapping
from statistics import median

import numpy as np

from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Images
from glyphsmith.imaging.rasteriser import rasterise
from glyphsmith.outlines.outline import Outline

SIDE = 64
_BASELINE = 17


def outlines_of(face: Face, chars: Iterable[str]) -> dict[str, Outline]:
    """Those of `chars` that have ink."""
    found = {char: face.outline(char) for char in chars if char in face.glyph_ids}
    return {char: outline for char, outline in found.items() if outline.bounds.height}


def plates(outlines: Mapping[str, Outline], gauge: str) -> dict[str, Images]:
    """Fonts fill their ems differently, so the letters of `gauge` set the scale."""
    zoom = 0.4 * SIDE / median(outlines[c].bounds.height for c in gauge if c in outlines)
    images = {}
    for char, outline in outlines.items():
        middle = zoom * (outline.bounds.left + outline.bounds.right) / 2
        images[char] = rasterise(outline, (zoom, 0, 0, zoom, SIDE / 2 - middle, _BASELINE), SIDE)
    return images


def mean_overlap(wanted: Mapping[str, Images], found: Mapping[str, Images]) -> float:
    """Intersection over union. A letter that `found` lacks counts as 0."""
    pairs = [(image, found[char]) for char, image in wanted.items() if char in found]
    shares = (np.minimum(*pair).sum() / max(np.maximum(*pair).sum(), 1) for pair in pairs)
    return float(sum(shares)) / len(wanted)
