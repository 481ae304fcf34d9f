"""One sitting: the new glyphs in order of doubt, their candidates, and what was decided."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from glyphsmith.completion.options import Options
from glyphsmith.completion.original import Original
from glyphsmith.completion.outputs import check_outputs, write_outputs
from glyphsmith.completion.pipeline import Completion, complete_font
from glyphsmith.engine import Progress, no_progress
from glyphsmith.errors import InputError
from glyphsmith.fonts.container import FontFile, open_font
from glyphsmith.fonts.ufo import check_destination, write_ufo
from glyphsmith.fonts.verification import verify
from glyphsmith.fonts.writer import write_font
from glyphsmith.glyph import NewGlyph
from glyphsmith.imaging.canvas import script_of
from glyphsmith_services.review.advice import Suggestion, suggest
from glyphsmith_services.review.decisions import Decisions, decisions_path
from glyphsmith_services.review.drawing import Drawing
from glyphsmith_services.review.studio import Commission, RememberingEngine, Studio, standing

Status = Literal["open", "accepted", "rejected"]


@dataclass(frozen=True)
class Assignment:
    source: Original
    output: Path
    options: Options
    model: str | None = None
    # Other files that were read, and so must not be written.
    inputs: tuple[Path, ...] = ()


class Review:
    """Any thread may call it."""

    def __init__(
        self,
        assignment: Assignment,
        font: FontFile,
        completion: Completion,
        decisions: Decisions,
        engine: RememberingEngine,
    ) -> None:
        self.assignment, self.font, self.completion = assignment, font, completion
        self._decisions = decisions
        self._first = {glyph.char: Drawing.of(glyph) for glyph in completion.additions[0]}
        # A character that the model failed at may yet come out well from another start.
        self.failures = {f.char: f.reason for f in completion.report.failed if script_of(f.char)}
        confidence = {char: first.glyph.confidence for char, first in self._first.items()}
        ranked = sorted(confidence.items(), key=lambda entry: entry[1])
        self.confidence = dict.fromkeys(self.failures, 0.0) | dict(ranked)
        self._candidates = {char: [first] for char, first in self._first.items()}
        for char in self.confidence:
            self._offer_accepted(char)
        self._saved: list[NewGlyph] | None = None
        self._lock, self._saving = threading.RLock(), threading.Lock()
        chars = list(self.confidence)
        commission = Commission(font, assignment.options, chars, self._accepted, self._add)
        self.studio = Studio(engine, commission)

    def status(self, char: str) -> Status:
        latest = self._decisions.latest
        return "open" if char not in latest else "accepted" if latest[char] else "rejected"

    def current(self, char: str) -> Drawing | None:
        """The accepted drawing, or else the first."""
        return self._decisions.latest.get(char) or self._first.get(char)

    def candidates(self, char: str) -> list[Drawing]:
        """The list only grows, so a drawing keeps its number."""
        return list(self._candidates.get(char, ()))

    def accept(self, char: str, key: str) -> None:
        with self._lock:
            chosen = next((each for each in self.candidates(char) if each.key == key), None)
            if chosen is None:
                raise InputError("that drawing is not on offer; choose again")
            self._decisions.record(char, chosen)

    def reject(self, char: str) -> None:
        with self._lock:
            self._decisions.record(char, None)

    def undo(self) -> str | None:
        with self._lock:
            if char := self._decisions.undo(self.confidence):
                self._offer_accepted(char)
            return char

    def advice(self) -> list[Suggestion]:
        doubts = {}
        for char, confidence in self.confidence.items():
            if (status := self.status(char)) == "rejected":
                doubts[char] = 1.0
            elif status == "open" and confidence < 1:
                doubts[char] = 1 - confidence
        return suggest(doubts, self.font.faces[0].reference_chars)

    @property
    def is_saved(self) -> bool:
        return self._saved == self._kept()

    def save(self) -> int:
        """Writes the font without the rejected characters, and returns how many it gained."""
        source, output = self.assignment.source, self.assignment.output
        with self._saving:
            kept = self._kept()
            additions = {0: standing(self.font, kept)}
            written = write_font(self.font, additions, self.assignment.options.family)
            verify(self.font, written.data, additions)
            if source.is_ufo:
                write_ufo(source.path, additions[0], output)
            else:
                write_outputs({output: written.data})
            self._saved = kept
        return len(kept)

    def close(self) -> None:
        self.studio.close()
        # A save that has begun is finished.
        with self._saving:
            pass

    def _kept(self) -> list[NewGlyph]:
        with self._lock:
            kept = (self.current(c) for c in self.confidence if self.status(c) != "rejected")
            return [drawing.glyph for drawing in kept if drawing]

    def _accepted(self) -> list[NewGlyph]:
        return [glyph for glyph in self._kept() if self.status(glyph.char) == "accepted"]

    def _offer_accepted(self, char: str) -> None:
        """It may have been drawn in an earlier sitting."""
        accepted = self._decisions.latest.get(char)
        if accepted and all(accepted.key != each.key for each in self.candidates(char)):
            self._candidates.setdefault(char, []).append(accepted)

    def _add(self, drawing: Drawing) -> None:
        char = drawing.glyph.char
        if first := self._first.get(char):
            # However it is drawn, it kerns like the same letter.
            drawing = replace(drawing, glyph=replace(drawing.glyph, base=first.glyph.base))
        if not any(map(drawing.resembles, self.candidates(char))):
            self._candidates.setdefault(char, []).append(drawing)


@contextmanager
def open_review(assignment: Assignment, progress: Progress = no_progress) -> Iterator[Review]:
    """Completes the font and takes up the earlier decisions. Every refusal comes first."""
    source, output, options = assignment.source, assignment.output, assignment.options
    font = open_font(source.read(output))
    if len(font.faces) > 1:
        raise InputError("a collection is reviewed one face at a time: choose one with --face")
    if source.is_ufo:
        if options.family:
            raise InputError("a UFO keeps its name: leave out family")
        check_destination(output)
    check_outputs([output, decisions_path(output)], [source.path, *assignment.inputs])
    engine = RememberingEngine(assignment.model)
    if assignment.model:
        engine.load()
    with closing(Decisions(decisions_path(output), font.faces[0])) as decisions:
        completion = complete_font(font.data, options, engine, progress)
        with closing(Review(assignment, font, completion, decisions, engine)) as review:
            if not review.confidence:
                raise InputError(f"there is nothing to review: {completion.report.summary}")
            yield review
