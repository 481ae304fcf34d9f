"""The `paper` preset's classifiers and discriminator. Widths are given for its full size."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.parametrizations import spectral_norm

from glyphsmith.model.published import Residual


class Labels(NamedTuple):
    """Logits of shape (glyph, expert, class)."""

    fonts: Tensor
    components: Tensor


class FactorClassifier(nn.Module):
    """One trunk of two residual blocks of 512, and a linear head for fonts and for components."""

    def __init__(self, width: int, fonts: int, components: int) -> None:
        super().__init__()
        deep = 16 * width
        self.trunk = nn.Sequential(
            Residual(8 * width, deep, pool=True), Residual(deep, deep), nn.ReLU()
        )
        self.fonts, self.components = nn.Linear(deep, fonts), nn.Linear(deep, components)

    def forward(self, factors: Tensor) -> Labels:
        """`factors` has shape (glyph, expert, channel, row, column)."""
        pooled = self.trunk(factors.flatten(0, 1)).mean((2, 3)).unflatten(0, factors.shape[:2])
        return Labels(self.fonts(pooled), self.components(pooled))


class ProjectionDiscriminator(nn.Module):
    """Scores a glyph twice: as one of its font, and as its character."""

    def __init__(self, width: int, fonts: int, chars: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            [
                nn.Conv2d(1, width, 3, 2, 1),
                *(Residual(n * width, 2 * n * width, pool=True, norm=False) for n in (1, 2, 4)),
                *(Residual(n * width, 16 * width, norm=False) for n in (8, 16)),
            ]
        )
        self.fonts, self.chars = nn.Embedding(fonts, 16 * width), nn.Embedding(chars, 16 * width)
        for layer in list(self.modules()):
            if isinstance(layer, nn.Conv2d | nn.Embedding):
                spectral_norm(layer)

    def forward(self, glyphs: Tensor, fonts: Tensor, chars: Tensor) -> tuple[Tensor, list[Tensor]]:
        x, features = 2 * glyphs - 1, []
        for layer in self.layers:
            features.append(x := layer(x))
        pooled = x.relu().mean((2, 3))
        labels = torch.stack([self.fonts(fonts), self.chars(chars)], 1)
        return (pooled[:, None] * labels).sum(2), features
