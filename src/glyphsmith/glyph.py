"""What a drawing stage hands on for each character: a new glyph, or the reason there is none."""

from dataclasses import dataclass
from enum import StrEnum

from glyphsmith.outlines.outline import Outline


class Method(StrEnum):
    """How a glyph was made, most faithful first."""

    ALIAS = "alias"
    COMPOSE = "compose"
    ASSEMBLE = "assemble"
    GENERATE = "generate"


@dataclass(frozen=True)
class NewGlyph:
    char: str
    # Always the whole shape, in the font's units at its default location.
    outline: Outline
    advance: int
    method: Method
    confidence: float
    # The character, old or new, that this one kerns like and takes its anchors from.
    base: str | None = None


@dataclass(frozen=True)
class Failure:
    char: str
    reason: str
