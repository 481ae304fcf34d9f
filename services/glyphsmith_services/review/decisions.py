"""The designer's decisions, as a log in an SQLite file.

Each decision is one transaction, so it is on disk before the page moves on, a kill cannot tear it,
and the nine-thousandth costs no more than the first. Undo removes the last entry.
"""

import hashlib
from collections.abc import Container
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, FiniteFloat, ValidationError

from glyphsmith.errors import InputError
from glyphsmith.fonts.face import Face
from glyphsmith.glyph import Method, NewGlyph
from glyphsmith.outlines.outline import Outline
from glyphsmith.storage.database import Database, Schema
from glyphsmith_services.review.drawing import Drawing, svg_path

_SCHEMA = Schema(
    "decisions",
    b"GSrv",
    1,
    [
        "CREATE TABLE font (witnesses TEXT NOT NULL, fingerprint TEXT NOT NULL)",
        "CREATE TABLE log (number INTEGER PRIMARY KEY, char TEXT NOT NULL, accepted TEXT)",
    ],
)
_MOST_WITNESSES = 1000
_Operator = Literal["moveTo", "lineTo", "curveTo", "qCurveTo", "closePath", "endPath"]
_Command = tuple[_Operator, tuple[tuple[FiniteFloat, FiniteFloat] | None, ...]]


class _Accepted(BaseModel):
    label: str
    contours: tuple[tuple[_Command, ...], ...]
    advance: int
    method: Method
    confidence: float
    base: str | None

    @classmethod
    def of(cls, drawing: Drawing) -> "_Accepted":
        glyph = drawing.glyph
        return cls.model_validate(vars(glyph) | vars(glyph.outline) | {"label": drawing.label})

    def drawing(self, char: str) -> Drawing:
        outline = Outline(self.contours)
        glyph = NewGlyph(char, outline, self.advance, self.method, self.confidence, self.base)
        return Drawing(glyph, self.label)


def decisions_path(output: Path) -> Path:
    return output.parent / f"{output.name}.review"


class Decisions:
    """Holds the file for itself until closed. Callers take turns."""

    def __init__(self, path: Path, face: Face) -> None:
        self.path = path
        # The accepted drawing of each decided character, or None if it was rejected.
        self.latest: dict[str, Drawing | None] = {}
        self._log: list[tuple[int, str, Drawing | None]] = []
        self._database = Database(path, _SCHEMA, exclusive=True)
        try:
            self._claim(face)
            self._load()
        except BaseException:
            self._database.close()
            raise

    def record(self, char: str, accepted: Drawing | None) -> None:
        stored = accepted and _Accepted.of(accepted).model_dump_json()
        number = self._database.run("INSERT INTO log VALUES (NULL, ?, ?)", char, stored)
        self._log.append((number, char, accepted))
        self.latest[char] = accepted

    def undo(self, among: Container[str]) -> str | None:
        """Takes back the last decision on any of these characters, and says which it was."""
        last = next((entry for entry in reversed(self._log) if entry[1] in among), None)
        if last is None:
            return None
        self._database.run("DELETE FROM log WHERE number = ?", last[0])
        self._log.remove(last)
        self._replay()
        return last[1]

    def close(self) -> None:
        self._database.close()
        if not self._log:
            self.path.unlink(missing_ok=True)

    def _claim(self, face: Face) -> None:
        """A new file becomes this font's, and an old one must be already."""
        if (witnesses := self._database.value("SELECT witnesses FROM font")) is None:
            chars = sorted(face.reference_chars)
            witnesses = "".join(chars[:: len(chars) // _MOST_WITNESSES + 1])
            row = witnesses, _fingerprint(face, witnesses)
            self._database.run("INSERT INTO font VALUES (?, ?)", *row)
        elif self._database.value("SELECT fingerprint FROM font") != _fingerprint(face, witnesses):
            raise InputError(
                f"{self.path} holds decisions for another font, or its glyphs have changed; "
                "move that file or choose another output"
            )

    def _load(self) -> None:
        for number, char, stored in list(self._database.rows("SELECT * FROM log ORDER BY number")):
            try:
                accepted = _Accepted.model_validate_json(stored).drawing(char) if stored else None
            except ValidationError as error:
                raise InputError(f"{self.path} is damaged: a decision cannot be read") from error
            self._log.append((number, char, accepted))
        self._replay()

    def _replay(self) -> None:
        self.latest = {char: accepted for _, char, accepted in self._log}


def _fingerprint(face: Face, witnesses: str) -> str:
    """Of names and glyphs, not of the file: a font that has only gained glyphs is the same font."""
    glyphs = [(face.advance(c), svg_path(face.outline(c))) for c in witnesses if c in face.chars]
    return hashlib.sha256(ascii((face.family, face.style, face.upem, glyphs)).encode()).hexdigest()
