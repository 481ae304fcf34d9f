"""Redraws characters in the background, and learns from the glyphs that the designer accepts.

Accepted glyphs are appended to a copy of the font, and the style is learned again from that copy.
Learning can take minutes, so it has a thread of its own: a redraw answers at once in the last style
learned, and adds to that when the new one is ready.
"""

import threading
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from glyphsmith.completion.options import Options
from glyphsmith.composition.plan import plan
from glyphsmith.engine import Progress, StyleRequest, no_progress
from glyphsmith.fonts.container import FontFile, open_font
from glyphsmith.fonts.writer import write_font
from glyphsmith.glyph import NewGlyph
from glyphsmith.imaging.canvas import Script, script_of
from glyphsmith.model.engine import LocalEngine
from glyphsmith_services.pages.loopback import explained
from glyphsmith_services.review.drawing import Drawing

if TYPE_CHECKING:
    from glyphsmith.model.style import Style


class RememberingEngine(LocalEngine):
    """Keeps the style that a completion learned, so that the first redraw need not learn it."""

    style: "Style | None" = None

    def encode_style(self, request: StyleRequest, progress: Progress = no_progress) -> "Style":
        self.style = super().encode_style(request, progress)
        return self.style


@dataclass(frozen=True)
class _Lesson:
    # The accepted glyphs that it was learned from, besides the font's own.
    accepted: list[NewGlyph]
    styles: list[tuple[str, "Style"]]


@dataclass(frozen=True)
class Commission:
    font: FontFile
    options: Options
    # Every character under review.
    chars: Sequence[str]
    accepted: Callable[[], list[NewGlyph]]
    deliver: Callable[[Drawing], None]


class Studio:
    def __init__(self, engine: RememberingEngine, commission: Commission) -> None:
        self._engine, self._commission = engine, commission
        self._lessons: dict[Script, _Lesson] = {}
        if engine.style:
            for script in engine.style.description.scripts:
                self._keep(script, engine.style, [])
        self._drawing, self._learning = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._jobs: Counter[str] = Counter()
        self._lock, self._closed = threading.Lock(), False
        # What the learning thread is doing, and why each character's last redraw broke off.
        self.activity = ""
        self.errors: dict[str, str] = {}

    def redraw(self, char: str) -> None:
        if self.is_busy(char):
            return
        self.errors.pop(char, None)
        script = script_of(char)
        # After all the variants of an older style, the new one need only add its best.
        most = 1 if script in self._lessons else None
        self._start(self._drawing, char, lambda: self._compose(char))
        self._start(self._drawing, char, lambda: self._draw(char))
        if script and self._is_stale(script):
            self._start(self._learning, char, lambda: self._learn(script, char, most))

    def is_busy(self, char: str) -> bool:
        return self._jobs[char] > 0

    def close(self) -> None:
        self._closed = True
        for thread in (self._learning, self._drawing):
            thread.shutdown(cancel_futures=True)

    def _start(self, thread: ThreadPoolExecutor, char: str, work: Callable[[], None]) -> None:
        def job() -> None:
            try:
                work()
            except CancelledError:
                pass
            except Exception as error:
                self.errors[char] = explained(error)
            finally:
                with self._lock:
                    self._jobs[char] -= 1

        with self._lock:
            self._jobs[char] += 1
        thread.submit(job)

    def _draw(self, char: str, most: int | None = None) -> None:
        script = script_of(char)
        if not script or not (lesson := self._lessons.get(script)):
            return
        taught = f", with {len(lesson.accepted):,} accepted" if lesson.accepted else ""
        for label, style in lesson.styles[:most]:
            self._stop_if_closed()
            (result,) = self._engine.generate(style, [char])
            if isinstance(result, NewGlyph):
                self._commission.deliver(Drawing(result, label + taught))

    def _compose(self, char: str) -> None:
        """A letter that was built on a new glyph is built again on the accepted drawing of it."""
        needs = {*unicodedata.normalize("NFD", char)}
        needs.update(plan(self._commission.font.faces[0], [char]).to_generate)
        if bases := [g for g in self._commission.accepted() if g.char in needs - {char}]:
            (result,) = plan(open_font(self._grown(bases)).faces[0], [char]).build({})
            if isinstance(result, NewGlyph):
                label = f"On the accepted {' '.join(base.char for base in bases)}"
                self._commission.deliver(Drawing(result, label))

    def _learn(self, script: Script, char: str, most: int | None) -> None:
        if self._is_stale(script):
            options, accepted = self._commission.options, self._accepted_in(script)
            chars = "".join(c for c in self._commission.chars if script_of(c) is script)
            try:
                self._report("studying", 0, 1)
                font, languages = self._grown(accepted), options.selection.languages
                request = StyleRequest(font, 0, chars, languages, options.tune)
                self._keep(script, self._engine.encode_style(request, self._report), accepted)
            finally:
                self.activity = ""
        self._stop_if_closed()
        self._start(self._drawing, char, lambda: self._draw(char, most))

    def _grown(self, glyphs: Sequence[NewGlyph]) -> bytes:
        font = self._commission.font
        return write_font(font, {0: standing(font, glyphs)}).data

    def _keep(self, script: Script, style: "Style", accepted: list[NewGlyph]) -> None:
        from glyphsmith_services.review.variants import variants

        self._lessons[script] = _Lesson(accepted, list(variants(style, script)))

    def _is_stale(self, script: Script) -> bool:
        lesson = self._lessons.get(script)
        return lesson is None or lesson.accepted != self._accepted_in(script)

    def _accepted_in(self, script: Script) -> list[NewGlyph]:
        return [g for g in self._commission.accepted() if script_of(g.char) is script]

    def _report(self, stage: str, done: int, total: int) -> None:
        self._stop_if_closed()
        self.activity = f"{stage}, {done:,} of {total:,}" if total > 1 else stage

    def _stop_if_closed(self) -> None:
        if self._closed:
            raise CancelledError


def standing(font: FontFile, glyphs: Sequence[NewGlyph]) -> list[NewGlyph]:
    """The glyphs, fit to be written without the rest: none kerns like one that is left out."""
    written = font.faces[0].chars.union(glyph.char for glyph in glyphs)
    return [g if g.base is None or g.base in written else replace(g, base=None) for g in glyphs]
