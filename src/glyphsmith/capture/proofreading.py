"""Checking an alignment, so that no character is ever filed under another's name.

Each run is read again without its label. If the ink plainly says something else, be it another
letter, one letter where the text has two, or two where it has one, the text does not match. A run
that is only doubtful is left out, and its character is drawn like any missing one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from string import ascii_letters, digits

from glyphsmith.capture.alignment import Matcher, Run
from glyphsmith.capture.cutouts import source_of
from glyphsmith.charsets.catalog import charset

_SCRIPTS = ("cyrillic", "greek", "kana", "ksx1001", "gb2312", "jis0208")
# A wrong label rarely fits better than all of even a sample of a large script.
_SAMPLE = 100
# On the scale of `Matcher.cost`. A lead is how much better some other character fits.
_DOUBTFUL_LEAD, _PLAIN_LEAD = 0.02, 0.09
# A run may cost twice what is usual in its line, as hands differ in neatness, and this much more.
# Square characters vary less from style to style than letters do.
_LETTER_SLACK, _SQUARE_SLACK = 0.15, 0.08
_LEAST_USUAL_COST, _MOST_USUAL_COST, _MOST_SQUARE_COST = 0.04, 0.16, 0.09
# In a loose hand every letter is far from every form, and a lead must grow to mean as much.
_LEAD_PER_COST = 1.25
_WHOLE_PER_COST, _MOST_WHOLE_COST = 1.5, 0.1
_DOUBTFUL_SHARE, _SUSPECT_SHARE = 0.7, 0.6
_MOST_SUSPECTS = 0.3
# How unlike two runs may be, to be one letter written twice, and to be the very same glyph.
_SAME_SHAPE, _COPY = 0.03, 0.01
# Many faces draw these alike, so the text has the last word.
_TWINS = ("Il1|", "O0ОΟ")


@dataclass(frozen=True)
class Reading:
    run: Run
    cost: float
    allowance: float
    lead: float
    plain_lead: float
    is_cut: bool
    # Whether it might be part of one character with a neighbour.
    may_be_half: bool = False

    @property
    def is_doubtful(self) -> bool:
        return self.lead > _DOUBTFUL_LEAD or self._is_costly or self.may_be_half

    @property
    def is_suspect(self) -> bool:
        return self.lead > _SUSPECT_SHARE * self.plain_lead or self._is_costly

    @property
    def is_contradicted(self) -> bool:
        return self.lead > self.plain_lead or self.cost > self.allowance

    @property
    def _is_costly(self) -> bool:
        return self.cost > _DOUBTFUL_SHARE * self.allowance


class Proofreader:
    def __init__(self, matcher: Matcher, runs: Sequence[Run]) -> None:
        self._matcher, self._is_cut = matcher, matcher.fragments.is_cut
        self._rivals = _rivals({run.char for run in runs})
        # Whatever the text claims, so that a wrong one cannot pass for a loose hand.
        usual = median(self._least_cost(run.first, run.end) for run in runs)
        self._usual_cost = min(max(usual, _LEAST_USUAL_COST), _MOST_USUAL_COST)
        readings = [self._read(run) for run in runs]
        joins = [
            self._joined_cost(*pair) < max(r.cost for r in pair) for pair in pairwise(readings)
        ]
        self.readings = [
            replace(reading, may_be_half=before or after)
            for reading, before, after in zip(
                readings, [False, *joins], [*joins, False], strict=True
            )
        ]

    def first_mismatch(self) -> int | None:
        """The index of the first character that the picture contradicts."""
        wrong = [i for i, reading in enumerate(self.readings) if self._is_wrong(reading)]
        wrong += [i for i, pair in enumerate(pairwise(self.readings)) if self._is_one(*pair)]
        suspects = [i for i, reading in enumerate(self.readings) if reading.is_suspect]
        # Labels that have slipped along the line show as suspects in a row.
        wrong += [i for i in suspects if i + 1 in suspects and i + 2 in suspects]
        if len(suspects) > _MOST_SUSPECTS * len(self.readings):
            wrong += suspects
        return min(wrong, default=None)

    def _read(self, run: Run) -> Reading:
        cost = self._matcher.cost(*run)
        is_cut = bool(self._is_cut[run.first] or self._is_cut[run.end])
        lead = cost - self._least_cost(run.first, run.end, _twins(run.char))
        if source_of(run.char).script.is_square:
            allowance = 2 * min(self._usual_cost, _MOST_SQUARE_COST) + _SQUARE_SLACK
            return Reading(run, cost, allowance, lead, _PLAIN_LEAD, is_cut)
        plain_lead = max(_PLAIN_LEAD, _LEAD_PER_COST * self._usual_cost)
        return Reading(run, cost, 2 * self._usual_cost + _LETTER_SLACK, lead, plain_lead, is_cut)

    def _least_cost(self, first: int, end: int, without: str = "") -> float:
        return min(self._matcher.cost(c, first, end) for c in self._rivals.difference(without))

    def _is_wrong(self, reading: Reading) -> bool:
        char, first, end = reading.run
        if char.isalnum() and self._is_another(reading):
            return True
        return not source_of(char).script.is_square and any(
            max(self._least_cost(first, middle), self._least_cost(middle, end)) < reading.cost
            for middle in range(first + 1, end)
            if not self._is_cut[middle]
        )

    def _is_another(self, reading: Reading) -> bool:
        """The line is the best witness to its own hand, where it has the same shape again."""
        char, first, end = reading.run
        namesakes, strangers = [math.inf], [math.inf]
        for other in (each.run for each in self.readings if each is not reading):
            is_namesake = other.char in char + _twins(char)
            apart = self._matcher.unlikeness(reading.run, other)
            (namesakes if is_namesake else strangers).append(apart)
        if min(namesakes) < _SAME_SHAPE:
            return False
        # An l with a foot is an L to the eye, so it is only left out.
        is_footed = char == "l" and self._matcher.cost("L", first, end) < _PLAIN_LEAD
        return min(strangers) < _COPY or (reading.is_contradicted and not is_footed)

    def _is_one(self, left: Reading, right: Reading) -> bool:
        """Joined-up letters often resemble some character, but seldom as closely as a real one."""
        closely = min(_WHOLE_PER_COST * self._usual_cost, _MOST_WHOLE_COST)
        return self._joined_cost(left, right) < min(max(left.cost, right.cost), closely)

    def _joined_cost(self, left: Reading, right: Reading) -> float:
        is_joined = self._is_cut[left.run.end]
        return self._least_cost(left.run.first, right.run.end) if is_joined else math.inf


def _twins(char: str) -> str:
    return "".join(group for group in _TWINS if char in group)


def _rivals(chars: set[str]) -> set[str]:
    """What else the ink might say."""
    rivals = chars.union(digits)
    for letters in (ascii_letters, *map(charset, _SCRIPTS)):
        if not chars.isdisjoint(letters):
            rivals.update(letters[:: max(1, len(letters) // _SAMPLE)])
    return rivals
