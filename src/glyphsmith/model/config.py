"""The network's sizes, apart from the network so that a bundle can be read without PyTorch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NetworkConfig:
    experts: int = 6
    # Channels of one expert at 8 px. It has half as many at 16 px.
    expert_width: int = 32
    stem_width: int = 32
    layout_width: int = 96
    restyler_width: int = 40
    style_width: int = 128


def compact() -> NetworkConfig:
    return NetworkConfig()


def tiny() -> NetworkConfig:
    """For tests."""
    return NetworkConfig(3, 8, 8, 16, 8, 16)
