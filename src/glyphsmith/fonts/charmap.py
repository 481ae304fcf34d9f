"""The `cmap` table: which glyph each character gets.

A font holds several subtables, for Unicode and for older encodings. Characters are read from the
best Unicode one, or else decoded from a legacy one. Symbol subtables identify no characters.
"""

import struct
from collections.abc import Mapping
from typing import Any

from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

from glyphsmith.fonts.tables import uint16, uint32

# (platform, encoding)
Encoding = tuple[int, int]
FULL_UNICODE = ((3, 10), (0, 4))
BASIC_UNICODE = ((3, 1), (0, 3), (0, 2), (0, 1), (0, 0))
SYMBOL = (3, 0)
_LEGACY_CODECS = {
    (3, 2): "cp932",
    (3, 3): "gbk",
    (3, 4): "cp950",
    (3, 5): "cp949",
    (3, 6): "johab",
    (1, 0): "mac_roman",
}


def subtables(cmap: bytes) -> list[tuple[Encoding, bytes]]:
    found = []
    for record in range(uint16(cmap, 2)):
        platform, encoding, start = struct.unpack_from(">HHL", cmap, 4 + 8 * record)
        kind = uint16(cmap, start)
        if kind == 14:
            length = uint32(cmap, start + 2)
        else:
            length = uint32(cmap, start + 4) if kind >= 8 else uint16(cmap, start + 2)
        if length:
            found.append(((platform, encoding), cmap[start : start + length]))
    return found


def is_symbolic(cmap: bytes) -> bool:
    encodings = {encoding for encoding, _ in subtables(cmap)}
    return SYMBOL in encodings and encodings.isdisjoint(FULL_UNICODE + BASIC_UNICODE)


def read_charmap(cmap: bytes) -> dict[int, int]:
    """Code point to glyph id."""
    if is_symbolic(cmap):
        return {}
    by_encoding = dict(subtables(cmap))
    for encoding in FULL_UNICODE + BASIC_UNICODE:
        if encoding in by_encoding:
            return decode(by_encoding[encoding])
    for encoding, codec in _LEGACY_CODECS.items():
        if encoding in by_encoding:
            return _to_unicode(decode(by_encoding[encoding]), codec)
    return {}


def decode(subtable: bytes) -> dict[int, int]:
    parser = CmapSubtable.newSubtable(uint16(subtable, 0))
    parser.decompile(subtable, _NumberedGlyphs())
    return {code: glyph for code, glyph in parser.cmap.items() if glyph and code <= 0x10FFFF}


def _to_unicode(codes: dict[int, int], codec: str) -> dict[int, int]:
    texts = (
        (code.to_bytes(1 if code < 0x100 else 2).decode(codec, "replace"), glyph)
        for code, glyph in codes.items()
    )
    return {ord(text): glyph for text, glyph in texts if len(text) == 1 and text != "\ufffd"}


def encode(charmap: Mapping[int, int], kind: int) -> bytes | None:
    """A subtable of format 4, which holds only the BMP, or 12. None if it outgrows the format."""
    subtable = CmapSubtable.newSubtable(kind)
    subtable.language = 0
    last = 0xFFFE if kind == 4 else 0x10FFFF
    subtable.cmap = {code: glyph for code, glyph in charmap.items() if code <= last}
    try:
        return bytes(subtable.compile(_NumberedGlyphs()))
    except (struct.error, OverflowError):
        return None


def joined(encoded: list[tuple[Encoding, bytes]]) -> bytes:
    """The `cmap` table of these subtables. Equal ones are stored once."""
    records, body = [struct.pack(">HH", 0, len(encoded))], b""
    starts: dict[bytes, int] = {}
    for encoding, subtable in sorted(encoded, key=lambda entry: entry[0]):
        if subtable not in starts:
            starts[subtable] = 4 + 8 * len(encoded) + len(body)
            body += subtable
        records.append(struct.pack(">HHL", *encoding, starts[subtable]))
    return b"".join(records) + body


class _NumberedGlyphs:
    """Stands in for a fontTools font whose glyph names are the glyph ids themselves."""

    def getGlyphNameMany(self, glyph_ids: Any) -> Any:
        return glyph_ids

    def getReverseGlyphMap(self) -> range:
        return range(0x10000)
