"""What annotators have said, as a log in an SQLite file.

Each action is one transaction, so it is on disk before the page moves on. The latest label on a
subject stands, and undo removes the last action.
"""

import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from glyphsmith.errors import InputError, LimitError
from glyphsmith.labelling import Task
from glyphsmith.storage.database import Database, Schema

_SCHEMA = Schema(
    "labels",
    b"GSlb",
    1,
    [
        """CREATE TABLE labels (action INTEGER NOT NULL, time TEXT NOT NULL, face TEXT NOT NULL,
        kind TEXT NOT NULL, subject TEXT NOT NULL, holds INTEGER NOT NULL, author TEXT NOT NULL,
        round INTEGER NOT NULL)""",
        "CREATE INDEX by_action ON labels (action)",
    ],
)
_LONGEST_TAG = 60


class Label(NamedTuple):
    face: str
    # Whether it is usable, as asked in a round or in an audit; or whether it has a tag.
    kind: Task
    # The writing system, or the tag.
    subject: str
    holds: bool
    # A person or a program.
    author: str
    round: int = 0


def tag_name(text: str) -> str:
    """One spelling for each tag, however it was typed."""
    name = " ".join(unicodedata.normalize("NFC", text).lower().split())
    if not name:
        raise InputError("a tag cannot be empty")
    if len(name) > _LONGEST_TAG:
        raise LimitError(f"a tag has at most {_LONGEST_TAG} characters")
    return name


class Labels:
    def __init__(self, path: Path) -> None:
        self.database = Database(path, _SCHEMA)
        self._load()

    def record(self, labels: Sequence[Label]) -> None:
        time = datetime.now(UTC).isoformat(timespec="seconds")
        with self.database.transaction():
            action = self._last_action() + 1
            for label in labels:
                self.database.run(
                    "INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?, ?, ?)", action, time, *label
                )
        self._note(labels)

    def undo(self) -> list[Label]:
        """Takes back the last action, and returns its labels."""
        with self.database.transaction():
            undone = self._read("action = ?", action := self._last_action())
            self.database.run("DELETE FROM labels WHERE action = ?", action)
        self._load()
        return undone

    def _load(self) -> None:
        self.usability: list[Label] = []
        # The standing label for each face and tag.
        self.tags: dict[str, dict[str, Label]] = {}
        self._note(self._read("1"))

    def _note(self, labels: Sequence[Label]) -> None:
        for label in labels:
            if label.kind == "tag":
                self.tags.setdefault(label.face, {})[label.subject] = label
            else:
                self.usability.append(label)

    def _read(self, where: str, *values: object) -> list[Label]:
        query = f"SELECT {', '.join(Label._fields)} FROM labels WHERE {where} ORDER BY rowid"
        labels = map(Label._make, self.database.rows(query, *values))
        return [label._replace(holds=bool(label.holds)) for label in labels]

    def _last_action(self) -> int:
        return int(self.database.value("SELECT max(action) FROM labels") or 0)
