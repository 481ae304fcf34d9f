"""The line reader: a small network that takes a style straight from a strip of writing.

As in the thesis's Font Capture (section 3.1), nothing is cut into letters or recognised. The
network looks at every part of the strip, averages what it sees, and names a point in the space of
alphabets. It shares nothing with the drawing model, so it works with any bundle.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from glyphsmith.capture.alphabets import CODE_SIZE, TWO_FORMED, Kind
from glyphsmith.capture.strips import HEIGHT

SIGNATURE_SIZE = 48
_FEATURES = 160
# Outputs are about 1 in size. These are typical spreads of a log stretch and a slant.
STRETCH_UNIT, SLANT_UNIT = 0.15, 0.1


class Outputs(NamedTuple):
    code: Tensor
    stretch: Tensor
    slant: Tensor
    # These four are logits.
    kind: Tensor
    second_forms: Tensor
    is_writing: Tensor
    likeness: Tensor
    # Alike for two strips of one face, whatever they say.
    signature: Tensor


_SIZES = (CODE_SIZE, 1, 1, len(Kind), len(TWO_FORMED), 1, 1, SIGNATURE_SIZE)


class Reader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.parts = nn.Sequential(
            *_layer(1, 20, 5, 2, 2),
            *_layer(20, 40, 3, 2, 1),
            *_layer(40, 72, 3, 2, 1),
            *_layer(72, 128, (HEIGHT // 8, 3), (1, 2), 0),
            *_layer(128, _FEATURES, (1, 2), 1, 0),
        )
        self.whole = nn.Sequential(
            nn.Linear(_FEATURES, _FEATURES), nn.ReLU(), nn.Linear(_FEATURES, sum(_SIZES))
        )
        # PyTorch's own stubs leave this overload out.
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, strips: Tensor) -> Outputs:
        """`strips` is (N, 1, HEIGHT, any width)."""
        return Outputs(*self.whole(self.parts(strips).mean((2, 3))).split(_SIZES, 1))


def _layer(
    inputs: int, outputs: int, size: int | tuple[int, int], stride: int | tuple[int, int], pad: int
) -> list[nn.Module]:
    convolution = nn.Conv2d(inputs, outputs, size, stride, pad)
    nn.init.kaiming_normal_(convolution.weight)
    return [convolution, nn.ReLU(inplace=True)]
