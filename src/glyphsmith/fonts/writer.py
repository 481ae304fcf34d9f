"""Writes a font with new glyphs after its old ones.

It only appends, so every glyph id that the font's tables mention stays valid. A table that needs no
edit is copied as bytes. The same input always gives the same bytes: not even the date is changed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from glyphsmith.cores import spread
from glyphsmith.errors import FontError
from glyphsmith.fonts.container import FontFile
from glyphsmith.fonts.draft import Addition, Draft
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.glyph_names import append_post_names
from glyphsmith.fonts.layout import extend_layout, forms_needed
from glyphsmith.fonts.limits import MAX_GLYPHS
from glyphsmith.fonts.mapping import map_characters
from glyphsmith.fonts.metrics import append_metrics
from glyphsmith.fonts.naming import check_family, settle_name
from glyphsmith.fonts.overlap import without_overlaps
from glyphsmith.fonts.postscript import append_cff
from glyphsmith.fonts.shape import Shape
from glyphsmith.fonts.side_tables import settle_side_tables
from glyphsmith.fonts.tables import patched, reading
from glyphsmith.fonts.truetype import append_truetype
from glyphsmith.glyph import NewGlyph

# New glyphs by the index of their face.
Additions = Mapping[int, Sequence[NewGlyph]]
# How many go to one core at a time.
GLYPHS_AT_ONCE = 400


@dataclass(frozen=True)
class Written:
    data: bytes
    notes: tuple[str, ...]


def check_room(face: Face, count: int) -> None:
    room = MAX_GLYPHS - face.glyph_count
    if count > room:
        raise FontError(
            f"the font has room for {room:,} more glyphs, not {count:,}: "
            f"the format holds {MAX_GLYPHS:,} at most"
        )


def write_font(font: FontFile, additions: Additions, family: str | None = None) -> Written:
    """`family` names the result. Without it the name stays, unless the licence reserves it."""
    if family is not None:
        check_family(family)
    elif not any(additions.values()):
        return Written(font.data, ())
    drafts = [_extended(face, additions.get(face.index, ())) for face in font.faces]
    for draft in drafts:
        with reading("the font's name table"):
            settle_name(draft, family, font.faces[0].family)
    notes = dict.fromkeys(note for draft in drafts for note in draft.notes)
    return Written(font.repacked([draft.tables for draft in drafts]), tuple(notes))


def new_draft(face: Face, glyphs: Sequence[NewGlyph]) -> Draft:
    check_room(face, len(glyphs))
    # In code point order, runs of characters get runs of ids, which keeps `cmap` small.
    ordered = sorted(glyphs, key=lambda glyph: glyph.char)
    shapes = spread(lambda piece: [_stored_shape(face, g) for g in piece], ordered, GLYPHS_AT_ONCE)
    additions = [
        Addition(glyph, glyph_id, shape)
        for glyph_id, (glyph, shape) in enumerate(
            zip(ordered, shapes, strict=True), face.glyph_count
        )
    ]
    return Draft(face, additions, dict(face.tables))


def _extended(face: Face, glyphs: Sequence[NewGlyph]) -> Draft:
    draft = new_draft(face, glyphs)
    if not glyphs:
        return draft
    forms = forms_needed(draft)
    check_room(face, len(glyphs) + len(forms))
    draft.additions += [
        Addition(form.glyph, glyph_id, _stored_shape(face, form.glyph), is_mapped=False)
        for glyph_id, form in enumerate(forms, draft.glyph_count)
    ]
    draft.tables["maxp"] = patched(draft.tables["maxp"], 4, "H", draft.glyph_count)
    with reading("the font"):
        _append_outlines(draft)
        append_metrics(draft)
        map_characters(draft)
        append_post_names(draft)
        settle_side_tables(draft)
    extend_layout(draft, forms)
    return draft


def _append_outlines(draft: Draft) -> None:
    if draft.tables.get("glyf"):
        append_truetype(draft)
    elif "CFF2" not in draft.tables:
        append_cff(draft)
    if draft.tables.keys() & {"gvar", "CFF2"}:
        # Slow to import.
        from glyphsmith.fonts.variations import append_cff2, append_gvar

        (append_gvar if draft.tables.get("glyf") else append_cff2)(draft)


def _stored_shape(face: Face, glyph: NewGlyph) -> Shape:
    # Masters must keep the same points, so variable fonts keep their overlaps, as is usual.
    outline = glyph.outline if "fvar" in face.tables else without_overlaps(glyph.outline)
    return Shape.of(outline, face.upem, cubic=not face.tables.get("glyf"))
