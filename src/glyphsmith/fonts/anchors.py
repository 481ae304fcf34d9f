"""Where a font attaches marks, read from its GPOS mark-to-base and mark-to-mark lookups.

Compiled fonts no longer name their anchors. What is left is the *slot*: one mark class of one
subtable. A mark lands on a glyph when both have a point for the same slot.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from glyphsmith.fonts.tables import id_of
from glyphsmith.outlines.outline import Point

MARK_TO_BASE, MARK_TO_MARK, EXTENSION = 4, 6, 9


class Slot(NamedTuple):
    lookup: int
    subtable: int
    mark_class: int


@dataclass(frozen=True)
class Anchors:
    # Where this glyph, a letter or a mark, receives marks.
    base: dict[Slot, Point] = field(default_factory=dict)
    # The point by which this glyph, a mark, is attached.
    mark: dict[Slot, Point] = field(default_factory=dict)

    def offset_of(self, mark: "Anchors") -> Point | None:
        """How far the font moves `mark`'s outline to set it on this glyph; None if it does not."""
        shared = self.base.keys() & mark.mark.keys()
        if not shared:
            return None
        # As in a shaper: the last lookup wins, through its first subtable that applies.
        slot = max(shared, key=lambda slot: (slot.lookup, -slot.subtable))
        (base_x, base_y), (mark_x, mark_y) = self.base[slot], mark.mark[slot]
        return base_x - mark_x, base_y - mark_y


class Attachment(NamedTuple):
    """One view of both kinds of subtable, whose fields differ only in name."""

    marks: list[str]
    mark_records: list[Any]
    bases: list[str]
    base_anchors: list[list[Any]]

    @classmethod
    def of(cls, subtable: Any) -> "Attachment":
        if subtable.LookupType == MARK_TO_BASE:
            marks, mark_array = subtable.MarkCoverage, subtable.MarkArray
            bases = subtable.BaseCoverage
            rows = [record.BaseAnchor for record in subtable.BaseArray.BaseRecord]
        else:
            marks, mark_array = subtable.Mark1Coverage, subtable.Mark1Array
            bases = subtable.Mark2Coverage
            rows = [record.Mark2Anchor for record in subtable.Mark2Array.Mark2Record]
        return cls(marks.glyphs, mark_array.MarkRecord, bases.glyphs, rows)


def positioning_subtables(gpos: Any, *kinds: int) -> Iterator[tuple[int, int, Any]]:
    """(lookup index, subtable index, subtable) for the lookups of these types."""
    for lookup_index, lookup in enumerate(gpos.LookupList.Lookup if gpos.LookupList else ()):
        if lookup.LookupType in (*kinds, EXTENSION):
            for subtable_index, stored in enumerate(lookup.SubTable):
                subtable = stored.ExtSubTable if lookup.LookupType == EXTENSION else stored
                if subtable.LookupType in kinds:
                    yield lookup_index, subtable_index, subtable


def read_anchors(gpos: Any) -> dict[int, Anchors]:
    """By glyph id."""
    found: dict[int, Anchors] = defaultdict(Anchors)
    for lookup, index, subtable in positioning_subtables(gpos, MARK_TO_BASE, MARK_TO_MARK):
        attachment = Attachment.of(subtable)
        for name, record in zip(attachment.marks, attachment.mark_records, strict=False):
            if record.MarkAnchor:
                slot = Slot(lookup, index, record.Class)
                found[id_of(name)].mark[slot] = _point(record.MarkAnchor)
        for name, row in zip(attachment.bases, attachment.base_anchors, strict=False):
            for mark_class, anchor in enumerate(row):
                if anchor:
                    found[id_of(name)].base[Slot(lookup, index, mark_class)] = _point(anchor)
    return dict(found)


def _point(anchor: Any) -> Point:
    return anchor.XCoordinate, anchor.YCoordinate
