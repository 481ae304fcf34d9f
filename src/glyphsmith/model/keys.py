"""What recall compares characters by.

Hangul has its jamo, and the source's edges are enough beside them. Han has no such table, and there
the layout head's own view of a character tells better which others a designer will treat alike.
A lens reduces that view to the few channels in which the font's characters differ most.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from glyphsmith.imaging.registration import blur
from glyphsmith.model.jamo import jamo_traits

NO_LENS = torch.zeros(0, 0)
_LENS_CHANNELS, _LENS_SAMPLE = 12, 256
# Halfway would make the weakest channel count as much as the strongest.
_WHITENING = 0.3


class Keys(NamedTuple):
    """In whole numbers, which compress well."""

    features: Tensor
    jamo: Tensor

    @classmethod
    def of(cls, chars: Sequence[str], sources: Tensor, context: Tensor, lens: Tensor) -> "Keys":
        return cls(_through(lens, context) if len(lens) else _edges(sources), jamo_traits(chars))


def grind_lens(context: Tensor) -> Tensor:
    view = _view(context[:_LENS_SAMPLE])
    changes = (view - view.mean(0)).transpose(0, 1).flatten(1)
    strengths, directions = torch.linalg.eigh(changes @ changes.T)
    lens = (directions / strengths.clamp_min(1e-6) ** _WHITENING).T[-_LENS_CHANNELS:]
    scaled: Tensor = lens * 127 / (lens @ view.flatten(2)).abs().max().clamp_min(1e-6)
    return scaled


def _view(context: Tensor) -> Tensor:
    return functional.avg_pool2d(context.float(), 2).cpu()


def _through(lens: Tensor, context: Tensor) -> Tensor:
    seen = functional.conv2d(_view(context), lens[:, :, None, None])
    return seen.round().clamp(-127, 127).char()


def _edges(sources: Tensor) -> Tensor:
    soft = functional.avg_pool2d(blur(sources, 1.0), 2)
    across = functional.pad(soft.diff(dim=3), (0, 1))
    down = functional.pad(soft.diff(dim=2), (0, 0, 0, 1))
    edges = functional.avg_pool2d(blur(torch.cat([across, down], 1).abs(), 2.0), 4)
    return (edges * 500).round().clamp(max=255).byte()
