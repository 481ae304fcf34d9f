"""UFO sources, in and out, so that a designer can go on editing.

New glyphs go into a copy of the source, coloured so that they stand out in an editor.
"""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ufoLib2

from glyphsmith.errors import InputError
from glyphsmith.fonts.attachment import find_likenesses
from glyphsmith.fonts.container import FontFile, open_font
from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.glyph_names import fresh_names
from glyphsmith.fonts.kerning import find_heirs, inherited_pairs
from glyphsmith.fonts.mark_places import MarkPlaces, is_mark, place_of
from glyphsmith.fonts.tables import reading
from glyphsmith.fonts.ufo_compiler import compile_ufo
from glyphsmith.fonts.writer import new_draft
from glyphsmith.glyph import NewGlyph

_NEW_GLYPH_COLOUR = "1,0.75,0,1"
_KERNING_GROUPS = ("public.kern1.", "public.kern2.")


def open_ufo(path: Path) -> FontFile:
    with reading("the UFO"):
        return open_font(compile_ufo(ufoLib2.Font.open(path, lazy=False)))


def check_destination(destination: Path) -> None:
    if destination.exists():
        raise InputError(f"{destination} already exists, and a source is never overwritten")


def write_ufo(source: Path, glyphs: Sequence[NewGlyph], destination: Path) -> None:
    with reading("the UFO"):
        ufo = ufoLib2.Font.open(source, lazy=False)
        draft = new_draft(open_font(compile_ufo(ufo)).faces[0], glyphs)
    names = {chr(code): str(glyph.name) for glyph in ufo for code in glyph.unicodes}
    old_names = dict(names)
    _add_glyphs(ufo, draft, names)
    _add_anchors(ufo, draft, names, old_names)
    _add_kerning(ufo, draft, names)
    save_ufo(ufo, destination)


def save_ufo(ufo: Any, destination: Path) -> None:
    """`destination` must not exist, and appears whole or not at all."""
    check_destination(destination)
    try:
        with tempfile.TemporaryDirectory(dir=destination.parent) as folder:
            ufo.save(staged := Path(folder, destination.name))
            staged.rename(destination)
    except OSError as error:
        raise InputError(f"cannot write {destination}: {error.strerror}") from error


def _add_glyphs(ufo: Any, draft: Draft, names: dict[str, str]) -> None:
    chars = list(draft.by_char)
    for char, name in zip(chars, fresh_names(chars, ufo.keys()), strict=True):
        if char in names:
            # The blank or placeholder that held the character stays, unencoded.
            ufo[names[char]].unicodes.remove(ord(char))
        names[char] = name
        addition, glyph = draft.by_char[char], ufo.newGlyph(name)
        glyph.unicodes, glyph.width = [ord(char)], addition.glyph.advance
        glyph.markColor = _NEW_GLYPH_COLOUR
        addition.shape.draw_points(glyph.getPointPen())
        if "public.glyphOrder" in ufo.lib:
            ufo.lib["public.glyphOrder"].append(name)
        if "public.openTypeCategories" in ufo.lib:
            ufo.lib["public.openTypeCategories"][name] = "mark" if is_mark(char) else "base"


def _add_anchors(ufo: Any, draft: Draft, names: dict[str, str], old_names: dict[str, str]) -> None:
    """Old glyphs are left alone, so only new ones get the anchors of a new kind of mark."""
    for likeness in find_likenesses(draft):
        glyph = ufo[names[likeness.addition.glyph.char]]
        for anchor in ufo[old_names[likeness.model]].anchors:
            move = likeness.handle if (anchor.name or "").startswith("_") else likeness.seat
            _append_anchor(glyph, anchor.name, move(anchor.x, anchor.y))
    places = MarkPlaces(draft.outlines, draft.face.upem)
    bare = [char for char in draft.by_char if not ufo[names[char]].anchors]
    for place in sorted(set(filter(None, map(place_of, bare)))):
        kind = "top" if place.is_above else "bottom"
        for char in bare:
            if place_of(char) is place:
                _append_anchor(ufo[names[char]], f"_{kind}", places.handle(char, place))
            if place_of(char) is place or (place.occurs_on(char) and char != "◌"):
                _append_anchor(ufo[names[char]], kind, places.seat(char, place))


def _append_anchor(glyph: Any, name: str, point: tuple[float, float]) -> None:
    glyph.appendAnchor({"name": name, "x": round(point[0]), "y": round(point[1])})


def _add_kerning(ufo: Any, draft: Draft, names: dict[str, str]) -> None:
    heirs = find_heirs(draft, names.__getitem__)
    for group, members in ufo.groups.items():
        for prefix, side in zip(_KERNING_GROUPS, heirs, strict=True):
            if group.startswith(prefix):
                members += [heir for member in members for heir in side.get(member, ())]
    ufo.kerning.update(inherited_pairs(ufo.kerning, heirs))
