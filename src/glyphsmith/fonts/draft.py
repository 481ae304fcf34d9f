"""A face on its way to being written. Each stage of the writer edits the tables that it knows."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from glyphsmith.fonts.face import Face
from glyphsmith.fonts.mark_places import is_mark
from glyphsmith.fonts.shape import Shape
from glyphsmith.fonts.tables import name_of
from glyphsmith.glyph import NewGlyph
from glyphsmith.outlines.outline import Outline

_LISTED = 20


@dataclass(frozen=True)
class Addition:
    glyph: NewGlyph
    glyph_id: int
    shape: Shape
    # False for another form of a character, which only a layout rule can call for.
    is_mapped: bool = True

    @property
    def key(self) -> str:
        """What a parsed table calls it."""
        return name_of(self.glyph_id)

    @property
    def is_mark(self) -> bool:
        return is_mark(self.glyph.char)


def listed(chars: Iterable[str]) -> str:
    """For a note: the first few, and a count of the rest."""
    ordered = sorted(chars)
    more = f" and {len(ordered) - _LISTED:,} more" if len(ordered) > _LISTED else ""
    return " ".join(ordered[:_LISTED]) + more


class Outlines(Mapping[str, Outline]):
    """Every inked character, old or new. Old ones are read when first asked for."""

    def __init__(self, face: Face, glyphs: Iterable[NewGlyph]) -> None:
        self._face = face
        self._read = {glyph.char: glyph.outline for glyph in glyphs}
        self._chars = face.reference_chars | self._read.keys()

    def __getitem__(self, char: str) -> Outline:
        if char not in self._read:
            self._read[char] = self._face.outline(char)
        return self._read[char]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._chars))

    def __len__(self) -> int:
        return len(self._chars)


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
        return {addition.glyph.char: addition for addition in self.additions if addition.is_mapped}

    @cached_property
    def outlines(self) -> Outlines:
        return Outlines(self.face, (addition.glyph for addition in self.by_char.values()))

    def key_of(self, char: str) -> str:
        """What a parsed table calls the character's glyph."""
        new = self.by_char.get(char)
        return new.key if new else name_of(self.face.glyph_ids[char])

    def advance(self, char: str) -> int:
        return self.by_char[char].glyph.advance if char in self.by_char else self.face.advance(char)

    def root(self, addition: Addition) -> Addition:
        """The last new glyph in the chain of its bases."""
        seen = {addition.glyph.char}
        while (base := addition.glyph.base) in self.by_char and base not in seen:
            seen.add(base)
            addition = self.by_char[base]
        return addition

    def old_base(self, addition: Addition) -> str | None:
        """The font's own character at the end of the chain of bases, if there is one."""
        base = self.root(addition).glyph.base
        return base if base in self.face.chars else None
