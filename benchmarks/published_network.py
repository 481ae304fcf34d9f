"""The generator that the MX-Font paper published, at its full size, as the speed baseline.

Weights do not change how long it takes, so they are random.
"""

import torch
from torch import nn

EXPERTS = 6


def block(inputs, outputs, up=False, pool=False):
    return nn.Sequential(
        nn.InstanceNorm2d(inputs),
        nn.ReLU(),
        nn.Upsample(scale_factor=2) if up else nn.Identity(),
        nn.Conv2d(inputs, outputs, 3, padding=1),
        nn.AvgPool2d(2) if pool else nn.Identity(),
    )


class Residual(nn.Module):
    def __init__(self, inputs, outputs, pool=False):
        super().__init__()
        self.body = nn.Sequential(block(inputs, outputs), block(outputs, outputs, pool=pool))
        self.shortcut = nn.Sequential(
            nn.Conv2d(inputs, outputs, 1) if inputs != outputs else nn.Identity(),
            nn.AvgPool2d(2) if pool else nn.Identity(),
        )

    def forward(self, x):
        return self.body(x) + self.shortcut(x)


def bottleneck(width):
    return nn.Sequential(nn.Linear(width, width // 16), nn.ReLU(), nn.Linear(width // 16, width))


class GlobalContext(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.where, self.what = nn.Conv2d(width, 1, 1), bottleneck(width)

    def forward(self, x):
        context = (x.flatten(2) * self.where(x).flatten(2).softmax(2)).sum(2)
        return x + self.what(context)[:, :, None, None]


class CBAM(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.channels, self.places = bottleneck(width), nn.Conv2d(2, 1, 7, padding=3)

    def forward(self, x):
        gate = self.channels(x.mean((2, 3))) + self.channels(x.amax((2, 3)))
        x = x * gate.sigmoid()[:, :, None, None]
        return x * self.places(torch.stack([x.mean(1), x.amax(1)], 1)).sigmoid()


class Expert(nn.Module):
    def __init__(self):
        super().__init__()
        self.skip = nn.Sequential(Residual(128, 128), CBAM(128), Residual(128, 128))
        self.last = nn.Sequential(Residual(128, 256, pool=True), CBAM(256), Residual(256, 256))
        self.factor = nn.ModuleList(nn.Conv2d(width, 2 * width, 1) for width in (128, 256))
        self.join = nn.ModuleList(nn.Conv2d(2 * width, width, 1) for width in (128, 256))

    def forward(self, x):
        """(style, content) at each of two levels."""
        levels = (skip := self.skip(x), self.last(skip))
        return [
            factor(level).chunk(2, 1) for factor, level in zip(self.factor, levels, strict=True)
        ]


class PublishedNetwork(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv2d(1, 32, 3, padding=1),
            block(32, 64, pool=True),
            GlobalContext(64),
            block(64, 128, pool=True),
            CBAM(128),
        )
        self.experts = nn.ModuleList(Expert() for _ in range(EXPERTS))
        self.deep = nn.Sequential(
            nn.Conv2d(256 * EXPERTS, 256, 1),
            *(Residual(256, 256) for _ in range(3)),
            block(256, 128, up=True),
        )
        self.skip = nn.Conv2d(128 * EXPERTS, 128, 1)
        self.out = nn.Sequential(
            block(256, 64, up=True), block(64, 32, up=True), block(32, 1), nn.Tanh()
        )

    def encode_style(self, references):
        x = self.stem(references)
        return [[style.mean(0, keepdim=True) for style, _ in expert(x)] for expert in self.experts]

    def forward(self, sources, style):
        x, levels = self.stem(sources), ([], [])
        for expert, own in zip(self.experts, style, strict=True):
            for i, (_, content) in enumerate(expert(x)):
                levels[i].append(expert.join[i](torch.cat([own[i].expand_as(content), content], 1)))
        skip, last = (torch.cat(level, 1) for level in levels)
        return self.out(torch.cat([self.deep(last), self.skip(skip)], 1))
