"""One annotator's sitting with a library: what the labelling page calls."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from glyphsmith.errors import InputError
from glyphsmith.labelling import Card, Sheet, Tagging, Task, Undone
from glyphsmith_training.curation import suggestions
from glyphsmith_training.curation.audit import audit_of
from glyphsmith_training.curation.catalogue import Entry
from glyphsmith_training.curation.gallery import Gallery, gallery_of, vocabulary
from glyphsmith_training.curation.labels import Label, tag_name
from glyphsmith_training.curation.library import Library
from glyphsmith_training.curation.rounds import SHEET, questions
from glyphsmith_training.curation.specimens import WRITINGS
from glyphsmith_training.curation.suggestions import Suggester

_LATIN_LINES = "al1? Hamburgefonstiv", "ABCDEGQRS 023456789"
_SHOWN_NEIGHBOURS, _MOST_COMPLETIONS = 3, 8


class Sitting:
    """A `glyphsmith.labelling.Curator`, for one caller at a time."""

    def __init__(self, library: Library, author: str) -> None:
        self._library, self._labels, self._author = library, library.labels, author
        self._gallery: Gallery | None = None
        # Learning takes longer than a keystroke may, so suggestions use the last that has ended.
        self._learner = ThreadPoolExecutor(1)
        self._suggester: Suggester | None = None
        self._learning: Future[Suggester] | None = None
        self._stale = False

    def close(self) -> None:
        self._learner.shutdown()

    def writings(self) -> list[str]:
        query = "SELECT 1 FROM entries WHERE writing = ? AND fault = ''"
        return [w for w in WRITINGS if self._library.catalogue.database.value(query, w)]

    def sheet(self, task: Task, writing: str) -> Sheet:
        library = self._library
        if writing not in WRITINGS:
            raise InputError(f"{writing!r} is not a writing system")
        labels, audit = library.verdicts(writing), audit_of(library, writing)
        if task == "audit":
            start = len(audit.verdicts) // SHEET * SHEET
            done = len(audit.verdicts) == len(audit.order)
            title, asked = "Random audit", [] if done else audit.order[start : start + SHEET]
        else:
            title, asked = f"Round {library.rounds[writing] + 1}", self._questions(writing)
        summary = f"{len(labels):,} labelled; {len(audit.order):,} more accepted; {audit}"
        cards = [self._card(number, self._entry(number)) for number in asked]
        return Sheet(title, summary, cards, {n: labels[n].holds for n in asked if n in labels})

    def judge(self, task: Task, number: int, usable: bool) -> None:
        self._labels.record([self._verdict(task, number, usable)])
        self._gallery = None

    def finish(self, task: Task, writing: str, usable: Sequence[int]) -> None:
        library, known = self._library, self._library.verdicts(writing)
        self._labels.record([self._verdict(task, n, True) for n in usable if n not in known])
        rounds = [label.round for label in self._labels.usability if label.subject == writing]
        if task == "round" and rounds and max(rounds) == library.rounds[writing]:
            library.begin_round(writing, max(rounds) + 1)
        self._gallery = None

    def tagging(self, position: int | None) -> Tagging:
        faces = len((gallery := self._open_gallery()).entries)
        if position is None:
            position = next((p for p in range(faces) if not self._said(p)), 0)
        position = min(position, faces - 1)
        said, near = self._said(position), suggestions.neighbourhood(position, faces)
        nearby = suggestions.local(position, {other: self._said(other) for other in near})
        offered = suggestions.mixed(
            position, self._learned(gallery).ranked(position, said), nearby, said
        )
        neighbours = [
            (self._card(other, gallery.entries[other]), self._ticked(other))
            for other in suggestions.neighbourhood(position, faces, _SHOWN_NEIGHBOURS)
        ]
        card = self._card(position, gallery.entries[position])
        return Tagging(card, faces, said, offered, neighbours)

    def tag(self, position: int, tag: str, holds: bool) -> None:
        self._record_tags(position, [tag_name(tag)], holds)

    def copy_tags(self, position: int, source: int) -> None:
        self._record_tags(position, self._ticked(source), True)

    def completions(self, text: str) -> list[str]:
        tags = vocabulary(self._labels.tags)
        return suggestions.completions(tag_name(text), tags)[:_MOST_COMPLETIONS]

    def find(self, text: str, after: int) -> int:
        entries, wanted = self._open_gallery().entries, text.casefold().split()
        for step in range(1, len(entries) + 1):
            identity = entries[position := (after + step) % len(entries)].identity
            if all(word in identity.words.casefold() for word in wanted):
                return position
        raise InputError(f"no usable face is named {text!r}")

    def undo(self) -> Undone:
        if not (undone := self._labels.undo()):
            raise InputError("there is nothing to undo")
        if (label := undone[0]).kind == "tag":
            self._stale = True
            faces = [entry.identity.face for entry in self._open_gallery().entries]
            return Undone("tag", "", faces.index(label.face) if label.face in faces else 0)
        # The classifier must forget it too.
        if label.round < self._library.rounds[label.subject]:
            self._library.begin_round(label.subject, label.round)
        self._gallery = None
        entries = self._library.catalogue.entries(
            "face = ? AND writing = ?", label.face, label.subject
        )
        return Undone(label.kind, label.subject, next((e.original for e in entries), 0))

    def _questions(self, writing: str) -> list[int]:
        """Only earlier rounds count, so a sheet stays the same until it is finished."""
        library = self._library
        labelled = library.verdicts(writing, library.rounds[writing])
        query = """SELECT number, score, family FROM entries
            WHERE writing = ? AND fault = '' AND number = original ORDER BY number"""
        rows = [r for r in library.catalogue.database.rows(query, writing) if r[0] not in labelled]
        margins = (
            np.array([row[1] for row in rows], np.float32) - library.classifiers[writing].threshold
        )
        # In the catalogue's shuffled order, so that a face's place hints at nothing.
        return sorted(rows[i][0] for i in questions(margins, [row[2] for row in rows]))

    def _verdict(self, task: Task, number: int, usable: bool) -> Label:
        entry = self._entry(number)
        now = self._library.rounds[entry.writing]
        return Label(entry.identity.face, task, entry.writing, usable, self._author, now)

    def _entry(self, number: int) -> Entry:
        for entry in self._library.catalogue.entries("number = ?", number):
            return entry
        raise InputError("the library has no such face")

    def _card(self, number: int, entry: Entry) -> Card:
        lines = _LATIN_LINES if entry.writing == "latin" else (entry.chars[:8], entry.chars[8:])
        identity = entry.identity
        return Card(number, identity.name, entry.file, entry.path, identity.place, lines)

    def _open_gallery(self) -> Gallery:
        if self._gallery is None:
            self._gallery, self._suggester, self._learning = gallery_of(self._library), None, None
        if not self._gallery.entries:
            raise InputError("the library has no usable face to tag")
        return self._gallery

    def _face(self, position: int) -> str:
        if not 0 <= position < len(entries := self._open_gallery().entries):
            raise InputError("the library has no such face")
        return entries[position].identity.face

    def _said(self, position: int) -> dict[str, bool]:
        labels = self._labels.tags.get(self._face(position), {})
        return {tag: label.holds for tag, label in labels.items()}

    def _ticked(self, position: int) -> list[str]:
        return [tag for tag, holds in self._said(position).items() if holds]

    def _record_tags(self, position: int, tags: Sequence[str], holds: bool) -> None:
        face, said = self._face(position), self._said(position)
        new = [tag for tag in tags if said.get(tag) is not holds]
        self._labels.record([Label(face, "tag", tag, holds, self._author) for tag in new])
        self._stale = True

    def _learned(self, gallery: Gallery) -> Suggester:
        if self._learning and self._learning.done():
            learning, self._learning = self._learning, None
            self._suggester = learning.result()
        if self._suggester is None:
            self._suggester, self._stale = Suggester(gallery, self._labels.tags), False
        elif self._stale and self._learning is None:
            snapshot = {face: dict(tags) for face, tags in self._labels.tags.items()}
            self._learning, self._stale = self._learner.submit(Suggester, gallery, snapshot), False
        return self._suggester
