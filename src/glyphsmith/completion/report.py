"""What became of each requested character. `kept`, `made` and `failed` add up to the request."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from glyphsmith.engine import SelfTest
from glyphsmith.glyph import Failure, Method, NewGlyph


class Kept(BaseModel, frozen=True):
    char: str


class Made(BaseModel, frozen=True):
    char: str
    method: Method
    confidence: float


class Failed(BaseModel, frozen=True):
    char: str
    reason: str


class Report(BaseModel, frozen=True):
    format_version: Literal[1] = 1
    family: str
    model_version: str
    # The charsets that were chosen because no characters were named.
    filled_out: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    self_tests: tuple[SelfTest, ...] = ()
    kept: tuple[Kept, ...]
    made: tuple[Made, ...]
    failed: tuple[Failed, ...]

    @property
    def likeness(self) -> str:
        """The self-tests in a sentence; empty if the model drew nothing."""
        parts = [f"{t.overlap:.0%} on {t.glyphs} {t.script} glyphs" for t in self.self_tests]
        return f"Self-test, overlap with the font's own: {', '.join(parts)}" if parts else ""

    @property
    def summary(self) -> str:
        methods = Counter(entry.method for entry in self.made)
        how = ", ".join(f"{methods[method]:,} {method}" for method in Method if methods[method])
        made = f"{len(self.made):,}" + (f" ({how})" if how else "")
        return f"kept {len(self.kept):,}, made {made}, failed {len(self.failed):,}"


def outcomes(
    requested: Sequence[str], results: Sequence[NewGlyph | Failure]
) -> tuple[tuple[Kept, ...], tuple[Made, ...], tuple[Failed, ...]]:
    """In a collection a character has a result for each face, and the worst one counts."""
    ranked = sorted(results, key=lambda r: -r.confidence if isinstance(r, NewGlyph) else 1)
    worst = {result.char: result for result in ranked}
    kept, made, failed = [], [], []
    for char in dict.fromkeys(requested):
        match worst.get(char):
            case NewGlyph(method=method, confidence=confidence):
                made.append(Made(char=char, method=method, confidence=round(confidence, 3)))
            case Failure(reason=reason):
                failed.append(Failed(char=char, reason=reason))
            case None:
                kept.append(Kept(char=char))
    return tuple(kept), tuple(made), tuple(failed)
