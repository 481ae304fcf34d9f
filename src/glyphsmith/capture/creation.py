"""From a seed to a whole font: what to ask of completion, and the spacing and kerning after it."""

from dataclasses import dataclass, replace
from functools import cached_property
from string import digits, punctuation

from glyphsmith.capture.kerning import kerned
from glyphsmith.capture.spacing import evenly_spaced
from glyphsmith.capture.typeface import Glyph, Typeface
from glyphsmith.charsets.catalog import charset, is_han
from glyphsmith.charsets.han_forms import NATIONAL_SETS, han_form
from glyphsmith.charsets.selection import Selection, resolve
from glyphsmith.completion.report import Report
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.draft import listed

# What any text needs beside its letters.
SIGNS = digits + punctuation + "‘’“”‚„–—…"
_SCRIPTS = ("latin-core", "cyrillic", "greek", "thai", "kana", "hangul")


@dataclass(frozen=True)
class Order:
    """The font always gets the pictured characters and the signs, whatever else is selected."""

    selection: Selection
    pictured: str

    @cached_property
    def filled_out(self) -> tuple[str, ...]:
        """One letter begins a script: unlike a font, a picture holds none by accident."""
        if self.selection != Selection():
            return ()
        pictured = frozenset(self.pictured)
        names = [name for name in _SCRIPTS if not pictured.isdisjoint(charset(name))]
        if pictured.intersection(charset("vietnamese")).difference(charset("latin-core")):
            names.append("vietnamese")
        if any(map(is_han, pictured)):
            names.append(NATIONAL_SETS[han_form((), pictured)])
        return tuple(names)

    @property
    def everything(self) -> Selection:
        # Line ends keep a combining mark from joining the character before it.
        chars = "\n".join([self.selection.chars, *self.pictured, SIGNS])
        return replace(
            self.selection, chars=chars, charsets=self.selection.charsets + self.filled_out
        )

    def account(self, report: Report) -> Report:
        """The report on `everything`, cut down to what was selected if anything was."""
        # Its own notes are about the seed, which the user never sees.
        notes = []
        if unclear := set(self.pictured) - {entry.char for entry in report.kept}:
            notes.append(f"Not clear in the picture, so not taken from it: {listed(unclear)}.")
        lists = {}
        if self.selection != Selection():
            asked = set(resolve(self.selection, frozenset(self.pictured)).chars)
            if lost := {entry.char for entry in report.failed} - asked:
                notes.append(f"Not asked for, and could not be made: {listed(lost)}.")
            lists = {
                name: tuple(entry for entry in getattr(report, name) if entry.char in asked)
                for name in ("kept", "made", "failed")
            }
        changes = {**lists, "notes": tuple(notes), "filled_out": self.filled_out}
        return report.model_copy(update=changes)


def finished(seed: Typeface, completed: bytes) -> Typeface:
    """Pictured and drawn letters are spaced by one rule, so neither stands out in a word."""
    face = open_font(completed).faces[0]
    glyphs = {char: Glyph(face.outline(char), face.advance(char)) for char in sorted(face.chars)}
    return kerned(evenly_spaced(replace(seed, glyphs=glyphs)))
