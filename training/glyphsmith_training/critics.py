"""The networks that only training needs: the factor classifiers and the discriminator."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import spectral_norm


class Classifier(nn.Module):
    """Reads one expert's pooled factor. All the experts share it."""

    def __init__(self, factor_width: int, classes: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(factor_width, 4 * factor_width),
            nn.ReLU(),
            nn.Linear(4 * factor_width, classes),
        )

    def forward(self, factors: Tensor) -> Tensor:
        logits: Tensor = self.layers(factors)
        return logits


def frozen(classifier: nn.Module, factors: Tensor) -> Any:
    """For the entropy terms: the factor must hide its secret, not the classifier look away."""
    fixed = {name: parameter.detach() for name, parameter in classifier.named_parameters()}
    return torch.func.functional_call(classifier, fixed, factors)


class Discriminator(nn.Module):
    """Scores patches of a glyph, with a projection head for its font.

    The character is given as the warped source beside the glyph, in place of the paper's character
    head, so it also holds for characters that were never labelled.
    """

    def __init__(self, width: int, fonts: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            spectral_norm(layer)
            for layer in (
                nn.Conv2d(2, width, 8, 4, 2),
                nn.Conv2d(width, 2 * width, 3, 2, 1),
                nn.Conv2d(2 * width, 2 * width, 3, 1, 1),
            )
        )
        self.realism = spectral_norm(nn.Conv2d(2 * width, 1, 1))
        self.fonts = nn.Embedding(fonts, 2 * width, _weight=torch.zeros(fonts, 2 * width))

    def forward(self, glyphs: Tensor, warped: Tensor, fonts: Tensor) -> tuple[Tensor, list[Tensor]]:
        x, features = torch.cat([glyphs, warped], 1) * 2 - 1, []
        for layer in self.layers:
            features.append(x := functional.leaky_relu(layer(x), 0.2))
        projection = (x * self.fonts(fonts)[:, :, None, None]).sum(1, keepdim=True)
        return self.realism(x) + projection, features
