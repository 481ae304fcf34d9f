"""Kernel ridge regression from a source glyph to a map over the canvas, one region at a time.

In each of nine regions, two characters are alike if their keys agree there, so 海 learns its left
side from 河 and its right from 梅. Hangul also counts shared jamo. The solution is closed-form, and
so is what each reference would get if it were left out.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import torch
from torch import Tensor

from glyphsmith.model.jamo import jamo_likeness
from glyphsmith.model.keys import Keys
from glyphsmith.model.threads import Threads

_RIDGE, _BANDWIDTH, _JAMO_WEIGHT = 0.15, 0.5, 0.2
_GRID = 16
# How far likeness looks around a region's centre, in 16ths: at its strokes, and at their setting.
_REACHES = (2.0, 4.0)
# Regions are half the canvas wide, and start at these quarters.
_REGIONS = tuple(product(range(3), range(3)))


class _Kernel:
    """Likeness to the references within one region."""

    def __init__(self, features: Tensor, region: tuple[int, int]) -> None:
        cells = (torch.arange(features.shape[-1]) + 0.5) * _GRID / features.shape[-1]
        row, column = ((quarter + 1) * _GRID / 4 for quarter in region)
        distance = ((cells[:, None] - row) ** 2 + (cells - column) ** 2).flatten()
        self._views = []
        for reach in _REACHES:
            weight = torch.exp(-distance / (4 * reach**2))
            near = weight > 0.15
            points = (features.flatten(2)[:, :, near] * weight[near]).flatten(1)
            spread = (2 * _BANDWIDTH * points.var(0, correction=0).sum()).clamp_min(1).sqrt()
            points = points / spread
            self._views.append((near, weight[near] / spread, points, points.square().sum(1)))

    def __call__(self, features: Tensor, likeness: Tensor) -> Tensor:
        for near, weight, known, lengths in self._views:
            points = (features.flatten(2)[:, :, near] * weight).flatten(1)
            closeness = torch.addmm(-lengths, points, known.T, alpha=2)
            likeness = closeness.sub_(points.square().sum(1, keepdim=True)).exp_().add_(likeness)
        return likeness


class Solution(NamedTuple):
    mean: Tensor
    # For each region, every reference's contribution.
    weights: list[Tensor]


class Regression:
    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._kernels = [_Kernel(keys.features, region) for region in _REGIONS]

    def likeness(self, keys: Keys) -> Iterator[Tensor]:
        """For each region, how like each reference these characters are."""
        shared = _JAMO_WEIGHT * jamo_likeness(keys.jamo, self._keys.jamo)
        return (kernel(keys.features, shared) for kernel in self._kernels)

    def invert(self, threads: Threads) -> list[Tensor]:
        """The costly step, which every `solve` shares."""
        shared = _JAMO_WEIGHT * jamo_likeness(self._keys.jamo, self._keys.jamo)

        def inverse(kernel: _Kernel) -> Tensor:
            gram = kernel(self._keys.features, shared)
            gram.diagonal().add_(_RIDGE)
            return torch.cholesky_inverse(torch.linalg.cholesky(gram))

        return list(threads.map(inverse, self._kernels))


def solve(inverses: Sequence[Tensor], maps: Tensor, threads: Threads) -> Solution:
    mean = threads.submit(maps.mean, 0).result()

    def weights(inverse: Tensor, region: tuple[int, int]) -> Tensor:
        return inverse @ (_crop(maps, region) - _crop(mean, region)).flatten(1)

    return Solution(mean, list(threads.map(weights, inverses, _REGIONS)))


def predict(solution: Solution, likeness: Sequence[Tensor]) -> Tensor:
    parts = (like @ weights for like, weights in zip(likeness, solution.weights, strict=True))
    return solution.mean + _blend(parts, len(likeness[0]), solution.mean.shape)


def predict_left_out(solution: Solution, inverses: Sequence[Tensor], maps: Tensor) -> Tensor:
    """What each reference's map would be predicted as, had it not been among the references."""
    misses = (
        w / inv.diagonal()[:, None] for w, inv in zip(solution.weights, inverses, strict=True)
    )
    # Its own share of the mean is left out too, which matters when references are few.
    own_share = (maps - solution.mean) / max(1, len(maps) - 1)
    return maps - _blend(misses, len(maps), solution.mean.shape) - own_share


def _crop(maps: Tensor, region: tuple[int, int]) -> Tensor:
    quarter = maps.shape[-1] // 4
    top, left = region[0] * quarter, region[1] * quarter
    return maps[..., top : top + 2 * quarter, left : left + 2 * quarter]


def _blend(parts: Iterator[Tensor], count: int, shape: torch.Size) -> Tensor:
    """Joins the regions, each fading into the next."""
    quarter = shape[-1] // 4
    rise, flat = (torch.arange(quarter) + 0.5) / quarter, torch.ones(quarter)
    fades = [torch.cat(pair) for pair in ((flat, 1 - rise), (rise, 1 - rise), (rise, flat))]
    whole = torch.zeros(count, *shape)
    for part, region in zip(parts, _REGIONS, strict=True):
        place = _crop(whole, region)
        place.addcmul_(part.view(place.shape), torch.outer(fades[region[0]], fades[region[1]]))
    return whole
