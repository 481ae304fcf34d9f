"""Appends to `glyf` and `loca`. Old glyph records are copied as bytes and never parsed."""

import struct
from array import array
from itertools import accumulate

from fontTools.ttLib.tables._g_l_y_f import Glyph, GlyphCoordinates, flagOverlapSimple
from fontTools.ttLib.tables.ttProgram import Program

from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.shape import Shape
from glyphsmith.fonts.tables import Tables, patched, uint16

_LOCA_FORMAT, _MAX_POINTS, _MAX_CONTOURS = 50, 6, 8


def glyph_offsets(tables: Tables) -> list[int]:
    """Where each record of `glyf` starts, and where the last one ends."""
    count = uint16(tables["maxp"], 4) + 1
    return unpack_offsets(tables["loca"], count, long=bool(uint16(tables["head"], _LOCA_FORMAT)))


def unpack_offsets(data: bytes, count: int, *, long: bool) -> list[int]:
    if long:
        return list(struct.unpack_from(f">{count}L", data))
    return [2 * half for half in struct.unpack_from(f">{count}H", data)]


def append_truetype(draft: Draft) -> None:
    tables, shapes = draft.tables, [addition.shape for addition in draft.additions]
    *offsets, end = glyph_offsets(draft.face.tables)
    records = [_record(shape, may_overlap="fvar" in tables) for shape in shapes]
    offsets += accumulate(map(len, records), initial=end)
    tables["glyf"] = b"".join([tables["glyf"][:end].ljust(end, b"\0"), *records])
    if uint16(tables["head"], _LOCA_FORMAT) or offsets[-1] >= 0x20000:
        tables["head"] = patched(tables["head"], _LOCA_FORMAT, "H", 1)
        tables["loca"] = struct.pack(f">{len(offsets)}L", *offsets)
    else:
        tables["loca"] = struct.pack(f">{len(offsets)}H", *(offset // 2 for offset in offsets))
    if len(maxp := tables["maxp"]) > _MAX_CONTOURS:
        points = max(uint16(maxp, _MAX_POINTS), *(len(shape.points) for shape in shapes))
        contours = max(uint16(maxp, _MAX_CONTOURS), *(len(shape.contours) for shape in shapes))
        tables["maxp"] = patched(maxp, _MAX_POINTS, "HH", points, contours)


def _record(shape: Shape, *, may_overlap: bool) -> bytes:
    if not shape.contours:
        return b""
    glyph = Glyph()
    glyph.coordinates = GlyphCoordinates(shape.points)
    glyph.flags = array("B", (on_curve for nodes in shape.contours for _, _, on_curve in nodes))
    glyph.flags[0] |= flagOverlapSimple if may_overlap else 0
    glyph.endPtsOfContours = [end - 1 for end in accumulate(map(len, shape.contours))]
    glyph.program = Program()
    glyph.program.fromBytecode(b"")
    record: bytes = struct.pack(">5h", len(shape.contours), *shape.box) + glyph.compileCoordinates()
    return record + b"\0" * (-len(record) % 4)
