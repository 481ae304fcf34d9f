"""The usual ways to draw each letter, such as a y made like a u, for checking a line's text."""

import numpy as np
from fontTools.misc.transform import Transform
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2

from glyphsmith.capture.alphabets import CHARS
from glyphsmith.capture.cutouts import Cutout
from glyphsmith.capture.likeness import describe
from glyphsmith.capture.typesetting import set_line
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Images

_WAYS, _EM = 12, 56


def descriptions(face: Face, slant: float) -> Images:
    upright = Transform(_EM, 0, -slant * _EM, _EM, 0, 0)
    return np.stack([describe(Cutout(set_line(face, char, upright)).cropped()) for char in CHARS])


def exemplars(faces: Images) -> dict[str, NDArray[np.float16]]:
    """`faces` is a stack of `descriptions`."""
    found = {}
    for char, own in zip(CHARS, faces.swapaxes(0, 1), strict=True):
        centres, members = kmeans2(own, _WAYS, minit="++", rng=0)
        # A way that only one or two faces have may be a wrong glyph.
        centres = centres[np.bincount(members, minlength=_WAYS) > 2]
        centres /= np.linalg.norm(centres, axis=1, keepdims=True)
        found[f"exemplars.{char}"] = centres.astype(np.float16)
    return found
