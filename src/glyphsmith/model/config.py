"""The network's sizes, apart from the network so that a bundle can be read without PyTorch."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class NetworkConfig:
    experts: int = 6
    # Channels of one expert at 8 px. It has half as many at 16 px.
    expert_width: int = 32
    stem_width: int = 32
    layout_width: int = 96
    restyler_width: int = 40
    style_width: int = 128
    # A palette has side × side kinds. A bundle that names no width has no palette.
    palette_side: int = 0
    palette_width: int = 0


@dataclass(frozen=True)
class PublishedConfig:
    design: Literal["published"] = "published"
    experts: int = 6
    # Channels of the first convolution. Every other width is a multiple of it.
    width: int = 32


def compact() -> NetworkConfig:
    return NetworkConfig(palette_side=6, palette_width=48)


def tiny() -> NetworkConfig:
    """For tests."""
    return NetworkConfig(3, 8, 8, 16, 8, 16, 2, 8)
