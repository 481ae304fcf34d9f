"""One typeface of a font file, as the drawing stages see it: characters, outlines and widths.

A character map promises more than it keeps: fonts map letters to blank glyphs, or thousands of them
to one placeholder. `chars` and `reference_chars` are what is really there.
"""

import unicodedata
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cached_property
from string import ascii_letters
from typing import Any

import uharfbuzz as hb

from glyphsmith.errors import FontError
from glyphsmith.fonts.anchors import Anchors, read_anchors
from glyphsmith.fonts.charmap import read_charmap
from glyphsmith.fonts.contours import read_outline
from glyphsmith.fonts.tables import Tables, parse, read_tables, reading
from glyphsmith.outlines.outline import Outline, Point

# A shape that stands for this many characters is a placeholder.
PLACEHOLDER_SHARE = 20
# Blank by design, though Unicode files them as letters, marks or symbols.
_FILLERS = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufffc")


def is_invisible(char: str) -> bool:
    """Whether a blank glyph is the right one for it."""
    return (
        unicodedata.category(char) in ("Zs", "Zl", "Zp", "Cc", "Cf")
        or char in _FILLERS
        or "VARIATION SELECTOR" in unicodedata.name(char, "")
    )


def _letter_of(char: str) -> str:
    parts = unicodedata.normalize("NFKD", char.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


def _accented(chars: list[str]) -> list[str]:
    return [char for char in chars if _letter_of(char) != char.casefold()]


class Face:
    """Outlines and widths are in font units, at a variable font's default location."""

    def __init__(self, sfnt: bytes, index: int = 0) -> None:
        # What FreeType or HarfBuzz can open: never WOFF.
        self.sfnt = sfnt
        self.index = index
        self.shaper: Any = hb.Font(hb.Face(sfnt, index))
        self.upem: int = self.shaper.face.upem
        self.glyph_count: int = self.shaper.face.glyph_count

    def __reduce__(self) -> tuple[type["Face"], tuple[bytes, int]]:
        return Face, (self.sfnt, self.index)

    @cached_property
    def tables(self) -> Tables:
        return read_tables(self.sfnt, self.index)

    @property
    def family(self) -> str:
        return self.name(16) or self.name(1) or "Untitled"

    @property
    def style(self) -> str:
        return self.name(17) or self.name(2) or "Regular"

    def name(self, name_id: int) -> str:
        """An entry of the name table, in English if there is one; empty if absent."""
        return str((self._names and self._names.getDebugName(name_id)) or "")

    @cached_property
    def glyph_ids(self) -> dict[str, int]:
        """Every mapped character, blank or not."""
        with reading("the font's character map"):
            charmap = read_charmap(self.tables["cmap"])
        return {
            chr(code): glyph_id
            for code, glyph_id in charmap.items()
            if glyph_id < self.glyph_count and not 0xD800 <= code <= 0xDFFF
        }

    @cached_property
    def chars(self) -> frozenset[str]:
        """Characters that are really present: one mapped to a blank glyph is missing."""
        return frozenset(
            char
            for char, glyph_id in self.glyph_ids.items()
            if char in self._boxes or is_invisible(char) or self._has_colour(glyph_id)
        )

    @cached_property
    def placeholder_chars(self) -> frozenset[str]:
        """Present, but drawn with a shape that many others share, so probably missing."""
        boxes = {char: box for char, box in self._boxes.items() if not is_invisible(char)}
        crowded = {box for box, n in Counter(boxes.values()).items() if n >= PLACEHOLDER_SHARE}
        suspects = [char for char, box in boxes.items() if box in crowded]
        # Copies of one shape have equal boxes, so few outlines need to be compared.
        glyph_ids = {self.glyph_ids[char] for char in suspects}
        shapes = {glyph_id: self._fingerprint(glyph_id) for glyph_id in glyph_ids}
        sharers = defaultdict(list)
        for char in suspects:
            sharers[shapes[self.glyph_ids[char]]].append(char)
        return frozenset(
            char
            for group in sharers.values()
            # A font of plain capitals may use one shape for A, a, À and á. The A is still an A.
            for char in (group if len(set(map(_letter_of, group))) > 4 else _accented(group))
            if len(group) >= PLACEHOLDER_SHARE
        )

    @cached_property
    def reference_chars(self) -> frozenset[str]:
        """Characters fit to show the font's style: inked, and with a shape of their own."""
        inked = frozenset(char for char in self._boxes if not is_invisible(char))
        return inked - self.placeholder_chars

    def outline(self, char: str) -> Outline:
        """Components are decomposed. Raises KeyError for a character that is not mapped."""
        return read_outline(self.shaper, self.glyph_ids[char])

    def advance(self, char: str) -> int:
        return int(self.shaper.get_glyph_h_advance(self.glyph_ids[char]))

    def anchors(self, char: str) -> Anchors:
        return self._anchors.get(self.glyph_ids.get(char, -1), Anchors())

    def mark_offset(self, base: str, mark: str) -> Point | None:
        """How far the font moves `mark`'s outline to set it on `base`, a letter or another mark."""
        return self.anchors(base).offset_of(self.anchors(mark))

    @cached_property
    def cell_width(self) -> int | None:
        """The width of a monospaced font's Latin letters. Measured, as the flag is often wrong."""
        letters = self.reference_chars.intersection(ascii_letters)
        # Only a narrow letter beside a wide one proves anything.
        if letters.isdisjoint("Iijl") or letters.isdisjoint("MWmw"):
            return None
        width, count = Counter(map(self.advance, sorted(letters))).most_common(1)[0]
        return width if width and count >= 0.95 * len(letters) else None

    @cached_property
    def _boxes(self) -> dict[str, tuple[float, ...]]:
        """The extents of each character that has ink."""
        boxes: dict[str, tuple[float, ...]] = {}
        for char, glyph_id in self.glyph_ids.items():
            extents = self.shaper.get_glyph_extents(glyph_id)
            if extents and extents.width and extents.height and not self._has_colour(glyph_id):
                boxes[char] = tuple(extents)
            # TrueType's extents are stored, and may be stale.
            elif outline := read_outline(self.shaper, glyph_id):
                bounds = outline.bounds
                if bounds.width and bounds.height:
                    boxes[char] = tuple(bounds)
        return boxes

    def _fingerprint(self, glyph_id: int) -> int:
        return hash(read_outline(self.shaper, glyph_id))

    def _has_colour(self, glyph_id: int) -> bool:
        if self.tables.keys().isdisjoint(("COLR", "SVG ", "sbix", "CBDT")):
            return False
        face = self.shaper.face
        return bool(
            face.get_glyph_color_layers(glyph_id)
            or face.glyph_has_color_paint(glyph_id)
            or face.get_glyph_color_svg(glyph_id).data
            or self.shaper.get_glyph_color_png(glyph_id).data
        )

    @cached_property
    def _names(self) -> Any:
        with suppress(FontError), reading("name"):
            return parse(self.tables, "name")["name"]
        return None

    @cached_property
    def _anchors(self) -> dict[int, Anchors]:
        # A font with no GPOS, or an unreadable one, attaches no marks.
        with suppress(FontError), reading("GPOS"):
            return read_anchors(parse(self.tables, "GPOS")["GPOS"].table)
        return {}
