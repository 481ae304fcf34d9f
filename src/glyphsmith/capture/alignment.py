"""Sharing a row's fragments out among the characters of its text.

Every character takes the next run of fragments, and dynamic programming finds the runs that look
most like their characters in shape, size and height. The best alignment may still be a bad one:
`proofreading` decides that.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from glyphsmith.capture.cutouts import source_of, usual_box
from glyphsmith.capture.fragments import Fragments
from glyphsmith.capture.likeness import describe, unlikeness
from glyphsmith.imaging.canvas import Images
from glyphsmith.outlines.outline import Bounds

# Costs are on the scale of `unlikeness`, and lengths are in ems.
_CUT_COST, _SPECK_COST, _SPACE_COST = 0.02, 0.07, 0.08
_WIDEST, _WORD_GAP, _HEIGHT_SLACK = 1.5, 0.16, 0.09


class Run(NamedTuple):
    char: str
    first: int
    end: int


class Matcher:
    """What it costs to call a run of fragments a character."""

    def __init__(self, fragments: Fragments, text: str) -> None:
        self.fragments = fragments
        boxes = [usual_box(char) for char in text.replace(" ", "")]
        top, bottom = max(box.top for box in boxes), min(box.bottom for box in boxes)
        self.em = len(fragments.ink) / (top - bottom)
        self._baseline = -bottom * self.em
        usual_width = sum(box.width + 0.1 for box in boxes) + 0.25 * text.count(" ") - 0.1
        self._stretch = min(max(fragments.ink.shape[1] / self.em / usual_width, 0.6), 1.2)
        self._seen = cache(self._see)

    def cost(self, char: str, first: int, end: int) -> float:
        description, box = self._seen(first, end)
        usual = usual_box(char)
        rises = (box.top - usual.top, box.bottom - usual.bottom)
        widening = math.log((box.width / self._stretch + 0.15) / (usual.width + 0.15))
        return (
            unlikeness(description, char)
            + 0.5 * sum(max(0, abs(rise) - _HEIGHT_SLACK) for rise in rises)
            + 0.2 * max(0, abs(widening) - 0.25)
        )

    def unlikeness(self, one: Run, other: Run) -> float:
        """Of two runs' ink, whatever they are called."""
        (shape, box), (other_shape, other_box) = self._seen(*one[1:]), self._seen(*other[1:])
        return float(1 - shape @ other_shape) + 0.2 * abs(box.height - other_box.height)

    def ends(self, char: str, first: int) -> Iterator[int]:
        """Where a run that starts at `first` could end."""
        fragments, widest = self.fragments, min(_WIDEST, 1.7 * usual_box(char).width + 0.45)
        for end in range(first + 1, len(fragments) + 1):
            width = fragments.rights[first:end].max() - fragments.lefts[first:end].min()
            if width > widest * self.em:
                return
            yield end

    def _see(self, first: int, end: int) -> tuple[Images, Bounds]:
        cutout = self.fragments.cutout(first, end).upright(self.fragments.slant)
        edges = (np.array(cutout.box) - (0, self._baseline, 0, self._baseline)) / self.em
        return describe(cutout), Bounds(*edges.tolist())


@dataclass(frozen=True)
class Alignment:
    cost: float = 0
    runs: tuple[Run, ...] = ()


def align(matcher: Matcher, text: str) -> Alignment | None:
    """None if the text is far too long or too short for the ink."""
    fragments = matcher.fragments
    # The best way to spend each number of fragments on the characters so far.
    best = {0: Alignment()}
    for previous, char in zip(" " + text, text, strict=False):
        if char == " ":
            continue
        following: dict[int, Alignment] = {}
        for first, so_far in _past_specks(best, fragments).items():
            if first == len(fragments):
                continue
            entry = so_far.cost + _boundary_cost(matcher, first, previous, char)
            for end in matcher.ends(char, first):
                cost = entry + matcher.cost(char, first, end)
                if end not in following or cost < following[end].cost:
                    following[end] = Alignment(cost, (*so_far.runs, Run(char, first, end)))
        least = min((alignment.cost for alignment in following.values()), default=0)
        best = {end: found for end, found in following.items() if found.cost < least + 1.5}
    return _past_specks(best, fragments).get(len(fragments))


def _past_specks(best: dict[int, Alignment], fragments: Fragments) -> dict[int, Alignment]:
    best = dict(best)
    for index in np.flatnonzero(fragments.is_speck).tolist():
        if index in best:
            skipping = Alignment(best[index].cost + _SPECK_COST, best[index].runs)
            if index + 1 not in best or skipping.cost < best[index + 1].cost:
                best[index + 1] = skipping
    return best


def _boundary_cost(matcher: Matcher, first: int, previous: str, char: str) -> float:
    if first == 0:
        return 0
    cost = _CUT_COST * bool(matcher.fragments.is_cut[first])
    is_wide = matcher.fragments.gap_before(first) > _WORD_GAP * matcher.em
    if is_wide != (previous == " ") and not source_of(char).script.is_square:
        cost += _SPACE_COST
    return cost
