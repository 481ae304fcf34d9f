"""What the labelling page may ask for. Faces travel as outlines, so no other font can stand in."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from glyphsmith.errors import InputError
from glyphsmith.fonts.container import open_font
from glyphsmith.labelling import Card, Curator
from glyphsmith.outlines.outline import Outline
from glyphsmith_services.pages.loopback import Call, LoopbackServer, calls_of
from glyphsmith_services.review.drawing import svg_path

Json = dict[str, object]
_Number = Annotated[int, Field(ge=0, lt=2**62)]
# The units in which a line is sent, to the em.
_EM = 200


class _Request(BaseModel, extra="forbid"):
    task: Literal["round", "audit"] = "round"
    writing: str = ""
    number: _Number = 0
    numbers: list[_Number] = []
    position: _Number | None = None
    text: str = ""
    holds: bool = True


@contextmanager
def offer_curation(
    server: LoopbackServer, curator: Curator, name: str, author: str
) -> Iterator[None]:
    """On leaving, a call that has begun is finished, and no other begins."""
    page, lock = _Page(curator, {"name": name, "author": author}), threading.Lock()

    def in_turn(call: Call) -> Call:
        def locked(body: bytes) -> object:
            with lock:
                return call(body)

        return locked

    calls = calls_of(
        _Request,
        *(page.overview, page.sheet, page.judge, page.finish, page.undo),
        *(page.tagging, page.tag, page.copy, page.complete, page.find),
    )
    server.offer(files(__package__) / "page", {key: in_turn(call) for key, call in calls.items()})
    try:
        yield
    finally:
        server.calls = {}
        with lock:
            pass


class _Page:
    def __init__(self, curator: Curator, heading: Json) -> None:
        self._curator, self._heading = curator, heading

    def overview(self, _: _Request) -> Json:
        return self._heading | {"writings": self._curator.writings()}

    def sheet(self, request: _Request) -> Json:
        sheet = self._curator.sheet(request.task, request.writing)
        cards = [_card(card) | {"usable": sheet.verdicts.get(card.number)} for card in sheet.cards]
        return {"title": sheet.title, "summary": sheet.summary, "cards": cards}

    def judge(self, request: _Request) -> Json:
        self._curator.judge(request.task, request.number, request.holds)
        return {}

    def finish(self, request: _Request) -> Json:
        self._curator.finish(request.task, request.writing, request.numbers)
        return {}

    def undo(self, _: _Request) -> Json:
        return asdict(self._curator.undo())

    def tagging(self, request: _Request) -> Json:
        found = self._curator.tagging(request.position)
        return {
            "card": _card(found.card),
            "faces": found.faces,
            "tags": list(found.tags.items()),
            "suggestions": found.suggestions,
            "neighbours": [_card(card) | {"tags": tags} for card, tags in found.neighbours],
        }

    def tag(self, request: _Request) -> Json:
        self._curator.tag(request.number, request.text, request.holds)
        return {}

    def copy(self, request: _Request) -> Json:
        self._curator.copy_tags(request.number, request.position or 0)
        return {}

    def complete(self, request: _Request) -> Json:
        return {"tags": self._curator.completions(request.text)}

    def find(self, request: _Request) -> Json:
        return {"position": self._curator.find(request.text, request.number)}


def _card(card: Card) -> Json:
    lines = _set(card.path, card.place, card.lines)
    return {"number": card.number, "name": card.name, "file": card.file, "lines": lines}


@lru_cache(maxsize=256)
def _set(path: Path, place: int, lines: tuple[str, ...]) -> list[tuple[str, int]]:
    """Each line's outline and width, glyph by glyph as training sees them. No font, no lines."""
    try:
        face = open_font(path.read_bytes()).faces[place]
    except (OSError, IndexError, InputError):
        return []
    scale, found = _EM / face.upem, []
    for line in lines:
        paths, x = [], 0.0
        for char in line:
            shown = char != " " and char in face.glyph_ids
            outline = face.outline(char) if shown else Outline()
            paths.append(svg_path(outline.transformed((scale, 0, 0, -scale, x, 0))))
            x += face.advance(char) * scale if shown else _EM / 3
        found.append(("".join(paths), round(x)))
    return found
