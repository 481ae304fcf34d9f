"""MX-Font's compact preset.

As in the paper, k localized experts encode a glyph, and a linear map splits each expert's feature
into a style factor and a content factor. The generator has two parts, because a single decoder
fades every stroke whose position it is unsure of:

- the layout head says where the source's strokes go, as a flow;
- the restyler sees the strokes already in place, and only gives them the font's weight and ends.

Nothing here normalises across a batch, so a glyph never depends on its neighbours.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from glyphsmith.imaging.canvas import SIZE
from glyphsmith.imaging.registration import warp
from glyphsmith.model.config import NetworkConfig
from glyphsmith.model.palette import Palette
from glyphsmith.model.precision import quickest
from glyphsmith.model.reconstruction import Lesson
from glyphsmith.model.weights import Network

_COARSE = SIZE // 16
# Outputs start near zero; these put a typical flow, and a changed pixel, within easy reach.
_FLOW_GAIN, _INK_GAIN, _SOURCE_LOGIT = 4.0, 4.0, 8.0


class Levels(NamedTuple):
    """Maps at two sizes: here 16 px and 8 px. Channels are grouped by expert."""

    fine: Tensor
    coarse: Tensor


class Factors(NamedTuple):
    features: Tensor
    style: Levels
    content: Levels


class StyleCode(NamedTuple):
    """One row for each glyph. The code of several references is the mean of their rows."""

    layout: Tensor
    strokes: Tensor
    palette: Tensor = torch.zeros(1, 0)


class Experts(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        k, stem = config.experts, config.stem_width
        coarse = k * config.expert_width
        fine = coarse // 2
        self.stem = nn.Sequential(
            nn.Conv2d(1, stem, 8, 4, 2), nn.ReLU(), nn.Conv2d(stem, 2 * stem, 3, 2, 1), nn.ReLU()
        )
        self.fine = nn.Sequential(nn.Conv2d(2 * stem, fine, 3, 1, 1), nn.GroupNorm(k, fine))
        self.down = nn.Sequential(nn.ReLU(), nn.Conv2d(fine, coarse, 3, 2, 1, groups=k))
        self.coarse = nn.Sequential(nn.ReLU(), nn.Conv2d(coarse, coarse, 3, 1, 1, groups=k))
        self.norm = nn.GroupNorm(k, coarse)
        self.style = nn.ModuleList(nn.Conv2d(n, n, 1, groups=k) for n in (fine, coarse))
        self.content = nn.ModuleList(nn.Conv2d(n, n, 1, groups=k) for n in (fine, coarse))

    def forward(self, images: Tensor) -> Factors:
        fine = self.fine(self.stem(images))
        coarse = self.down(fine)
        coarse = self.norm(coarse + self.coarse(coarse))
        fine, active = functional.relu(fine), functional.relu(coarse)
        return Factors(
            coarse,
            Levels(self.style[0](fine), self.style[1](active)),
            Levels(self.content[0](fine), self.content[1](active)),
        )


class StyledBlock(nn.Module):
    """A residual block whose hidden channels are scaled and shifted by the style (FiLM)."""

    def __init__(self, width: int, style_width: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(width, width, 3, 1, 1)
        self.film = zeroed(nn.Conv2d(style_width, 2 * width, 1))
        self.second = zeroed(nn.Conv2d(width, width, 3, 1, 1))

    def forward(self, x: Tensor, style: Tensor) -> Tensor:
        scale, shift = self.film(style).chunk(2, 1)
        hidden = torch.addcmul(shift, self.first(x), 1 + scale).relu_()
        out: Tensor = x + self.second(hidden)
        return out


class LayoutHead(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        factors, width = config.experts * config.expert_width, config.layout_width
        self.join = nn.Conv2d(2 * factors + config.palette_width, width, 1)
        self.position = nn.Parameter(torch.zeros(1, width, _COARSE, _COARSE))
        self.coarse = nn.ModuleList(StyledBlock(width, config.style_width) for _ in range(2))
        self.up = nn.Sequential(nn.Conv2d(width, 2 * width, 1), nn.PixelShuffle(2))
        self.skip = nn.Conv2d(factors // 2 + config.palette_width, width // 2, 1)
        self.fine = StyledBlock(width // 2, config.style_width)
        self.out = nn.Sequential(zeroed(nn.Conv2d(width // 2, 8, 3, 1, 1)), nn.PixelShuffle(2))

    def forward(self, content: Levels, layout: Tensor, style: Tensor) -> tuple[Tensor, Tensor]:
        layout = layout.expand(len(content.coarse), -1, -1, -1)
        x = self.join(torch.cat([content.coarse, layout], 1)) + self.position
        for block in self.coarse:
            x = block(x, style)
        x = self.fine(self.up(x) + self.skip(content.fine), style)
        return self.out(x) * _FLOW_GAIN, x


class Restyler(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        width, deep = config.restyler_width, config.restyler_width * 8 // 5
        self.stem = nn.Sequential(
            nn.Conv2d(1, width, 8, 4, 2), nn.ReLU(), nn.Conv2d(width, width, 3, 1, 1)
        )
        self.down = nn.Sequential(nn.ReLU(), nn.Conv2d(width, deep, 3, 2, 1))
        self.context = nn.Conv2d(config.layout_width // 2 + config.palette_width, deep, 1)
        self.deep = nn.ModuleList(StyledBlock(deep, config.style_width) for _ in range(2))
        self.up = nn.Sequential(nn.Conv2d(deep, 4 * width, 1), nn.PixelShuffle(2))
        self.fine = StyledBlock(width, config.style_width)
        self.out = nn.Sequential(zeroed(nn.Conv2d(width, 16, 3, 1, 1)), nn.PixelShuffle(4))

    def forward(
        self, warped: Tensor, context: Tensor, style: Tensor, extra: Tensor | float = 0
    ) -> Tensor:
        near = self.stem(warped) + extra
        x = self.down(near) + self.context(context)
        for block in self.deep:
            x = block(x, style)
        change: Tensor = self.out(self.fine(near + self.up(x), style))
        return (warped - 0.5) * _SOURCE_LOGIT + change * _INK_GAIN


class Layout(NamedTuple):
    flow: Tensor
    # What the restyler is told of the character, and of the font.
    context: Tensor
    style: Tensor

    @classmethod
    def joined(cls, layouts: Sequence["Layout"]) -> "Layout":
        """Of glyphs in one style."""
        flows, contexts, styles = zip(*layouts, strict=True)
        return cls(torch.cat(flows), torch.cat(contexts), styles[0])

    def rows(self, rows: slice) -> "Layout":
        return Layout(self.flow[rows], self.context[rows], self.style)


class MXFont(Network):
    config: NetworkConfig

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        self.experts = Experts(config)
        self.mapping = nn.Sequential(
            nn.Conv2d(3 * config.experts * config.expert_width, config.style_width, 1),
            nn.ReLU(),
            nn.Conv2d(config.style_width, config.style_width, 1),
        )
        self.layout = LayoutHead(config)
        self.restyler = Restyler(config)
        self.palette = Palette(config) if config.palette_width else None
        # PyTorch's own stubs leave this overload out.
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def style_code(self, lesson: Lesson, own: Factors, plain: Factors) -> StyleCode:
        """How each reference (`own`) differs from its source (`plain`)."""
        mine = _pool_over_ink(own.style, lesson.targets)
        theirs = _pool_over_ink(plain.style, lesson.sources)
        return StyleCode(
            own.style.coarse - plain.style.coarse,
            torch.cat([mine - theirs, mine], 1),
            self.palette.mix(self.palette.kinds(*plain.content), lesson)
            if self.palette
            else mine.new_zeros(len(mine), 0),
        )

    @torch.no_grad()
    def lay_out_sources(self, sources: Tensor, code: StyleCode) -> Layout:
        """For drawing, which uses the flow on the processor."""
        with quickest(self.device):
            flow, context, style = self.lay_out(self.experts(sources.to(self.device)).content, code)
        return Layout(flow.float().cpu(), context.float(), style.float())

    def lay_out(self, content: Levels, code: StyleCode) -> Layout:
        style = self.mapping(code.strokes)
        if self.palette is None:
            flow, context = self.layout(content, code.layout, style)
            return Layout(flow, context, style)
        found = self.palette.look_up(self.palette.kinds(*content), code.palette)
        content = Levels(
            torch.cat([content.fine, found], 1),
            torch.cat([content.coarse, functional.avg_pool2d(found, 2)], 1),
        )
        flow, context = self.layout(content, code.layout, style)
        return Layout(flow, torch.cat([context, warp(found, flow.detach())], 1), style)


def _pool_over_ink(maps: Levels, images: Tensor) -> Tensor:
    """Blank paper says nothing of style, and a Latin letter is mostly blank paper."""
    pooled = []
    for level in maps:
        ink = functional.avg_pool2d(images, SIZE // level.shape[-1]).clamp(max=0.3) + 1e-4
        pooled.append((level * ink).sum((2, 3), keepdim=True) / ink.sum((2, 3), keepdim=True))
    return torch.cat(pooled, 1)


def zeroed(layer: nn.Module) -> nn.Module:
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer
