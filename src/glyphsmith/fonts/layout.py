"""Brings new glyphs into the font's layout rules: kerning, mark attachment and glyph classes.

Rules gain glyphs and never lose or change any, so old text is set as before.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from fontTools.ttLib import newTable
from fontTools.ttLib.tables import otTables

from glyphsmith.errors import FontError
from glyphsmith.fonts.attachment import Likeness, find_likenesses, inherit_anchors
from glyphsmith.fonts.contexts import inherit_coverage, join_contexts
from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.kerning import (
    Heirs,
    Sides,
    find_heirs,
    inherit_classes,
    inherit_kern_table,
    inherit_positioning,
)
from glyphsmith.fonts.mark_lookups import attach_new_marks
from glyphsmith.fonts.mark_places import is_mark, is_thai, place_of
from glyphsmith.fonts.tables import name_of, parse, reading
from glyphsmith.fonts.thai_forms import Form, choose_forms, thai_forms

_BASE, _MARK = 1, 3


def forms_needed(draft: Draft) -> list[Form]:
    """Extra glyphs, for a font whose first Thai marks cannot have anchors."""
    has_thai = any(is_mark(char) and is_thai(char) for char in draft.face.chars)
    wants_thai = any(is_mark(char) and is_thai(char) for char in draft.by_char)
    return (
        list(thai_forms(draft)) if wants_thai and not has_thai and _relies_on_shaper(draft) else []
    )


def extend_layout(draft: Draft, forms: list[Form]) -> None:
    if forms:
        with _if_readable(draft, "GSUB"):
            choose_forms(draft, forms)
    likenesses, loose_marks = [], []
    is_kerned = draft.tables.keys() & {"GPOS", "kern"}
    heirs = find_heirs(draft, draft.key_of) if is_kerned else Sides({}, {})
    if any(heirs) and "kern" in draft.tables:
        with _if_readable(draft, "kern"):
            inherit_kern_table(draft, heirs)
    with _if_readable(draft, "GPOS"):
        likenesses = find_likenesses(draft)
        loose_marks = _loose_marks(draft, likenesses)
        _extend_positioning(draft, heirs, likenesses, loose_marks)
    marks = _mark_heirs(draft, likenesses)
    if marks and "GSUB" in draft.tables:
        with _if_readable(draft, "GSUB"):
            join_contexts(draft, marks)
    if loose_marks or "GDEF" in draft.tables:
        with _if_readable(draft, "GDEF"):
            _classify(draft, marks, from_scratch=bool(loose_marks))


@contextmanager
def _if_readable(draft: Draft, tag: str) -> Iterator[None]:
    try:
        with reading(f"The font's {tag} table"):
            yield
    except FontError as error:
        draft.notes.append(f"{error}, so it was copied and does not cover new glyphs.")


def _loose_marks(draft: Draft, likenesses: list[Likeness]) -> list[str]:
    """New marks that need lookups of their own."""
    settled = {likeness.addition.glyph.char for likeness in likenesses}
    marks = [char for char in draft.by_char if place_of(char) and char not in settled]
    if marks and _relies_on_shaper(draft):
        draft.notes.append(
            "The font leaves its marks for the shaper to place, and anchors would turn that off, "
            "so new marks have none."
        )
        return []
    return marks


def _mark_heirs(draft: Draft, likenesses: list[Likeness]) -> Heirs:
    heirs: Heirs = {}
    for likeness in likenesses:
        if likeness.addition.is_mark:
            heirs.setdefault(draft.key_of(likeness.model), []).append(likeness.addition.key)
    return heirs


def _relies_on_shaper(draft: Draft) -> bool:
    """Shapers place marks by guesswork in a font with no GPOS at all, except in Thai."""
    face = draft.face
    marks = filter(is_mark, () if "GPOS" in face.tables else face.chars)
    return any(face.advance(mark) or not is_thai(mark) for mark in marks)


def _extend_positioning(
    draft: Draft, heirs: Sides, likenesses: list[Likeness], loose_marks: list[str]
) -> None:
    present = "GPOS" in draft.tables
    if not (loose_marks or (present and (any(heirs) or likenesses))):
        return
    font = parse(draft.tables, "GPOS") if present else parse(draft.tables)
    kerned = present and inherit_positioning(font["GPOS"].table, heirs)
    if likenesses:
        inherit_anchors(font["GPOS"].table, draft, likenesses)
    if loose_marks:
        attach_new_marks(font, draft, loose_marks)
    if kerned or likenesses or loose_marks:
        draft.tables["GPOS"] = font["GPOS"].compile(font)


def _classify(draft: Draft, marks: Heirs, *, from_scratch: bool) -> None:
    if "GDEF" in draft.tables:
        font = parse(draft.tables, "GDEF")
    else:
        font = parse(draft.tables)
        font["GDEF"] = newTable("GDEF")
        font["GDEF"].table = otTables.GDEF()
        font["GDEF"].table.Version = 0x00010000
    gdef = font["GDEF"].table
    if not getattr(gdef, "GlyphClassDef", None):
        if not from_scratch:
            return
        # What a shaper assumes when a font does not say.
        gdef.GlyphClassDef = otTables.GlyphClassDef()
        gdef.GlyphClassDef.classDefs = {
            name_of(glyph_id): _MARK if is_mark(char) else _BASE
            for char, glyph_id in draft.face.glyph_ids.items()
        }
    for addition in draft.additions:
        gdef.GlyphClassDef.classDefs[addition.key] = _MARK if addition.is_mark else _BASE
    # Lookups see only the marks of their own class or set.
    inherit_classes(getattr(gdef, "MarkAttachClassDef", None), marks)
    for coverage in getattr(getattr(gdef, "MarkGlyphSetsDef", None), "Coverage", ()):
        inherit_coverage(coverage, marks)
    draft.tables["GDEF"] = font["GDEF"].compile(font)
