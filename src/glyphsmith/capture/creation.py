"""From a seed to a whole font: what to ask of completion, and the spacing and kerning after it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from string import digits, punctuation
from typing import TypeVar

from glyphsmith.capture.kerning import kerned, kerned_like
from glyphsmith.capture.spacing import evenly_spaced
from glyphsmith.capture.typeface import Glyph, Seed, Typeface
from glyphsmith.charsets.catalog import charset, is_han
from glyphsmith.charsets.han_forms import NATIONAL_SETS, han_form
from glyphsmith.charsets.selection import Selection, resolve
from glyphsmith.completion.report import Failed, Kept, Made, Report
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.draft import listed

# What any text needs beside its letters.
SIGNS = digits + punctuation + "‘’“”‚„–—…"
_SCRIPTS = ("latin-core", "cyrillic", "greek", "thai", "kana", "hangul")
Entry = TypeVar("Entry", Kept, Made, Failed)


@dataclass(frozen=True)
class Order:
    """The font always gets the seed's characters and the signs, whatever else is selected."""

    selection: Selection
    seed: Seed

    @cached_property
    def begun(self) -> str:
        """Those that the seed has, and those that it should have had."""
        chars = [*self.seed.pictured, *self.seed.made, *self.seed.lost]
        return "".join(dict.fromkeys(chars))

    @cached_property
    def filled_out(self) -> tuple[str, ...]:
        """One letter begins a script: unlike a font, a picture holds none by accident."""
        if self.selection != Selection() or self.seed.model:
            return ()
        pictured = frozenset(self.begun)
        names = [name for name in _SCRIPTS if not pictured.isdisjoint(charset(name))]
        if pictured.intersection(charset("vietnamese")).difference(charset("latin-core")):
            names.append("vietnamese")
        if any(map(is_han, pictured)):
            names.append(NATIONAL_SETS[han_form((), pictured)])
        return tuple(names)

    @property
    def everything(self) -> Selection:
        # Line ends keep a combining mark from joining the character before it.
        chars = "\n".join([self.selection.chars, *self.begun, SIGNS])
        return replace(
            self.selection, chars=chars, charsets=self.selection.charsets + self.filled_out
        )

    def account(self, report: Report) -> Report:
        """The report on `everything`, cut down to what was selected if anything was."""
        # Its own notes are about the seed, which the user never sees.
        seed, notes = self.seed, list(self.seed.notes)
        kept = [entry for entry in report.kept if entry.char not in seed.made]
        if unclear := set(seed.pictured) - {entry.char for entry in kept}:
            notes.append(f"Not clear in the picture, so not taken from it: {listed(unclear)}.")
        made = [
            Made(char=c, method=seed.method, confidence=round(n, 3)) for c, n in seed.made.items()
        ]
        selection = self.everything if self.selection == Selection() else self.selection
        asked = {c: n for n, c in enumerate(resolve(selection, frozenset(self.begun)).chars)}
        if lost := {entry.char for entry in report.failed} - asked.keys():
            notes.append(f"Not asked for, and could not be made: {listed(lost)}.")

        def selected(entries: Iterable[Entry]) -> tuple[Entry, ...]:
            return tuple(
                sorted((e for e in entries if e.char in asked), key=lambda e: asked[e.char])
            )

        lists = {
            "kept": selected(kept),
            "made": selected([*made, *report.made]),
            "failed": selected(report.failed),
        }
        changes = {**lists, "notes": tuple(notes), "filled_out": self.filled_out}
        return report.model_copy(update=changes)


def finished(seed: Seed, completed: bytes) -> Typeface:
    """Pictured and drawn letters are spaced by one rule, so neither stands out in a word."""
    face = open_font(completed).faces[0]
    glyphs = {char: Glyph(face.outline(char), face.advance(char)) for char in sorted(face.chars)}
    typeface = replace(seed.typeface, glyphs=glyphs)
    return kerned_like(typeface, seed.model) if seed.model else kerned(evenly_spaced(typeface))
