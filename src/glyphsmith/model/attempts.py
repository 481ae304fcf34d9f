"""One try at drawing a glyph, and whether it may be believed."""

from functools import cache
from typing import NamedTuple

import numpy as np
from torch import Tensor

from glyphsmith.imaging.canvas import Images
from glyphsmith.imaging.registration import overlap
from glyphsmith.model.style import ScriptStyle
from glyphsmith.structure.check import Verdict, check_structure
from glyphsmith.structure.strays import widened

# As a share of a 16-pixel square.
_WORST_SMUDGE = 0.07
# How far a drawing with no grey but its edges overlaps its black-and-white self.
_SHARP = 0.9


class Attempt(NamedTuple):
    image: Images
    verdict: Verdict
    # How much of the font's style it keeps.
    faithfulness: float


def judged(drawn: Tensor, expected: Tensor, own: ScriptStyle, faithfulness: float) -> Attempt:
    images = drawn[:, 0].contiguous().numpy()
    (verdict,) = check_structure(images, expected[:, 0].contiguous().numpy(), own.tolerance)
    smudge = _smudge(drawn)
    if smudge > _WORST_SMUDGE:
        verdict = Verdict(False, 0, "it is smudged")
    sureness = min(1, float(overlap(drawn, drawn.round())) / _SHARP)
    return Attempt(images[0], verdict, faithfulness * sureness * (1 - smudge / _WORST_SMUDGE / 3))


def _smudge(drawn: Tensor) -> float:
    """The pen's worst doubt: grey that is no edge, which would be traced as a ragged blot."""
    image = drawn[0, 0].numpy()
    ink, paper = image > 0.7, image < 0.3
    edge = widened(ink) & widened(paper)
    windows = _windows(len(image))
    return float((windows @ (~(ink | paper | edge)).astype(np.float32) @ windows.T).max())


@cache
def _windows(size: int) -> Images:
    """Each row averages 16 pixels, and starts 4 after the last."""
    offsets = np.arange(size) - np.arange(0, size - 15, 4)[:, None]
    return (((offsets >= 0) & (offsets < 16)) / 16).astype(np.float32)


def is_crisp(ink: Tensor) -> bool:
    """Whether the references agree on every stroke, so that their ink can vouch for a drawing."""
    sure, possible = ((ink[:, 0] > level).float().numpy() for level in (0.65, 0.35))
    return check_structure(sure, possible)[0].passed
