"""New glyphs join the font's own mark attachment by taking the anchors of an old glyph like them.

A letter follows its base, or else the letter of its kind that is nearest in size. A mark follows
the nearest mark that goes in the same place. Anchors move by as much as the outlines differ.
"""

import unicodedata
from collections import defaultdict
from copy import copy
from dataclasses import dataclass
from typing import Any

from fontTools.ttLib.tables import otTables

from glyphsmith.fonts.anchors import MARK_TO_BASE, MARK_TO_MARK, Attachment, positioning_subtables
from glyphsmith.fonts.draft import Addition, Draft
from glyphsmith.fonts.mark_places import is_mark, is_thai, measure_slant, place_of
from glyphsmith.fonts.tables import name_of
from glyphsmith.outlines.outline import Bounds, Point


@dataclass(frozen=True)
class Likeness:
    """A new glyph and the old one whose anchors it takes."""

    addition: Addition
    model: str
    old: Bounds
    new: Bounds
    # How far right of the model the new glyph sits, and how far anchors lean as they rise.
    dx: float
    slant: float

    def seat(self, x: float, y: float) -> Point:
        """An anchor for further marks moves out past whatever was added on its side."""
        old, new, dy = self.old, self.new, 0.0
        if y > old.bottom + 0.6 * old.height and abs(new.top - old.top) > 0.02 * old.height:
            dy = new.top - min(old.top, y) if new.top > old.top else new.top - old.top
        elif y < old.bottom + 0.3 * old.height and abs(new.bottom - old.bottom) > 0.02 * old.height:
            dy = new.bottom - old.bottom
        return x + self.dx + self.slant * dy, y + dy

    def handle(self, x: float, y: float) -> Point:
        """A mark's own anchor keeps its distance from the edge that faces the letter."""
        place = place_of(self.model)
        above = place is None or place.is_above
        dy = self.new.bottom - self.old.bottom if above else self.new.top - self.old.top
        return x + self.dx, y + dy


def find_likenesses(draft: Draft) -> list[Likeness]:
    face, outlines = draft.face, draft.outlines
    kinds = {_kind(addition.glyph.char) for addition in draft.additions} - {None}
    candidates = defaultdict(list)
    for char in sorted(face.reference_chars - draft.by_char.keys()):
        if (kind := _kind(char)) in kinds:
            anchors = face.anchors(char)
            if anchors.mark if is_mark(char) else anchors.base:
                candidates[kind].append(char)
    slant = measure_slant(outlines) if candidates else 0
    found = []
    for addition in draft.by_char.values():
        char = addition.glyph.char
        base = None if addition.is_mark else draft.old_base(addition)
        if base and face.anchors(base).base:
            old, new = face.outline(base).bounds, outlines[char].bounds
            found.append(Likeness(addition, base, old, new, 0, slant))
        elif not base and (models := candidates.get(_kind(char))):
            new = outlines[char].bounds
            model = min(models, key=lambda old: _distance(char, new, old, outlines[old].bounds))
            old = outlines[model].bounds
            right, left = new.right - old.right, new.left - old.left
            dx = right if is_thai(char) else (left + right) / 2
            found.append(Likeness(addition, model, old, new, dx, slant))
    return found


def _kind(char: str) -> str | None:
    category = unicodedata.category(char)
    if category == "Mn":
        return place_of(char)
    if category in ("Lu", "Ll"):
        return category
    return "Thai" if "ก" <= char <= "ฮ" else None


def _distance(char: str, new: Bounds, model: str, old: Bounds) -> tuple[bool, float]:
    size = abs(new.top - old.top) + abs(new.bottom - old.bottom) + abs(new.width - old.width) / 2
    return unicodedata.combining(char) != unicodedata.combining(model), size


def inherit_anchors(gpos: Any, draft: Draft, likenesses: list[Likeness]) -> None:
    """`likenesses` come in glyph order, which keeps each coverage sorted."""
    models = [name_of(draft.face.glyph_ids[likeness.model]) for likeness in likenesses]
    for _, _, subtable in positioning_subtables(gpos, MARK_TO_BASE, MARK_TO_MARK):
        old = Attachment.of(subtable)
        handles = dict(zip(old.marks, old.mark_records, strict=False))
        seats = dict(zip(old.bases, old.base_anchors, strict=False))
        for likeness, model in zip(likenesses, models, strict=True):
            if likeness.addition.is_mark and model in handles:
                record = copy(handles[model])
                record.MarkAnchor = _moved(record.MarkAnchor, likeness.handle)
                old.marks.append(likeness.addition.key)
                marks = subtable.MarkArray if _is_base(subtable) else subtable.Mark1Array
                marks.MarkRecord = [*marks.MarkRecord, record]
            if model in seats:
                old.bases.append(likeness.addition.key)
                _append_seats(subtable, [_moved(anchor, likeness.seat) for anchor in seats[model]])


def _is_base(subtable: Any) -> bool:
    return bool(subtable.LookupType == MARK_TO_BASE)


def _append_seats(subtable: Any, anchors: list[Any]) -> None:
    if _is_base(subtable):
        (record := otTables.BaseRecord()).BaseAnchor = anchors
        subtable.BaseArray.BaseRecord = [*subtable.BaseArray.BaseRecord, record]
    else:
        (record := otTables.Mark2Record()).Mark2Anchor = anchors
        subtable.Mark2Array.Mark2Record = [*subtable.Mark2Array.Mark2Record, record]


def _moved(anchor: Any, move: Any) -> Any:
    """The copy keeps the anchor's variation along the axes."""
    if anchor is None:
        return None
    x, y = move(anchor.XCoordinate, anchor.YCoordinate)
    moved = copy(anchor)
    moved.XCoordinate, moved.YCoordinate = round(x), round(y)
    if moved.Format == 2:
        # That format names a point of the old glyph's outline.
        moved.Format = 1
    return moved
