"""Stacks new Thai marks in a font that must not be given a GPOS table.

A shaper places Latin marks by itself only while the font has no GPOS. So Thai is done as it was
before anchors: each mark gets copies that sit higher, further left or lower, and GSUB picks one by
what comes before it.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from fontTools.otlLib.builder import ReverseChainSingleSubstBuilder

from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.mark_lookups import add_feature, prepared
from glyphsmith.fonts.mark_places import THAI_ASCENDERS, MarkPlaces, Place, place_of
from glyphsmith.fonts.tables import name_of, parse
from glyphsmith.glyph import NewGlyph

_TONES, _DESCENDERS = "\u0e48\u0e49\u0e4a\u0e4b\u0e4c", "ฎฏญฐ"


class Form(NamedTuple):
    """A moved copy of a mark, and the characters that call for it, in the order of the text."""

    glyph: NewGlyph
    after: tuple[list[str], ...]


def thai_forms(draft: Draft) -> Iterator[Form]:
    """The more particular come first."""
    places, chars = MarkPlaces(draft.outlines, draft.face.upem), list(draft.outlines)
    above, below = ([c for c in chars if place_of(c) is p] for p in Place if p.is_thai)
    vowels = [char for char in above if char not in _TONES]
    tall, deep = ([c for c in chars if c in kind] for kind in (THAI_ASCENDERS, _DESCENDERS))

    def move(mark: str, place: Place, onto: list[str], axis: int) -> list[float]:
        """For each of `onto`, how far the mark must go to sit on it."""
        advances = (draft.advance(char) if axis == 0 else 0 for char in onto)
        return [
            places.seat(char, place)[axis] - advance - places.handle(mark, place)[axis]
            for char, advance in zip(onto, advances, strict=True)
        ] or [0]

    for mark in above + below:
        glyph = draft.by_char[mark].glyph
        found: list[tuple[float, float, tuple[list[str], ...]]] = []
        if mark in below:
            found.append((0.0, min(0, *move(mark, Place.THAI_BELOW, deep, 1)), (deep,)))
        else:
            left = min(0, *move(mark, Place.THAI_ABOVE, tall, 0))
            if mark in _TONES:
                up = max(0, *move(mark, Place.THAI_ABOVE, vowels, 1))
                found += [(left, up, (tall, vowels)), (0, up, (vowels,)), (left, 0, (tall, below))]
            found.append((left, 0, (tall,)))
        for dx, dy, after in found:
            if all(after):
                moved = glyph.outline.moved(round(dx), round(dy))
                yield Form(replace(glyph, outline=moved), after)


def choose_forms(draft: Draft, forms: list[Form]) -> None:
    """`forms` are the draft's last additions."""
    font = parse(draft.tables, *draft.tables.keys() & {"GSUB"})
    # It works from the end of the text, so the marks before each are still their plain selves.
    builder = ReverseChainSingleSubstBuilder(font, None)
    for glyph_id, (glyph, after) in enumerate(forms, draft.glyph_count - len(forms)):
        before = [{draft.key_of(char) for char in chars} for chars in after]
        builder.rules.append((before, [], {draft.key_of(glyph.char): name_of(glyph_id)}))
    add_feature(prepared(font, "GSUB", ["thai"]), "ccmp", builder.build())
    draft.tables["GSUB"] = font["GSUB"].compile(font)
