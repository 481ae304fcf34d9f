"""How many of the faces that the classifier accepts are really usable, by random sample.

The accepted faces that nobody has labelled are put in a random order, and the annotator goes down
it. Only an unbroken run from the top counts, so marking the bad ones first cannot bias the figure.
"""

from dataclasses import dataclass
from itertools import takewhile

from glyphsmith.storage import checksum
from glyphsmith_training.curation.library import Library

_CONFIDENCE = 0.95


@dataclass(frozen=True)
class Audit:
    # Every face that could be sampled, in the order of asking.
    order: list[int]
    verdicts: list[bool]

    def __str__(self) -> str:
        if not self.verdicts:
            return "not audited"
        usable, seen = sum(self.verdicts), len(self.verdicts)
        low, high = interval(usable, seen)
        return (
            f"{usable:,} of {seen:,} audited are usable: precision {usable / seen:.1%}, "
            f"{_CONFIDENCE:.0%} interval {low:.1%} to {high:.1%}"
        )


def audit_of(library: Library, writing: str) -> Audit:
    """It is of the present classifier, so the next round starts it again."""
    number, labels = library.rounds[writing], library.verdicts(writing)
    answers = {k: v.holds for k, v in labels.items() if (v.kind, v.round) == ("audit", number)}
    accepted = library.catalogue.database.rows(
        "SELECT number, face FROM entries WHERE writing = ? AND number = original AND score >= ?",
        writing,
        library.classifiers[writing].threshold,
    )
    shuffled = sorted(accepted, key=lambda row: checksum(f"{number} {row[1]}".encode()))
    order = [entry for entry, _ in shuffled if entry in answers or entry not in labels]
    return Audit(order, [answers[entry] for entry in takewhile(answers.__contains__, order)])


def interval(usable: int, seen: int) -> tuple[float, float]:
    """Clopper and Pearson's exact interval, which stays honest when nothing bad was found."""
    from scipy.special import betaincinv

    tail, unusable = (1 - _CONFIDENCE) / 2, seen - usable
    low = betaincinv(usable, unusable + 1, tail) if usable else 0
    high = betaincinv(usable + 1, unusable, 1 - tail) if unusable else 1
    return float(low), float(high)
