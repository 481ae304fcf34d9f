"""An SQLite file of ours, which knows what it holds and in which version.

A transaction is on disk before it returns, and a kill cannot tear it. A file of another kind or of
a newer format is refused and left as it is.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glyphsmith.errors import InputError


@dataclass(frozen=True)
class Schema:
    # What messages call the contents, such as "labels".
    contents: str
    signature: bytes
    version: int
    statements: Sequence[str]


class Database:
    """Threads take turns. An `exclusive` one keeps other programs out until it is closed."""

    def __init__(self, path: Path, schema: Schema, exclusive: bool = False) -> None:
        self.path, self._schema = path, schema
        with self._explaining():
            self._connection = sqlite3.connect(
                path, timeout=0 if exclusive else 60, isolation_level=None, check_same_thread=False
            )
        try:
            if exclusive:
                self.run("PRAGMA locking_mode = EXCLUSIVE")
            with self.transaction("EXCLUSIVE" if exclusive else "DEFERRED"):
                if self.value("SELECT count(*) FROM sqlite_master"):
                    self._check()
                else:
                    self._create()
        except BaseException:
            self.close()
            raise

    def run(self, statement: str, *values: object) -> int:
        """Returns the number of the last row that was inserted."""
        with self._explaining():
            return self._connection.execute(statement, values).lastrowid or 0

    def rows(self, query: str, *values: object) -> Iterator[Any]:
        with self._explaining():
            yield from self._connection.execute(query, values)

    def value(self, query: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        return next((row[0] for row in self.rows(query, *values)), None)

    @contextmanager
    def transaction(self, kind: str = "IMMEDIATE") -> Iterator[None]:
        with self._explaining(), self._connection:
            self._connection.execute(f"BEGIN {kind}")
            yield

    def close(self) -> None:
        self._connection.close()

    def _create(self) -> None:
        self.run(f"PRAGMA application_id = {int.from_bytes(self._schema.signature)}")
        self.run(f"PRAGMA user_version = {self._schema.version}")
        for statement in self._schema.statements:
            self.run(statement)

    def _check(self) -> None:
        if self.value("PRAGMA application_id") != int.from_bytes(self._schema.signature):
            raise InputError(f"{self.path} is not a {self._schema.contents} file; move it away")
        if self.value("PRAGMA user_version") != self._schema.version:
            raise InputError(f"{self.path} is of a newer format; upgrade Glyphsmith")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise InputError(f"{self.path} is open in another command") from error
            contents = self._schema.contents
            raise InputError(f"cannot keep {contents} in {self.path}: {error}") from error
