"""The two classifiers that score glyphs: one names the face, and one the character.

As in the paper, they learn from the test faces alone and share nothing with the model.
"""

from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

from glyphsmith.imaging.canvas import Images
from glyphsmith.imaging.registration import FLOW_SIZE, warp
from glyphsmith.model.optimiser import Optimiser
from glyphsmith_training.evaluation import pictures
from glyphsmith_training.evaluation.suite import Suite

_BATCH, _RATE = 32, 0.006
# Inputs, outputs, kernel and stride.
_LAYERS = ((1, 32, 8, 4), (32, 64, 3, 2), (64, 64, 3, 1), (64, 96, 3, 2), (96, 96, 3, 2))
_FEATURES = 96


class Reading(NamedTuple):
    logits: Tensor
    features: Tensor
    maps: list[Tensor]


class Judge(nn.Module):
    def __init__(self, classes: int, places: int) -> None:
        """The last maps are pooled to `places` a side: style is the same everywhere in a glyph."""
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(inputs, outputs, kernel, stride, (kernel - stride + 1) // 2, bias=False),
                nn.BatchNorm2d(outputs),
                nn.ReLU(),
            )
            for inputs, outputs, kernel, stride in _LAYERS
        )
        self.features = nn.Sequential(
            nn.AdaptiveAvgPool2d(places),
            nn.Flatten(),
            nn.Linear(_LAYERS[-1][1] * places**2, _FEATURES),
            nn.BatchNorm1d(_FEATURES),
        )
        self.head = nn.Linear(_FEATURES, classes)

    def forward(self, images: Tensor) -> Reading:
        maps = [images]
        for layer in self.layers:
            maps.append(layer(maps[-1]))
        features = self.features(maps[-1])
        return Reading(self.head(features), features, maps[1:])

    def learn(self, examples: list[tuple[Images, list[int]]], steps: int) -> None:
        images = torch.from_numpy(np.concatenate([images for images, _ in examples]))[:, None]
        labels = torch.tensor([label for _, labels in examples for label in labels])
        optimiser = Optimiser(list(self.parameters()), 0.1)
        for layer in self.modules():
            if isinstance(layer, nn.BatchNorm1d | nn.BatchNorm2d):
                # However short the training, the running statistics must forget their start.
                layer.momentum = min(1, max(0.1, 10 / steps))
        for step in range(steps):
            rows = torch.randint(len(labels), (_BATCH,))
            logits = self(_jostled(images[rows])).logits
            loss = functional.cross_entropy(logits, labels[rows], label_smoothing=0.1)
            rate = _RATE * min((step + 1) / 10, 1 - step / steps)
            optimiser.step(torch.autograd.grad(loss, optimiser.parameters), rate)


class Judges(nn.Module):
    def __init__(self, suite: Suite) -> None:
        super().__init__()
        self.suite = suite
        self.style, self.content = Judge(len(suite.specimens), 1), Judge(len(suite.chars), 4)

    @classmethod
    def trained(cls, suite: Suite, steps: int) -> "Judges":
        torch.manual_seed(0)
        judges, styles, contents = cls(suite), [], []
        for number, specimen in enumerate(suite.specimens):
            images = pictures.of_font(specimen.font, specimen.practice + specimen.others)
            styles.append((images, [number] * len(images)))
            labels = [suite.chars.index(char) for char in specimen.practice]
            contents.append((images[: len(labels)], labels))
        judges.style.learn(styles, steps)
        judges.content.learn(contents, steps // 2)
        return judges

    @classmethod
    def from_bytes(cls, suite: Suite, data: bytes) -> "Judges":
        (judges := cls(suite)).load_state_dict(safetensors.torch.load(data))
        return judges.eval().requires_grad_(False)

    def to_bytes(self) -> bytes:
        return safetensors.torch.save(self.state_dict())


def _jostled(images: Tensor) -> Tensor:
    """A little shift, stretch and bend, so that a face is not known by its place on the pixels."""
    corners = 2.0 * torch.randn(len(images), 2, 1, 1) + 1.5 * torch.randn(len(images), 2, 3, 3)
    return warp(
        images, functional.interpolate(corners, FLOW_SIZE, mode="bilinear", align_corners=True)
    )
