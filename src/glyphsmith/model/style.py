"""All that was learned from a font: enough to draw in its style, later and somewhere else.

Stored, it is one zlib-compressed safetensors file whose `description` tensor holds JSON.
"""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
import safetensors.numpy
import torch
from numpy.typing import NDArray
from pydantic import BaseModel
from torch import Tensor

from glyphsmith.engine import SelfTest
from glyphsmith.errors import ModelError
from glyphsmith.imaging.canvas import Frame, Script
from glyphsmith.imaging.sources import Source
from glyphsmith.model.spacing import Spacing
from glyphsmith.outlines.rules import StrokeRules

Arrays = dict[str, NDArray[np.generic]]
# A little overlap is worth giving up for the designer's own curves.
_CURVES_WORTH = 0.04


class Usual(NamedTuple):
    """What the self-test found of one way of making glyphs."""

    likeness: float
    doubt: float

    def confidence(self, doubt: float) -> float:
        return float(min(self.likeness, 0.99) ** (doubt / self.doubt))


class ScriptStyle(BaseModel, frozen=True):
    source: Source
    frame: Frame
    spacing: Spacing
    rules: StrokeRules
    # How far the structure check lets a stroke stray, in pixels.
    tolerance: float
    # The script whose glyphs showed the style: this one, unless the font has not begun it.
    learned_from: Script
    references: int
    # The expected overlap with what the designer would draw.
    likeness: float
    # The doubt of a drawing that has that overlap.
    doubt: float = 1
    # The same two for syllables made wholly from parts, if the self-test made any.
    assembled: Usual | None = None

    @property
    def assembles(self) -> bool:
        """Whether whole syllables are better put together than drawn."""
        return not self.assembled or self.assembled.likeness > self.likeness - _CURVES_WORTH


class Description(BaseModel, frozen=True):
    format_version: Literal[1, 2] = 2
    model_version: str
    upem: int
    cell_width: int | None
    tuning_steps: int
    scripts: dict[Script, ScriptStyle]
    self_tests: tuple[SelfTest, ...] = ()


@dataclass(frozen=True, eq=False)
class Style:
    description: Description
    # `pen.*` if it was tuned, and `code.SCRIPT.*` and `memory.SCRIPT.*` for each script studied.
    # `parts.SCRIPT.*` for Hangul and Han, if the font has enough glyphs to assemble from.
    arrays: Arrays = field(repr=False)

    @property
    def model_version(self) -> str:
        return self.description.model_version

    @property
    def upem(self) -> int:
        return self.description.upem

    def group(self, prefix: str) -> dict[str, Tensor]:
        """The arrays named `prefix.NAME`, by NAME."""
        return {
            name.removeprefix(f"{prefix}."): torch.tensor(array)
            for name, array in self.arrays.items()
            if name.startswith(f"{prefix}.")
        }

    def to_bytes(self) -> bytes:
        text = np.frombuffer(self.description.model_dump_json().encode(), np.uint8)
        return zlib.compress(safetensors.numpy.save(self.arrays | {"description": text}), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Style":
        try:
            arrays = safetensors.numpy.load(zlib.decompress(data))
            description = Description.model_validate_json(arrays.pop("description").tobytes())
        except (zlib.error, safetensors.SafetensorError, KeyError, ValueError) as error:
            raise ModelError("the style is damaged or of a newer format") from error
        if description.format_version == 1:
            arrays = {re.sub(r"^(memory.*)edges$", r"\1features", k): v for k, v in arrays.items()}
        return cls(description.model_copy(update={"format_version": 2}), arrays)


def as_arrays(prefix: str, tensors: Mapping[str, Tensor]) -> Arrays:
    return {f"{prefix}.{name}": t.cpu().contiguous().numpy() for name, t in tensors.items()}
