"""The model's whole interface: encode a style, then generate glyphs in it.

It has two implementations, one in this process and one behind gRPC.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

from glyphsmith.glyph import Failure, NewGlyph

Tune = int | Literal["auto", "off"]
# Called with (stage, done, total). An exception that it raises cancels the work.
Progress = Callable[[str, int, int], None]
StyleT = TypeVar("StyleT")


def no_progress(stage: str, done: int, total: int) -> None:
    """For callers who do not watch."""


@dataclass(frozen=True)
class StyleRequest:
    font: bytes
    face: int = 0
    # What will be asked for: it picks the scripts to learn and the length of `auto` tuning.
    # Empty means every script that the model draws, tuned as for a whole set.
    chars: str = ""
    # Languages such as "ja" or "zh-Hant" choose the forms of Han; without one the font decides.
    languages: tuple[str, ...] = ()
    tune: Tune = "auto"


@dataclass(frozen=True)
class SelfTest:
    """How well the model redraws some of the font's own glyphs that it was not shown."""

    script: str
    glyphs: int
    # Mean intersection over union with the designer's glyphs, from 0 to 1.
    overlap: float


class Engine(Protocol[StyleT]):
    @property
    def model_version(self) -> str:
        """Changes whenever the weights do."""

    def encode_style(self, request: StyleRequest, progress: Progress = no_progress) -> StyleT: ...

    def self_tests(self, style: StyleT) -> Sequence[SelfTest]:
        """One for each script that the style was learned from."""

    def generate(self, style: StyleT, chars: Sequence[str]) -> Iterator[NewGlyph | Failure]:
        """One result for each character, in order, and the same whatever it is asked with."""
