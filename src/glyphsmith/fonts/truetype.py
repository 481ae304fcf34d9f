"""Appends to `glyf` and `loca`. Old glyph records are copied as bytes and never parsed."""

import re
import struct
from functools import cache
from itertools import accumulate, chain

from fontTools.ttLib.tables._g_l_y_f import flagOverlapSimple, flagRepeat, flagXsame, flagXShort

from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.shape import Shape
from glyphsmith.fonts.tables import Tables, patched, uint16

_LOCA_FORMAT, _MAX_POINTS, _MAX_CONTOURS = 50, 6, 8
_RUN = re.compile(rb"(.)\1{2,255}", re.DOTALL)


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
    flags, xs, ys = bytearray(), bytearray(), bytearray()
    last_x = last_y = 0
    for x, y, on_curve in chain.from_iterable(shape.contours):
        (x_flags, x_bytes), (y_flags, y_bytes) = _step(x - last_x), _step(y - last_y)
        flags.append(on_curve | x_flags | y_flags << 1)
        xs += x_bytes
        ys += y_bytes
        last_x, last_y = x, y
    flags[0] |= flagOverlapSimple if may_overlap else 0
    ends = [end - 1 for end in accumulate(map(len, shape.contours))]
    # The last field is the length of its hinting program.
    header = struct.pack(f">5h{len(ends) + 1}H", len(ends), *shape.box, *ends, 0)
    record = b"".join([header, _RUN.sub(_repeated, flags), xs, ys])
    return record + b"\0" * (-len(record) % 4)


@cache
def _step(distance: int) -> tuple[int, bytes]:
    """A coordinate's flags and bytes. The flags for y are those for x, one bit up."""
    if not distance:
        return flagXsame, b""
    if abs(distance) > 255:
        return 0, struct.pack(">h", distance)
    return flagXShort | flagXsame * (distance > 0), bytes([abs(distance)])


def _repeated(run: re.Match[bytes]) -> bytes:
    return bytes([run[0][0] | flagRepeat, len(run[0]) - 1])
