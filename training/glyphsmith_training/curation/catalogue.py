"""Everything that a scan finds, in an SQLite file, so that no step holds a library in memory.

It can be made again from the fonts. Labels cannot, and are kept apart from it.
"""

import json
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from glyphsmith.storage import checksum
from glyphsmith.storage.database import Database, Schema
from glyphsmith_training.curation.pictures import SIDE, Pictures, Vectors
from glyphsmith_training.curation.specimens import SHOWN, Specimen
from glyphsmith_training.datasets.provenance import declared_licence
from glyphsmith_training.datasets.screening import DUPLICATE_OVERLAP, overlap

_REGIONS = [f"ink{n}" for n in range(8)]
_SCHEMA = Schema(
    "catalogue",
    b"GSca",
    1,
    [
        # A file's `error` is NULL until it has been scanned.
        "CREATE TABLE files (path BLOB PRIMARY KEY, root BLOB, rank, stamp, error)",
        "CREATE INDEX unscanned ON files (rank, path) WHERE error IS NULL",
        """CREATE TABLE entries (number INTEGER PRIMARY KEY AUTOINCREMENT, original, score, path,
        root, face, place, name, family, licence, words, writing, fault, wrong, diacritics,
        chars)""",
        "CREATE INDEX by_path ON entries (path)",
        "CREATE INDEX by_face ON entries (face)",
        "CREATE INDEX by_original ON entries (original)",
        "CREATE TABLE looks (number INTEGER PRIMARY KEY, pictures, measures)",
        f"""CREATE TABLE shapes (kind, cell, {", ".join(_REGIONS)}, number,
        PRIMARY KEY (kind, cell, ink1, number)) WITHOUT ROWID""",
        "CREATE INDEX by_number ON shapes (number)",
        "CREATE TABLE classifiers (writing PRIMARY KEY, round, weights)",
    ],
)
_PAGE = 256


class Identity(NamedTuple):
    # A hash of the file and the face's place in it, so labels follow a font that is moved.
    face: str
    place: int
    name: str
    family: str
    licence: str
    # What a search for tags reads.
    words: str


class Entry(NamedTuple):
    """One writing system of one face."""

    number: int
    # The number of the first entry that looks the same, which may be this one.
    original: int
    # The classifier's log odds that it is usable. None if the rules reject it.
    score: float | None
    path: Path
    root: Path
    identity: Identity
    writing: str
    fault: str
    wrong_glyphs: dict[str, str]
    diacritics: bool
    # The characters whose pictures are kept.
    chars: str

    @property
    def file(self) -> str:
        return file_name(self.path, self.root)

    @property
    def licence(self) -> str:
        return declared_licence(self.path, self.root) or self.identity.licence


def face_id(data: bytes, place: int) -> str:
    return f"{checksum(data)[:24]}/{place}"


def file_name(path: Path, root: Path) -> str:
    return os.fsencode(path.relative_to(root).as_posix()).decode(errors="backslashreplace")


