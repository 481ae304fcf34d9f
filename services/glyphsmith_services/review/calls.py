"""What the page may ask for. Outlines travel only when they are about to be shown."""

import unicodedata
from importlib.resources import files

from pydantic import BaseModel, Field

from glyphsmith.errors import InputError
from glyphsmith.fonts.container import open_font
from glyphsmith_services.pages.loopback import LoopbackServer, calls_of
from glyphsmith_services.review.company import Company
from glyphsmith_services.review.drawing import Drawing
from glyphsmith_services.review.session import Review
from glyphsmith_services.review.typesetting import Shape, Typesetter

Json = dict[str, object]
_MEASURED = 100


class _Request(BaseModel, extra="forbid"):
    char: str = ""
    chars: list[str] = Field([], max_length=500)
    key: str = ""


def offer_review(server: LoopbackServer, review: Review) -> None:
    page = _Page(review)
    methods = (
        *(page.overview, page.shapes, page.context, page.candidates, page.advice),
        *(page.accept, page.reject, page.undo, page.redraw, page.save),
    )
    server.offer(files(__package__) / "page", calls_of(_Request, *methods))


class _Page:
    def __init__(self, review: Review) -> None:
        self._review, self._own = review, review.font.faces[0]
        self._completed = open_font(review.completion.font).faces[0]
        self._company = Company(self._own, self._completed)
        self._typesetter = Typesetter(self._completed, review.confidence.keys() - review.failures)

    def overview(self, _: _Request) -> Json:
        review, own, report = self._review, self._own, self._review.completion.report
        chars = sorted(self._completed.chars)
        boxes = [self._completed.outline(c).bounds for c in chars[:: len(chars) // _MEASURED + 1]]
        marks = (c for c in review.confidence if unicodedata.category(c) == "Mn" and c in chars)
        # A tone mark may be stacked on a vowel, which leaves it higher than it is drawn.
        stacked = max((self._completed.outline(mark).bounds.height for mark in marks), default=0)
        left_out = [f for f in report.failed if f.char not in review.failures]
        return {
            "family": own.family,
            "style": own.style,
            "output": review.assignment.output.name,
            "top": max(own.upem / 2, *(box.top for box in boxes)) + stacked,
            "bottom": min(0, *(box.bottom for box in boxes)),
            "upem": own.upem,
            "guides": [0, *(own.outline(char).bounds.top for char in "xH" if char in own.chars)],
            "notes": [*report.notes, *(f"{f.char} was not made: {f.reason}." for f in left_out)],
            "queue": [
                (c, round(sure, 2), review.status(c)) for c, sure in review.confidence.items()
            ],
            "saved": review.is_saved,
        }

    def shapes(self, request: _Request) -> Json:
        return {char: self._shape(self._known(char)) for char in request.chars}

    def context(self, request: _Request) -> Json:
        char = self._known(request.char)
        lineup = self._typesetter.line(self._company.lineup(char))
        passage = self._typesetter.line(self._company.passage(char))
        return self.candidates(request) | {
            "name": unicodedata.name(char, ""),
            "failure": self._review.failures.get(char),
            "lineup": lineup,
            "passage": passage,
            "shapes": {name: self._shape(name) for name in {s["name"] for s in lineup + passage}},
        }

    def candidates(self, request: _Request) -> Json:
        char, studio = self._known(request.char), self._review.studio
        # Asked first: once the studio is idle, all that it drew is among the candidates.
        busy, current = studio.is_busy(char), self._review.current(char)
        return {
            "busy": busy,
            "activity": studio.activity,
            "trouble": studio.errors.get(char),
            "current": current and current.key,
            "candidates": [*map(_candidate, self._review.candidates(char))],
        }

    def advice(self, _: _Request) -> Json:
        advice = self._review.advice()
        return {"advice": [each._asdict() | {"shape": self._shape(each.char)} for each in advice]}

    def accept(self, request: _Request) -> Json:
        self._review.accept(self._known(request.char), request.key)
        return self._outcome(request.char)

    def reject(self, request: _Request) -> Json:
        self._review.reject(self._known(request.char))
        return self._outcome(request.char)

    def undo(self, _: _Request) -> Json:
        if (char := self._review.undo()) is None:
            raise InputError("there is nothing to undo")
        return self._outcome(char)

    def redraw(self, request: _Request) -> Json:
        self._review.studio.redraw(self._known(request.char))
        return self.candidates(request)

    def save(self, _: _Request) -> Json:
        return {"added": self._review.save(), "saved": self._review.is_saved}

    def _outcome(self, char: str) -> Json:
        status, saved = self._review.status(char), self._review.is_saved
        return {"char": char, "status": status, "shape": self._shape(char), "saved": saved}

    def _known(self, char: str) -> str:
        if char not in self._review.confidence:
            raise InputError(f"{char!r} is not under review")
        return char

    def _shape(self, name: str) -> Shape:
        if len(name) > 1:
            return self._typesetter.own_shape(name)
        if drawing := self._review.current(name):
            return Shape(path=drawing.path, advance=drawing.glyph.advance)
        return Shape(path="", advance=self._own.upem // (4 if name == " " else 2))


def _candidate(drawing: Drawing) -> Json:
    commands = (points for contour in drawing.glyph.outline.contours for _, points in contour)
    return {
        "key": drawing.key,
        "label": drawing.label,
        "path": drawing.path,
        "advance": drawing.glyph.advance,
        "nodes": [[*map(float, points[-1])] for points in commands if points and points[-1]],
    }
