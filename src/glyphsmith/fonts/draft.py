"""A face on its way to being written. Each stage of the writer edits the tables that it knows."""

import unicodedata
from dataclasses import dataclass, field
from functools import cached_property

from glyphsmith.fonts.face import Face
from glyphsmith.fonts.shape import Shape
from glyphsmith.fonts.tables import name_of
from glyphsmith.glyph import NewGlyph


@dataclass(frozen=True)
class Addition:
    glyph: NewGlyph
    glyph_id: int
    shape: Shape

    @property
    def key(self) -> str:
        """What a parsed table calls it."""
        return name_of(self.glyph_id)

    @property
    def is_mark(self) -> bool:
        return is_mark(self.glyph.char)


def is_mark(char: str) -> bool:
    return unicodedata.category(char) == "Mn"


@dataclass
class Draft:
    face: Face
    additions: list[Addition]
    tables: dict[str, bytes]
    notes: list[str] = field(default_factory=list)

    @property
    def glyph_count(self) -> int:
        return self.face.glyph_count + len(self.additions)

    @cached_property
    def by_char(self) -> dict[str, Addition]:
        return {addition.glyph.char: addition for addition in self.additions}

    def old_base(self, addition: Addition) -> str | None:
        """The font's own character at the end of the chain of bases, if there is one."""
        char, seen = addition.glyph.base, set()
        while char in self.by_char and char not in seen:
            seen.add(char)
            char = self.by_char[char].glyph.base
        return char if char in self.face.chars else None
