"""What capture learned from real faces: the reader's weights, the alphabets, and the exemplars."""

from functools import cache
from pathlib import Path
from typing import Any

import safetensors.numpy
from numpy.typing import NDArray

FORMAT = {"format_version": "1"}


@cache
def learned() -> dict[str, NDArray[Any]]:
    return safetensors.numpy.load_file(Path(__file__).with_name("reader.safetensors"))
