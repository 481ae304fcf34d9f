"""What the line reader makes of some writing."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import torch

from glyphsmith.capture.alphabets import TWO_FORMED, Design, Floats, Kind
from glyphsmith.capture.learned import learned
from glyphsmith.capture.reader import SLANT_UNIT, STRETCH_UNIT, Reader
from glyphsmith.capture.strips import strip_of
from glyphsmith.imaging.canvas import Images

# Less slant than this is an error of levelling.
_UPRIGHT = 0.04


@dataclass(frozen=True, eq=False)
class Impression:
    design: Design
    is_writing: bool
    # How well the space can be expected to hold such a face, from 0 to 1.
    likeness: float
    # A unit vector.
    signature: Floats


@torch.no_grad()
def read_row(row: Images) -> Impression:
    """`row` is the ink of one level line."""
    outputs = _reader()(torch.tensor(strip_of(row))[None, None])
    code, stretch, slant, kind, forms, writing, likeness, signature = (
        part[0].double().numpy() for part in outputs
    )
    slant = float(slant[0]) * SLANT_UNIT
    design = Design(
        list(Kind)[kind.argmax()],
        code,
        float(np.exp(stretch[0] * STRETCH_UNIT)),
        slant if abs(slant) > _UPRIGHT else 0,
        "".join(char for char, logit in zip(TWO_FORMED, forms, strict=True) if logit > 0),
    )
    confidence = float(1 / (1 + np.exp(-likeness[0])))
    return Impression(
        design, bool(writing[0] > 0), confidence, signature / np.linalg.norm(signature)
    )


@cache
def _reader() -> Reader:
    reader = Reader()
    reader.load_state_dict({k: torch.tensor(learned()[f"reader.{k}"]) for k in reader.state_dict()})
    return reader.eval()
