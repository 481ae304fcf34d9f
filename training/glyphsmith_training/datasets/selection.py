"""Which of a library's faces go into a dataset."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from glyphsmith.errors import InputError
from glyphsmith_training.curation.catalogue import Entry
from glyphsmith_training.curation.gallery import tags_of, vocabulary
from glyphsmith_training.curation.library import Library
from glyphsmith_training.curation.specimens import SMALL_CAPITALS
from glyphsmith_training.datasets import provenance
from glyphsmith_training.datasets.manifest import Rejection


@dataclass(frozen=True)
class Criteria:
    faces_per_family: int = 6
    permissive_only: bool = False
    diacritics_only: bool = False
    small_capitals: bool = False
    # A face needs all of the first and none of the second.
    tags: tuple[str, ...] = ()
    without_tags: tuple[str, ...] = ()
    # Each of these gets as many faces as the rarest of them.
    balance: tuple[str, ...] = ()


class Selection:
    """Offers faces a wave at a time, so that one which fails to render is replaced by the next."""

    def __init__(self, library: Library, criteria: Criteria) -> None:
        known = vocabulary(library.labels.tags)
        for tag in (*criteria.tags, *criteria.without_tags, *criteria.balance):
            if tag not in known:
                raise InputError(f"no face is tagged {tag!r}; tag some with `glyphsmith curate`")
        self.tags, self._criteria = tags_of(library), criteria
        self.rejected = [
            Rejection(file=f, reason=why) for f, why in library.catalogue.unread_files()
        ]
        self._waiting: list[Entry] = []
        for entry, fault in library.judged():
            if fault == SMALL_CAPITALS and criteria.small_capitals:
                fault = ""
            if reason := fault or self._objection(entry):
                self.reject(entry, reason)
            else:
                self._waiting.append(entry)
        # Of two lookalikes, the one with no wrong glyphs is kept.
        self._waiting.sort(key=lambda entry: bool(entry.wrong_glyphs))
        self._kept: list[Entry] = []
        self._quotas: dict[str, int] = {}
        self._groups: dict[int, str] = {}
        if criteria.balance:
            self._balance(criteria.balance)

    def wave(self) -> list[Entry]:
        """The faces to render next. Once there are none, every face is kept or rejected."""
        chosen, reasons = self._choose()
        self._waiting = [entry for entry in self._waiting if entry.number in reasons]
        if not chosen:
            for entry in self._waiting:
                self.reject(entry, reasons[entry.number])
        return chosen

    def keep(self, entry: Entry) -> None:
        self._kept.append(entry)

    def reject(self, entry: Entry, reason: str, script: str = "") -> None:
        reason = f"{script or entry.writing}: {reason}"
        self.rejected.append(Rejection(file=entry.file, reason=reason))

    def _tags_of(self, entry: Entry) -> Collection[str]:
        return self.tags.get(entry.identity.face, {}).keys()

    def _objection(self, entry: Entry) -> str:
        criteria, tags = self._criteria, self._tags_of(entry)
        if criteria.permissive_only and entry.licence not in provenance.PERMISSIVE_LICENCES:
            return f"its licence is {entry.licence}"
        if criteria.diacritics_only and entry.writing == "latin" and not entry.diacritics:
            return "it lacks diacritics"
        if lacking := [tag for tag in criteria.tags if tag not in tags]:
            return f"it is not tagged {lacking[0]!r}"
        if unwanted := [tag for tag in criteria.without_tags if tag in tags]:
            return f"it is tagged {unwanted[0]!r}"
        if criteria.balance and not any(tag in tags for tag in criteria.balance):
            return "it has none of the tags that are balanced"
        return ""

    def _balance(self, balance: Sequence[str]) -> None:
        """Sets the quotas. A face with several of the balanced tags counts for the rarest."""
        counts = Counter(tag for entry in self._waiting for tag in self._tags_of(entry))
        rarest_first = sorted(balance, key=counts.__getitem__)
        self._groups = {
            entry.number: next(tag for tag in rarest_first if tag in self._tags_of(entry))
            for entry in self._waiting
        }
        sizes: dict[str, Counter[str]] = defaultdict(Counter)
        for entry in self._choose()[0]:
            sizes[entry.writing][self._groups[entry.number]] += 1
        if absent := [tag for tag in balance if not any(tag in each for each in sizes.values())]:
            raise InputError(f"cannot balance: no face is left to count as {absent[0]!r}")
        self._quotas = {writing: min(each.values()) for writing, each in sizes.items()}

    def _choose(self) -> tuple[list[Entry], dict[int, str]]:
        """The waiting faces that there is room for, and why not for each of the others."""
        originals: dict[int, Entry] = {}
        families, groups = Counter[tuple[str, str]](), Counter[tuple[str, str | None]]()
        chosen, reasons = [], {}
        for entry in (*self._kept, *self._waiting):
            family = entry.writing, entry.identity.family
            group = entry.writing, self._groups.get(entry.number)
            if entry.original in originals:
                reasons[entry.number] = f"a duplicate of {originals[entry.original].file}"
            elif families[family] >= self._criteria.faces_per_family:
                reasons[entry.number] = "its family has enough faces"
            elif self._quotas and groups[group] >= self._quotas[entry.writing]:
                reasons[entry.number] = f"enough faces are tagged {group[1]!r}"
            else:
                originals[entry.original] = entry
                families[family] += 1
                groups[group] += 1
                chosen.append(entry)
        return chosen[len(self._kept) :], reasons
