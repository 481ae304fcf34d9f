"""The `paper` preset: MX-Font's generator as it was published, with 22.8 million parameters.

One decoder draws the whole glyph. All that lies between the factors and the decoder is linear, so
the decoder's input is a style term plus a content term, and a style is stored as its term alone.
"""

import torch
from torch import Tensor, nn

from glyphsmith.model.config import PublishedConfig
from glyphsmith.model.network import Factors, Levels
from glyphsmith.model.weights import Network

_PUBLISHED = PublishedConfig()


def _block(
    inputs: int, outputs: int, *, up: bool = False, pool: bool = False, norm: bool = True
) -> nn.Module:
    return nn.Sequential(
        nn.InstanceNorm2d(inputs) if norm else nn.Identity(),
        nn.ReLU(),
        nn.Upsample(scale_factor=2) if up else nn.Identity(),
        nn.Conv2d(inputs, outputs, 3, padding=1),
        nn.AvgPool2d(2) if pool else nn.Identity(),
    )


class Residual(nn.Module):
    def __init__(self, inputs: int, outputs: int, *, pool: bool = False, norm: bool = True) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _block(inputs, outputs, norm=norm), _block(outputs, outputs, pool=pool, norm=norm)
        )
        self.shortcut = nn.Sequential(
            nn.Conv2d(inputs, outputs, 1) if inputs != outputs else nn.Identity(),
            nn.AvgPool2d(2) if pool else nn.Identity(),
        )

    def forward(self, x: Tensor) -> Tensor:
        out: Tensor = self.body(x) + self.shortcut(x)
        return out


def _bottleneck(width: int) -> nn.Module:
    narrow = max(4, width // 16)
    return nn.Sequential(nn.Linear(width, narrow), nn.ReLU(), nn.Linear(narrow, width))


class GlobalContext(nn.Module):
    """Attention that adds one summary of the image to every place (Cao et al., 2019)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.where, self.what = nn.Conv2d(width, 1, 1), _bottleneck(width)

    def forward(self, x: Tensor) -> Tensor:
        context = (x.flatten(2) * self.where(x).flatten(2).softmax(2)).sum(2)
        out: Tensor = x + self.what(context)[:, :, None, None]
        return out


class CBAM(nn.Module):
    """A gate on channels, then one on places (Woo et al., 2018)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.channels, self.places = _bottleneck(width), nn.Conv2d(2, 1, 7, padding=3)

    def forward(self, x: Tensor) -> Tensor:
        gate = self.channels(x.mean((2, 3))) + self.channels(x.amax((2, 3)))
        x = x * gate.sigmoid()[:, :, None, None]
        out: Tensor = x * self.places(torch.stack([x.mean(1), x.amax(1)], 1)).sigmoid()
        return out


class Experts(nn.Module):
    def __init__(self, config: PublishedConfig) -> None:
        super().__init__()
        w, fine, coarse = config.width, 4 * config.width, 8 * config.width
        self.stem = nn.Sequential(
            nn.Conv2d(1, w, 3, padding=1),
            _block(w, 2 * w, pool=True),
            GlobalContext(2 * w),
            _block(2 * w, fine, pool=True),
            CBAM(fine),
        )
        self.fine = nn.ModuleList(
            nn.Sequential(Residual(fine, fine), CBAM(fine), Residual(fine, fine))
            for _ in range(config.experts)
        )
        self.coarse = nn.ModuleList(
            nn.Sequential(Residual(fine, coarse, pool=True), CBAM(coarse), Residual(coarse, coarse))
            for _ in range(config.experts)
        )
        self.style, self.content = _PerExpert(config), _PerExpert(config)

    def forward(self, images: Tensor) -> Factors:
        """Maps at 32 px and 16 px."""
        x = self.stem(2 * images - 1)
        fine = [expert(x) for expert in self.fine]
        coarse = [expert(maps) for expert, maps in zip(self.coarse, fine, strict=True)]
        features = Levels(torch.cat(fine, 1), torch.cat(coarse, 1))
        return Factors(features.coarse, self.style(features), self.content(features))


class _PerExpert(nn.Module):
    """A 1x1 convolution for each expert and level."""

    def __init__(self, config: PublishedConfig) -> None:
        super().__init__()
        k = config.experts
        self.fine, self.coarse = (
            nn.Conv2d(width, width, 1, groups=k)
            for width in (4 * k * config.width, 8 * k * config.width)
        )

    def forward(self, maps: Levels) -> Levels:
        return Levels(self.fine(maps.fine), self.coarse(maps.coarse))


class PublishedNetwork(Network):
    config: PublishedConfig

    def __init__(self, config: PublishedConfig = _PUBLISHED) -> None:
        super().__init__()
        self.config = config
        k, w = config.experts, config.width
        self.experts = Experts(config)
        # The two halves of the convolution that joins the factors.
        self.join_style, self.join_content = _PerExpert(config), _PerExpert(config)
        self.gather_fine = nn.Conv2d(4 * k * w, 4 * w, 1, bias=False)
        self.gather_coarse = nn.Conv2d(8 * k * w, 8 * w, 1, bias=False)
        self.deep = nn.Sequential(
            *(Residual(8 * w, 8 * w) for _ in range(3)), _block(8 * w, 4 * w, up=True)
        )
        self.out = nn.Sequential(
            _block(8 * w, 2 * w, up=True), _block(2 * w, w, up=True), _block(w, 1), nn.Tanh()
        )

    def style_term(self, style: Levels) -> Levels:
        return self._gather(self.join_style(style))

    def decode(self, style_term: Levels, content: Levels) -> Tensor:
        """Ink coverage from 0 to 1."""
        fine, coarse = map(torch.add, style_term, self._gather(self.join_content(content)))
        drawn: Tensor = self.out(torch.cat([self.deep(coarse), fine], 1))
        return (drawn + 1) / 2

    def encode_style(self, references: Tensor) -> Levels:
        style = self.experts(references).style
        return self.style_term(Levels(*(level.mean(0, keepdim=True) for level in style)))

    def forward(self, sources: Tensor, style_term: Levels) -> Tensor:
        return self.decode(style_term, self.experts(sources).content)

    def _gather(self, maps: Levels) -> Levels:
        return Levels(self.gather_fine(maps.fine), self.gather_coarse(maps.coarse))
