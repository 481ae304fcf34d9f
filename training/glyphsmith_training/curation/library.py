"""A library is a folder that holds a catalogue of fonts and the labels made on them.

Whether a face is usable is settled by the rules, then by a label on it or on a lookalike, and
otherwise by the classifier of its writing system.
"""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from glyphsmith.errors import InputError
from glyphsmith_training.curation.catalogue import Catalogue, Entry
from glyphsmith_training.curation.labels import Label, Labels
from glyphsmith_training.curation.specimens import WRITINGS
from glyphsmith_training.curation.usability import Classifier, retrained, starter

_CATALOGUE, _LABELS = "catalogue.sqlite", "labels.sqlite"


class Library:
    def __init__(self, catalogue: Catalogue, labels: Labels) -> None:
        self.catalogue, self.labels = catalogue, labels
        self.rounds = dict.fromkeys(WRITINGS, 0)
        self.classifiers: dict[str, Classifier] = {}
        for writing, number, weights in catalogue.database.rows("SELECT * FROM classifiers"):
            self.rounds[writing], self.classifiers[writing] = number, Classifier.unpack(weights)
        for writing in WRITINGS.keys() - self.classifiers.keys():
            self.begin_round(writing, 0)

    def verdicts(self, writing: str, before: int | None = None) -> dict[int, Label]:
        """The standing label of each original, counting only rounds `before` this one."""
        query = "SELECT original FROM entries WHERE face = ? AND writing = ? AND fault = ''"
        return {
            original: label
            for label in self.labels.usability
            if label.subject == writing and (before is None or label.round < before)
            for (original,) in self.catalogue.database.rows(query, label.face, writing)
        }

    def judged(self) -> Iterator[tuple[Entry, str]]:
        """Every entry, with why it is unusable. The reason is empty for a usable one."""
        verdicts = {k: v for writing in WRITINGS for k, v in self.verdicts(writing).items()}
        for entry in self.catalogue.entries("1 ORDER BY number"):
            if entry.score is None:
                yield entry, entry.fault
            elif label := verdicts.get(entry.original):
                yield entry, "" if label.holds else f"labelled unusable by {label.author}"
            elif entry.score < self.classifiers[entry.writing].threshold:
                yield entry, "the classifier finds its glyphs unlike their characters"
            else:
                yield entry, ""

    def begin_round(self, writing: str, number: int) -> None:
        """Trains on the labels of earlier rounds and scores every face again, as one change."""
        classifier, database = starter(writing), self.catalogue.database
        if verdicts := self.verdicts(writing, number):
            usable = np.array([label.holds for label in verdicts.values()])
            classifier = retrained(classifier, self.catalogue.looks(list(verdicts))[0], usable)
        with database.transaction():
            for page in self.catalogue.pages(writing):
                scores = classifier.score(self.catalogue.looks(page)[0])
                for entry, score in zip(page, scores.tolist(), strict=True):
                    database.run("UPDATE entries SET score = ? WHERE number = ?", score, entry)
            row = writing, number, classifier.pack()
            database.run("INSERT OR REPLACE INTO classifiers VALUES (?, ?, ?)", *row)
        self.rounds[writing], self.classifiers[writing] = number, classifier

    def catch_up(self) -> None:
        """A catalogue that was made again has yet to learn from the labels."""
        for writing in WRITINGS:
            rounds = [label.round for label in self.labels.usability if label.subject == writing]
            if self.rounds[writing] < max(rounds, default=0):
                self.begin_round(writing, max(rounds))


def is_library(folder: Path) -> bool:
    return (folder / _CATALOGUE).is_file()


@contextmanager
def open_library(folder: Path, *, create: bool = False, change: bool = False) -> Iterator[Library]:
    """Any number of commands may read a library, but only one may change it."""
    if folder.parts[:1] == ("s3:",):
        raise InputError("a library is kept in a local folder, not in S3")
    if not create and not is_library(folder):
        raise InputError(f"{folder} is not a library; make one with `glyphsmith dataset scan`")
    with ExitStack() as stack:
        try:
            if create or change:
                folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(folder / "lock", timeout=0))
        except Timeout:
            raise InputError(f"{folder} is open in another command") from None
        except OSError as error:
            raise InputError(f"cannot keep a library in {folder}: {error.strerror}") from None
        stack.enter_context(closing((labels := Labels(folder / _LABELS)).database))
        stack.enter_context(closing((catalogue := Catalogue(folder / _CATALOGUE)).database))
        if not create and catalogue.database.value("SELECT 1 FROM files WHERE error IS NULL"):
            raise InputError(f"the scan of {folder} has not ended; run it again to finish it")
        yield Library(catalogue, labels)