class Catalogue:
    def __init__(self, path: Path) -> None:
        self.database = Database(path, _SCHEMA)

    def entries(self, where: str = "1", *values: object) -> Iterator[Entry]:
        for row in self.database.rows(f"SELECT * FROM entries WHERE {where}", *values):
            number, original, score, path, root, *identity = row[:-5]
            writing, fault, wrong, diacritics, chars = row[-5:]
            paths = Path(os.fsdecode(path)), Path(os.fsdecode(root))
            facts = writing, fault, json.loads(wrong), bool(diacritics), chars
            yield Entry._make((number, original, score, *paths, Identity(*identity), *facts))

    def looks(self, numbers: Sequence[int]) -> tuple[Pictures, Vectors]:
        """These entries' pictures and measures, stacked."""
        query = "SELECT pictures, measures FROM looks WHERE number = ?"
        rows = [row for number in numbers for row in self.database.rows(query, number)]
        pictures = np.stack([np.frombuffer(zlib.decompress(row[0]), np.uint8) for row in rows])
        measures = np.stack([np.frombuffer(row[1], np.float32) for row in rows])
        return pictures.reshape(len(rows), -1, SIDE, SIDE), measures

    def pages(self, writing: str) -> Iterator[list[int]]:
        """The numbers of the entries that pass the rules, a few at a time."""
        query = f"""SELECT number FROM entries WHERE writing = ? AND fault = '' AND number > ?
            ORDER BY number LIMIT {_PAGE}"""
        page = [0]
        while page := [number for (number,) in self.database.rows(query, writing, page[-1])]:
            yield page

    def add(
        self, path: Path, root: Path, identity: Identity, specimen: Specimen, score: float | None
    ) -> None:
        run, wrong = self.database.run, json.dumps(specimen.wrong_glyphs)
        facts = specimen.writing, specimen.fault, wrong, specimen.diacritics, specimen.chars
        row = (score, bytes(path), bytes(root), *identity, *facts)
        marks = ", ".join("?" * len(row))
        original = number = run(f"INSERT INTO entries VALUES (NULL, NULL, {marks})", *row)
        if specimen.chars:
            pictures = zlib.compress(specimen.pictures.tobytes(), 1)
            run("INSERT INTO looks VALUES (?, ?, ?)", number, pictures, specimen.measures.tobytes())
            original = self._original(number, specimen)
        run("UPDATE entries SET original = ? WHERE number = ?", original, number)

    def forget(self, path: Path) -> None:
        """Drops a file. The next lookalike of each of its faces becomes the original."""
        run = self.database.run
        for entry in list(self.entries("path = ?", bytes(path))):
            run("DELETE FROM entries WHERE number = ?", gone := entry.number)
            run("DELETE FROM looks WHERE number = ?", gone)
            if heir := self.database.value(
                "SELECT min(number) FROM entries WHERE original = ?", gone
            ):
                run("UPDATE entries SET original = ? WHERE original = ?", heir, gone)
                run("UPDATE shapes SET number = ? WHERE number = ?", heir, gone)
            run("DELETE FROM shapes WHERE number = ?", gone)
        run("DELETE FROM files WHERE path = ?", bytes(path))

    def unread_files(self) -> Iterable[tuple[str, str]]:
        """Each file that gave no entry, and why."""
        query = "SELECT path, root, error FROM files WHERE error != '' ORDER BY rank, path"
        for path, root, error in self.database.rows(query):
            yield file_name(Path(os.fsdecode(path)), Path(os.fsdecode(root))), error

    def _original(self, number: int, specimen: Specimen) -> int:
        """Lookalikes have nearly the same ink in each region, so an index finds a few to try."""
        kind, own = specimen.chars + specimen.fault, specimen.pictures[:SHOWN]
        ink = own.reshape(len(_REGIONS), -1).sum(1).tolist()
        slack = sum(ink) * (1 / DUPLICATE_OVERLAP - 1)
        # The first key is a cell of the whole ink's logarithm, as wide as the slack.
        cell = int(np.log(max(sum(ink), 1)) / -np.log(DUPLICATE_OVERLAP))
        distance = " + ".join(f"abs({region} - ?)" for region in _REGIONS)
        query = f"""SELECT number FROM shapes WHERE kind = ? AND cell IN (?, ?, ?)
            AND ink1 BETWEEN ? AND ? AND {distance} <= ? ORDER BY {distance} LIMIT 16"""
        window = (cell - 1, cell, cell + 1, ink[1] - slack, ink[1] + slack)
        for (other,) in list(self.database.rows(query, kind, *window, *ink, slack, *ink)):
            if overlap(own, self.looks([other])[0][0, :SHOWN]) > DUPLICATE_OVERLAP:
                return int(other)
        marks = ", ".join("?" * len(ink))
        self.database.run(f"INSERT INTO shapes VALUES (?, ?, {marks}, ?)", kind, cell, *ink, number)
        return number
