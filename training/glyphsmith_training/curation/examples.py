"""Batches for the classifier of usability.

Unusable faces are few and each is wrong in its own way. So beside the real ones, faults are planted
in usable faces: probes become other letters or symbols, or lie on their side.
"""

from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from glyphsmith.imaging.canvas import Script
from glyphsmith.imaging.sources import Source
from glyphsmith_training.curation.pictures import Pictures, pictures_of
from glyphsmith_training.curation.specimens import PROBES, SHOWN

Verdicts = NDArray[np.bool_]
_USABLE, _UNUSABLE, _PLANTED = 14, 6, 12
# The deviation of each entry of an affine map.
_DISTORTION = (0.07, 0.12, 0.04), (0.03, 0.05, 0.04)
_STRANGERS = (
    "●○◎■□◆◇▲△▼▽★☆♠♣♥♦☎☞♀♂♪✓✂❖◐◑▣▦⊕⊖⊗⊙⊥⊿∀∃∇∈∩∪∞≈≡≦≫⊂⊃√∠±×÷←→↔↕↗⇒⇔*+=<>#%&@§¶«»©®£¥"
    "ΓΔΘΛΞΠΣΦΨΩβγζθλμξπφχψωБДЖЗЛФЦЧШЩЮЯ"
    "àãäåāíîïłήΐύABCDFGKMNPQVWXYZbchkpqrsuvwxyz034568あかさなアカサ가나다山木水"
)


def probes_of(pictures: Pictures) -> Tensor:
    """Shaped (faces, probes, own and plain, side, side)."""
    return torch.from_numpy(np.stack([pictures[:, :PROBES], pictures[:, -PROBES:]], 2)) / 255


class Examples:
    def __init__(self, pictures: Pictures, usable: Verdicts, seed: int) -> None:
        self._usable, self._unusable = pictures[usable], pictures[~usable]
        self._random = np.random.default_rng(seed)

    def batch(self) -> tuple[Tensor, Tensor]:
        """Probes, and 1 for each face that is usable."""
        good, bad = self._some(self._usable, _USABLE), self._some(self._unusable, _UNUSABLE)
        planted = self._plant(self._some(self._usable, _PLANTED))
        probes = probes_of(np.concatenate([good, bad, planted]))
        probes[:, :, 0] = self._distort(probes[:, :, 0])
        return probes, (torch.arange(len(probes)) < len(good)).float()

    def _some(self, pictures: Pictures, count: int) -> Pictures:
        if not len(pictures):
            return pictures
        return pictures[self._random.integers(len(pictures), size=count)]

    def _plant(self, faces: Pictures) -> Pictures:
        random, shape, strangers = self._random, (len(faces), PROBES), _strangers()
        # The ninth is i, which is too like l and 1 to be called wrong.
        others = random.choice(np.delete(np.arange(PROBES, SHOWN), 4), shape)
        own = faces[np.arange(len(faces))[:, None], others]
        foreign = strangers[random.integers(len(strangers), size=shape)]
        wrong = np.where(random.random((*shape, 1, 1)) < 0.4, own, foreign)
        wrong = np.where(random.random((*shape, 1, 1)) < 0.2, wrong.swapaxes(2, 3), wrong)
        replaced = random.random(shape).argsort(1) < random.choice([1, 2, 4], (len(faces), 1))
        faces[:, :PROBES][replaced] = wrong[replaced]
        return faces

    def _distort(self, glyphs: Tensor) -> Tensor:
        """Slants, stretches and shifts each face a little, and changes how dark it is."""
        noise = self._random.normal(0, _DISTORTION, (len(glyphs), 2, 3))
        maps = torch.from_numpy(noise + np.eye(2, 3)).float()
        grid = functional.affine_grid(maps, list(glyphs.shape), align_corners=False)
        gain = torch.from_numpy(self._random.lognormal(0, 0.3, (len(glyphs), 1, 1, 1))).float()
        return (functional.grid_sample(glyphs, grid, align_corners=False) * gain).clamp(max=1)


@cache
def _strangers() -> Pictures:
    sources = Source(Script.UPPER), Source(Script.UPPER, serif=True, italic=True, weight=800)
    return pictures_of(np.stack([s.render(c) for s in sources for c in _STRANGERS if s.draws(c)]))
