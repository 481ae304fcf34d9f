"""Judging drawings against the source character, which has been warped to about their layout."""

from typing import NamedTuple

import numpy as np

from glyphsmith.imaging.canvas import Images
from glyphsmith.outlines.edges import visible_ink
from glyphsmith.structure.strays import densest, stroke_width, widened

# The length in pixels of stray stroke that a sound glyph may have.
TOLERANCE = 4.0
# Past this, whole strokes would go unnoticed.
LOOSEST_TOLERANCE = 8.0
# A drawing with less than this share of the source's ink is blank.
FAINTEST = 0.04


class Verdict(NamedTuple):
    passed: bool
    # From 0 to 1, and one half at the tolerance. Higher is sounder.
    score: float
    # Empty if it passed.
    reason: str


class _Faults(NamedTuple):
    """Lengths of stray stroke, in pixels."""

    missing: float
    extra: float
    filled: float


def check_structure(drawn: Images, expected: Images, tolerance: float = TOLERANCE) -> list[Verdict]:
    """One verdict for each pair in two stacks of images, which depends on that pair alone."""
    return [_verdict(_faults(*pair), tolerance) for pair in zip(drawn, expected, strict=True)]


def calibrate(references: Images, expected: Images) -> float:
    """A tolerance for a font whose own glyphs stray far from the source, as a brush hand's do."""
    pairs = zip(references, expected, strict=True)
    worst = [max(faults) for pair in pairs if (faults := _faults(*pair))]
    if not worst:
        return TOLERANCE
    return float(np.clip(1.5 * np.quantile(worst, 0.85), TOLERANCE, LOOSEST_TOLERANCE))


def _faults(drawn: Images, expected: Images) -> _Faults | None:
    """None for a blank drawing."""
    ink, wanted = visible_ink(drawn), visible_ink(expected)
    if np.count_nonzero(ink) <= FAINTEST * np.count_nonzero(wanted):
        return None
    drawn_width, wanted_width = stroke_width(ink), stroke_width(wanted)
    # Hairlines are judged as a little wider than they are, or each serif would count as a stroke.
    width = max(2.5, min(drawn_width, wanted_width))
    return _Faults(
        missing=densest(wanted & ~widened(ink)) / max(width, wanted_width),
        extra=densest(ink & ~widened(wanted)) / width,
        filled=densest(~wanted & ~widened(~ink)) / width,
    )


def _verdict(faults: _Faults | None, tolerance: float) -> Verdict:
    if faults is None:
        return Verdict(False, 0.0, "blank")
    worst = max(faults)
    score = 1 / (1 + (worst / tolerance) ** 2)
    if worst <= tolerance:
        return Verdict(True, score, "")
    if min(faults.missing, faults.extra) > tolerance:
        return Verdict(False, score, "a part has the wrong shape")
    if worst == faults.missing:
        return Verdict(False, score, "a stroke is missing")
    if faults.filled > faults.extra:
        return Verdict(False, score, "strokes have run together")
    return Verdict(False, score, "has an extra stroke")
