"""A font in the making, and the UFO and binary files that it becomes."""

import io
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import median
from typing import Any, NamedTuple

import ufo2ft
import ufoLib2
from fontTools.pens.roundingPen import RoundingPen
from fontTools.unicodedata import ot_tags_from_script, script

from glyphsmith.capture.placement import UPEM
from glyphsmith.errors import VerificationError
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.glyph_names import fresh_names
from glyphsmith.fonts.mark_places import MarkPlaces, place_of
from glyphsmith.fonts.verification import sanitizer_errors
from glyphsmith.glyph import Method
from glyphsmith.outlines.outline import Outline

# The same pictures give the same bytes.
_CREATED = "2000/01/01 00:00:00"


class Glyph(NamedTuple):
    outline: Outline
    advance: int


# Each side of a pair is a class of characters that kern alike.
Kerning = dict[tuple[str, str], int]


@dataclass(frozen=True)
class Typeface:
    # Run per unit of rise.
    slant: float
    glyphs: dict[str, Glyph]
    kerning: Kerning = field(default_factory=dict)
    family: str = "Captured"
    # Fields of the UFO's font info, over the defaults.
    info: Mapping[str, object] = field(default_factory=dict)

    def height(self, chars: str, usual: float) -> float:
        """How high those of `chars` that it has reach, or else `usual`."""
        tops = [self.glyphs[char].outline.bounds.top for char in chars if char in self.glyphs]
        return median(tops or [usual])

    @property
    def x_height(self) -> float:
        return self.height("xzvwunmreoасхнο", 0.536 * UPEM)

    @property
    def cap_height(self) -> float:
        return self.height("HEFTILZNMABDPRНЕТΗΕΤ", 0.714 * UPEM)

    def to_ufo(self) -> Any:
        ufo = ufoLib2.Font()
        chars = sorted(self.glyphs)
        names = dict(zip(chars, fresh_names(chars, ()), strict=True))
        for char, name in names.items():
            glyph = ufo.newGlyph(name)
            glyph.unicodes, glyph.width = [ord(char)], self.glyphs[char].advance
            self.glyphs[char].outline.draw(RoundingPen(glyph.getPen()))
        ufo.glyphOrder = list(names.values())
        for (left, right), amount in self.kerning.items():
            pair = (f"public.kern1.{names[left[0]]}", f"public.kern2.{names[right[0]]}")
            for group, members in zip(pair, (left, right), strict=True):
                if group not in ufo.groups:
                    ufo.groups[group] = [names[char] for char in members]
            ufo.kerning[pair] = amount
        # Without these, marks would attach only in text of no known script.
        tags = [
            "DFLT",
            *sorted({t for c in chars for t in ot_tags_from_script(script(c))} - {"DFLT"}),
        ]
        ufo.features.text = "".join(f"languagesystem {tag} dflt;\n" for tag in tags)
        self._add_anchors(ufo, names)
        self._describe(ufo.info)
        return ufo

    def to_bytes(self, suffix: str = ".ttf") -> bytes:
        """.otf has PostScript outlines, and any other suffix TrueType ones."""
        compiler = ufo2ft.compileOTF if suffix == ".otf" else ufo2ft.compileTTF
        font = compiler(self.to_ufo(), inplace=True)
        font.flavor = suffix[1:] if suffix.startswith(".woff") else None
        font["head"].modified, font.recalcTimestamp = font["head"].created, False
        font.save(file := io.BytesIO())
        if errors := sanitizer_errors(file.getvalue()):
            raise VerificationError(f"the new font fails the OpenType Sanitizer: {min(errors)}")
        return file.getvalue()

    def _describe(self, info: Any) -> None:
        boxes = [glyph.outline.bounds for glyph in self.glyphs.values()]
        top = math.ceil(max(0.95 * UPEM, *(box.top for box in boxes)))
        bottom = math.floor(min(-0.25 * UPEM, *(box.bottom for box in boxes)))
        info.familyName, info.styleName, info.unitsPerEm = self.family, "Regular", UPEM
        info.versionMajor, info.versionMinor, info.openTypeHeadCreated = 1, 0, _CREATED
        info.xHeight, info.capHeight = round(self.x_height), round(self.cap_height)
        info.ascender, info.descender = round(0.8 * UPEM), round(-0.2 * UPEM)
        # One set of line metrics for every platform, and none that clips.
        info.openTypeHheaAscender = info.openTypeOS2TypoAscender = info.openTypeOS2WinAscent = top
        info.openTypeHheaDescender = info.openTypeOS2TypoDescender = bottom
        info.openTypeOS2WinDescent = -bottom
        info.openTypeHheaLineGap = info.openTypeOS2TypoLineGap = 0
        # No limit on embedding: the font is the user's own.
        info.openTypeOS2Type = []
        info.italicAngle = -round(math.degrees(math.atan(self.slant)), 1)
        for name, value in self.info.items():
            setattr(info, name, value)

    def _add_anchors(self, ufo: Any, names: dict[str, str]) -> None:
        outlines = {char: glyph.outline for char, glyph in self.glyphs.items() if glyph.outline}
        places = MarkPlaces(outlines, UPEM)
        for place in sorted(set(filter(None, map(place_of, outlines)))):
            for char in outlines:
                points = {}
                if place_of(char) is place:
                    points[f"_{place}"] = places.handle(char, place)
                if place_of(char) is place or place.occurs_on(char):
                    points[str(place)] = places.seat(char, place)
                for name, (x, y) in points.items():
                    ufo[names[char]].appendAnchor({"name": name, "x": round(x), "y": round(y)})


@dataclass(frozen=True)
class Seed:
    """The glyphs that a new font starts from, and where they came from."""

    typeface: Typeface
    # What the pictures were said to show. Any that was unclear is not in the typeface as pictured.
    pictured: str = ""
    # The confidence in each character that was made, not taken from a picture.
    made: Mapping[str, float] = field(default_factory=dict)
    method: Method = Method.GENERATE
    notes: tuple[str, ...] = ()
    # Characters that could not bear a change of attributes, and have to be drawn anew.
    lost: str = ""
    # The font that it was redrawn from, whose spacing and kerning it keeps.
    model: Face | None = None
