"""Limits on what a font file may ask of us. Each is far above what real fonts need."""

from itertools import pairwise

from glyphsmith.errors import FontError, LimitError
from glyphsmith.fonts.tables import Tables, int16, uint16

MAX_FILE_BYTES = 1024 * 2**20
MAX_UNWRAPPED_BYTES = 256 * 2**20
MAX_FACES = 1024
MAX_GLYPHS = 65_535
MAX_NESTING = 16
# A composite of composites can name exponentially many parts in a few bytes.
MAX_COMPONENTS = 1024

_WORD_ARGUMENTS, _MORE_COMPONENTS = 0x01, 0x20
_SCALE_BYTES = {0x08: 2, 0x40: 4, 0x80: 8}


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise LimitError(f"{what} is {size / 2**20:,.0f} MiB; the limit is {limit // 2**20:,} MiB")


def check_composites(tables: Tables, offsets: list[int]) -> None:
    glyf = tables["glyf"]
    parts = {
        glyph_id: _components(glyf[start:end])
        for glyph_id, (start, end) in enumerate(pairwise(offsets))
        if start + 10 < end <= len(glyf) and int16(glyf, start) < 0
    }
    # Each pass settles the composites that are one level deeper.
    totals: dict[int, int] = {}
    for _ in range(MAX_NESTING):
        totals |= {
            glyph_id: sum(1 + totals.get(part, 0) for part in own)
            for glyph_id, own in parts.items()
            if parts.keys().isdisjoint(own)
        }
        parts = {glyph_id: own for glyph_id, own in parts.items() if glyph_id not in totals}
    if parts:
        raise FontError(
            f"glyph {min(parts)} contains itself, or nests components more than {MAX_NESTING} deep"
        )
    for glyph_id, total in totals.items():
        if total > MAX_COMPONENTS:
            raise LimitError(
                f"glyph {glyph_id} has {total:,} components; the limit is {MAX_COMPONENTS:,}"
            )


def _components(record: bytes) -> list[int]:
    found, position, flags = [], 10, _MORE_COMPONENTS
    while flags & _MORE_COMPONENTS and position + 4 <= len(record):
        flags = uint16(record, position)
        found.append(uint16(record, position + 2))
        position += 8 if flags & _WORD_ARGUMENTS else 6
        position += sum(size for flag, size in _SCALE_BYTES.items() if flags & flag)
    return found
