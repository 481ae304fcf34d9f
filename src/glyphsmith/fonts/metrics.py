"""Advances and side bearings for new glyphs, and the font-wide extremes that summarise them.

Ascent, descent and line gap are never touched: that would move every line of old text.
"""

import struct
from statistics import mode
from unicodedata import east_asian_width

from glyphsmith.fonts.draft import Draft, listed
from glyphsmith.fonts.tables import int16, patched, uint16

# Offsets that `hhea` and `vhea` share.
_EXTREMES, _LONG_METRICS = 10, 34
_HEAD_BOX, _WIN_ASCENT, _WIN_DESCENT = 36, 74, 76
_SAMPLE = 200

# (advance, leading side bearing, size of the ink)
_Metric = tuple[int, int, int]


def append_metrics(draft: Draft) -> None:
    boxes = [addition.shape.box for addition in draft.additions]
    across = [
        (addition.glyph.advance, box.left, box.right - box.left)
        for addition, box in zip(draft.additions, boxes, strict=True)
    ]
    _append(draft, "hhea", "hmtx", across)
    if "vhea" in draft.tables and "vmtx" in draft.tables:
        _append(draft, "vhea", "vmtx", _vertical_metrics(draft))
    head = draft.tables["head"]
    lefts, bottoms, rights, tops = zip(
        struct.unpack_from(">4h", head, _HEAD_BOX), *boxes, strict=True
    )
    extremes = min(lefts), min(bottoms), max(rights), max(tops)
    draft.tables["head"] = patched(head, _HEAD_BOX, "4h", *extremes)
    _note_clipping(draft)


def _append(draft: Draft, header_tag: str, tag: str, metrics: list[_Metric]) -> None:
    header, count = draft.tables[header_tag], draft.face.glyph_count
    long = min(uint16(header, _LONG_METRICS), count)
    old = draft.tables[tag].ljust(2 * (count + long), b"\0")
    # Glyphs after the last full record repeat its advance, which now has to be spelled out.
    advance = old[4 * long - 4 : 4 * long - 2] or b"\0\0"
    spelled = (advance + old[at : at + 2] for at in range(4 * long, 2 * (count + long), 2))
    new = (struct.pack(">Hh", advance, bearing) for advance, bearing, _ in metrics)
    draft.tables[tag] = b"".join([old[: 4 * long], *spelled, *new])

    widest, leading, trailing, extent = struct.unpack_from(">Hhhh", header, _EXTREMES)
    extremes = (
        max(widest, *(advance for advance, _, _ in metrics)),
        min(leading, *(bearing for _, bearing, _ in metrics)),
        min(trailing, *(advance - bearing - size for advance, bearing, size in metrics)),
        max(extent, *(bearing + size for _, bearing, size in metrics)),
    )
    header = patched(header, _EXTREMES, "Hhhh", *extremes)
    draft.tables[header_tag] = patched(header, _LONG_METRICS, "H", draft.glyph_count)


def _vertical_metrics(draft: Draft) -> list[_Metric]:
    """New glyphs hang from the origin, and take the advance, that most upright old ones have."""
    face = draft.face
    chars = sorted(face.reference_chars)
    chars = [char for char in chars if east_asian_width(char) == "W"] or chars
    sample = [face.glyph_ids[char] for char in chars[:: len(chars) // _SAMPLE + 1]] or [0]
    advance = mode(-face.shaper.get_glyph_v_advance(glyph_id) for glyph_id in sample)
    if "VORG" in draft.tables:
        origin = int16(draft.tables["VORG"], 4)
    else:
        origin = mode(face.shaper.get_glyph_v_origin(glyph_id)[1] for glyph_id in sample)
    return [
        (0 if new.is_mark else advance, origin - box.top, box.top - box.bottom)
        for new in draft.additions
        for box in [new.shape.box]
    ]


def _note_clipping(draft: Draft) -> None:
    os2, hhea = draft.tables.get("OS/2", b""), draft.tables["hhea"]
    if len(os2) > _WIN_DESCENT + 1:
        top, bottom = uint16(os2, _WIN_ASCENT), -uint16(os2, _WIN_DESCENT)
    else:
        top, bottom = int16(hhea, 4), int16(hhea, 6)
    if "VDMX" in draft.tables:
        # Windows then clips to the heights that were measured on the old glyphs.
        _, lowest, _, highest = struct.unpack_from(">4h", draft.face.tables["head"], _HEAD_BOX)
        top, bottom = min(top, highest), max(bottom, lowest)
    clipped = [
        new.glyph.char
        for new in draft.additions
        if new.shape.box.top > top or new.shape.box.bottom < bottom
    ]
    if clipped:
        draft.notes.append(f"Line spacing was kept, so some programs may clip {listed(clipped)}.")
