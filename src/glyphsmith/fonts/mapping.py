"""Maps the new characters, in `cmap` and in the `OS/2` ranges by which systems choose a font.

Programs differ in which Unicode subtable they read, so all of them get the new characters. Legacy
subtables and variation sequences are copied.
"""

from functools import cache

from fontTools.ttLib.tables.O_S_2f_2 import calcCodePageRanges, intersectUnicodeRanges

from glyphsmith.fonts import charmap
from glyphsmith.fonts.charmap import BASIC_UNICODE, FULL_UNICODE, SYMBOL
from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.tables import patched, uint16, uint32

_WINDOWS_BASIC, _WINDOWS_FULL = (3, 1), (3, 10)
_UNICODE_RANGES, _FIRST_CHAR, _LAST_CHAR, CODE_PAGES = 42, 64, 66, 78


def map_characters(draft: Draft) -> None:
    new = {ord(char): addition.glyph_id for char, addition in draft.by_char.items()}
    old = {ord(char): glyph_id for char, glyph_id in draft.face.glyph_ids.items()}
    stored = charmap.subtables(draft.tables["cmap"])
    encodings = {encoding for encoding, _ in stored}
    if encodings.isdisjoint(BASIC_UNICODE + FULL_UNICODE):
        stored.append((_WINDOWS_BASIC, charmap.encode(old, 4) or charmap.encode({}, 4) or b""))

    @cache
    def extended(subtable: bytes) -> bytes | None:
        kind = 12 if uint16(subtable, 0) >= 8 else 4
        return charmap.encode(charmap.decode(subtable) | new, kind)

    encoded, overflowed = [], False
    for encoding, subtable in stored:
        # HarfBuzz prefers a symbol subtable even to a Unicode one beside it.
        if encoding in (*BASIC_UNICODE, *FULL_UNICODE, SYMBOL):
            overflowed |= extended(subtable) is None
            subtable = extended(subtable) or subtable
        encoded.append((encoding, subtable))
    if (overflowed or max(new) > 0xFFFF) and _WINDOWS_FULL not in encodings:
        encoded.append((_WINDOWS_FULL, charmap.encode(old | new, 12) or b""))
    if overflowed:
        draft.notes.append(
            "The 16-bit character map is full, so the new characters are only in the 32-bit one, "
            "which some old programs do not read."
        )
    draft.tables["cmap"] = charmap.joined(encoded)
    _claim_ranges(draft, set(old), set(new))


def _claim_ranges(draft: Draft, old: set[int], new: set[int]) -> None:
    """Bits are only ever set."""
    os2 = draft.tables.get("OS/2", b"")
    if len(os2) < _LAST_CHAR + 2:
        return
    os2 = _with_bits(os2, _UNICODE_RANGES, intersectUnicodeRanges(new))
    first = min(uint16(os2, _FIRST_CHAR), *new)
    last = min(max(uint16(os2, _LAST_CHAR), *new), 0xFFFF)
    os2 = patched(os2, _FIRST_CHAR, "HH", first, last)
    if uint16(os2, 0) and len(os2) >= CODE_PAGES + 8:
        gained = calcCodePageRanges(old | new) - calcCodePageRanges(old - new)
        os2 = _with_bits(os2, CODE_PAGES, gained)
    draft.tables["OS/2"] = os2


def _with_bits(os2: bytes, start: int, bits: set[int]) -> bytes:
    for bit in bits:
        offset = start + 4 * (bit // 32)
        os2 = patched(os2, offset, "L", uint32(os2, offset) | 1 << bit % 32)
    return os2
