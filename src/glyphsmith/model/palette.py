"""A style, kept apart for each kind of place in a glyph.

One pooled vector cannot say "level strokes rise, but only hooks are sharp". So each cell of a
source glyph is sorted softly into learned kinds, by its position and its strokes. A palette holds,
for each kind, what the references did there, and a new glyph looks its own cells up in it. This is
attention over the references in its linear form: a palette has one size for any number of them.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from glyphsmith.imaging.canvas import SIZE
from glyphsmith.imaging.registration import warp
from glyphsmith.model.config import NetworkConfig
from glyphsmith.model.reconstruction import Lesson

_CELLS = SIZE // 8
# One head starts out sorting by position, and the other by strokes.
_HEADS = 2
# A kind that the references barely show, in cells of ink, says little.
_DOUBT = 0.1
_TYPICAL_FLOW = 3.0


class Palette(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        factors, stem = config.experts * config.expert_width, config.stem_width
        kinds = config.palette_side**2
        self.by_strokes = nn.Conv2d(factors // 2, _HEADS * kinds, 1)
        self.by_setting = nn.Conv2d(factors, _HEADS * kinds, 1)
        near = _nearness(config.palette_side)
        self.by_position = nn.Parameter(torch.cat([near, torch.zeros_like(near)])[None])
        self.compare = nn.Sequential(
            nn.Conv2d(2, stem, 8, 4, 2), nn.ReLU(), nn.Conv2d(stem, 2 * stem, 3, 2, 1), nn.ReLU()
        )
        # Each head also carries the flow as it is.
        self.describe = nn.Conv2d(2 * stem + 8, config.palette_width - 2 * _HEADS, 1)

    def kinds(self, fine: Tensor, coarse: Tensor) -> Tensor:
        """From content factors to each cell's share in each kind: (glyph, head, kind, cell)."""
        setting = functional.interpolate(self.by_setting(coarse), _CELLS, mode="bilinear")
        return _by_head(self.by_strokes(fine) + setting + self.by_position).softmax(2)

    def mix(self, kinds: Tensor, lesson: Lesson) -> Tensor:
        """Each reference's palette, unnormalised so that references can be averaged."""
        placed = warp(lesson.sources, lesson.flow)
        change = self.compare(torch.cat([placed, 3 * (lesson.targets - placed)], 1))
        flow = functional.avg_pool2d(lesson.flow, 2)
        slopes = functional.pixel_unshuffle(lesson.flow, 2) - flow.repeat_interleave(4, 1)
        described = _by_head(self.describe(torch.cat([change, 2 * slopes], 1)))
        plain = _by_head(
            torch.cat([flow / _TYPICAL_FLOW, torch.ones_like(flow[:, :1])] * _HEADS, 1)
        )

        ink = (4 * functional.avg_pool2d(placed, SIZE // _CELLS)).clamp(max=1)
        moved = warp(_as_maps(kinds), flow) * (ink * lesson.trust.view(-1, 1, 1, 1))
        return _by_head(moved) @ torch.cat([described, plain], 2).mT

    def look_up(self, kinds: Tensor, mixed: Tensor) -> Tensor:
        found = mixed.mT @ kinds
        return _as_maps(found[:, :, :-1] / (found[:, :, -1:] + _DOUBT))


def _by_head(maps: Tensor) -> Tensor:
    return maps.reshape(len(maps), _HEADS, -1, _CELLS**2)


def _as_maps(heads: Tensor) -> Tensor:
    return heads.reshape(len(heads), -1, _CELLS, _CELLS)


def _nearness(side: int) -> Tensor:
    """Log-odds that put each of side × side kinds around one point of a grid."""
    centres = (torch.arange(side) + 0.5) * (_CELLS - 2) / side + 1
    along = -(((torch.arange(_CELLS) + 0.5 - centres[:, None]) * side / _CELLS) ** 2).clamp(max=6)
    return (along[:, None, :, None] + along[None, :, None, :]).flatten(0, 1)
