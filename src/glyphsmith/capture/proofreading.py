"""Checking an alignment, so that no character is ever filed under another's name.

Each run is read again without its label. If the ink plainly says something else, be it another
letter, one letter where the text has two, or two where it has one, the text does not match. A run
that is only doubtful is left out, and its character is drawn like any missing one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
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
_LEAST_USUAL_COST, _MOST_USUAL_COST = 0.04, 0.09
_DOUBTFUL_SHARE = 0.7
_MOST_DOUBTS = 0.3
# Many faces draw these alike, so the text has the last word.
_TWINS = ("Il1|", "O0ОΟ")


@dataclass(frozen=True)
class Reading:
    run: Run
    cost: float
    allowance: float
    lead: float
    is_cut: bool

    @property
    def is_doubtful(self) -> bool:
        return self.lead > _DOUBTFUL_LEAD or self.cost > _DOUBTFUL_SHARE * self.allowance


class Proofreader:
    def __init__(self, matcher: Matcher, runs: Sequence[Run]) -> None:
        self._matcher, self._is_cut = matcher, matcher.fragments.is_cut
        self._rivals = _rivals({run.char for run in runs})
        usual = median(matcher.cost(*run) for run in runs)
        self._usual_cost = min(max(usual, _LEAST_USUAL_COST), _MOST_USUAL_COST)
        self.readings = [self._read(run) for run in runs]

    def first_mismatch(self) -> int | None:
        """The index of the first character that the picture contradicts."""
        wrong = [i for i, reading in enumerate(self.readings) if self._is_wrong(reading)]
        wrong += [i for i, pair in enumerate(pairwise(self.readings)) if self._is_one(*pair)]
        doubts = [i for i, reading in enumerate(self.readings) if reading.is_doubtful]
        # Labels that have slipped along the line show as doubts in a row.
        wrong += [i for i in doubts if i + 1 in doubts and i + 2 in doubts]
        if len(doubts) > _MOST_DOUBTS * len(self.readings):
            wrong += doubts
        return min(wrong, default=None)

    def _read(self, run: Run) -> Reading:
        cost = self._matcher.cost(*run)
        is_cut = bool(self._is_cut[run.first] or self._is_cut[run.end])
        twins = "".join(group for group in _TWINS if run.char in group)
        lead = cost - self._least_cost(run.first, run.end, twins)
        slack = _SQUARE_SLACK if source_of(run.char).script.is_square else _LETTER_SLACK
        return Reading(run, cost, 2 * self._usual_cost + slack, lead, is_cut)

    def _least_cost(self, first: int, end: int, without: str = "") -> float:
        return min(self._matcher.cost(c, first, end) for c in self._rivals.difference(without))

    def _is_wrong(self, reading: Reading) -> bool:
        char, first, end = reading.run
        if char.isalnum() and (reading.lead > _PLAIN_LEAD or reading.cost > reading.allowance):
            return True
        return not source_of(char).script.is_square and any(
            max(self._least_cost(first, middle), self._least_cost(middle, end)) < reading.cost
            for middle in range(first + 1, end)
            if not self._is_cut[middle]
        )

    def _is_one(self, left: Reading, right: Reading) -> bool:
        if not self._is_cut[left.run.end]:
            return False
        return self._least_cost(left.run.first, right.run.end) < max(left.cost, right.cost)


def _rivals(chars: set[str]) -> set[str]:
    """What else the ink might say."""
    rivals = chars.union(digits)
    for letters in (ascii_letters, *map(charset, _SCRIPTS)):
        if not chars.isdisjoint(letters):
            rivals.update(letters[:: max(1, len(letters) // _SAMPLE)])
    return rivals
