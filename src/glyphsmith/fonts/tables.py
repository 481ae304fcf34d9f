"""A font as a bag of binary tables, with glyphs known only by number.

Real fonts hold tables that no parser accepts and glyph names that clash. So tables stay bytes until
something must change, and only that table is parsed, against made-up names that are the glyph ids.
"""

import io
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.sfnt import SFNTReader

from glyphsmith.errors import FontError, GlyphsmithError

Tables = Mapping[str, bytes]


@contextmanager
def reading(what: str) -> Iterator[None]:
    """fontTools meets damaged data with any exception at all; users get one line instead."""
    try:
        yield
    except (GlyphsmithError, MemoryError):
        raise
    except Exception as error:
        detail = " ".join(str(error).split())[:120] or type(error).__name__
        raise FontError(f"{what} is damaged or truncated ({detail})") from error


def read_tables(sfnt: bytes, index: int = 0) -> dict[str, bytes]:
    reader = SFNTReader(io.BytesIO(sfnt), fontNumber=index)
    return {str(tag): reader[tag] for tag in reader.tables}


def uint16(data: bytes, offset: int) -> int:
    return int(struct.unpack_from(">H", data, offset)[0])


def int16(data: bytes, offset: int) -> int:
    return int(struct.unpack_from(">h", data, offset)[0])


def uint32(data: bytes, offset: int) -> int:
    return int(struct.unpack_from(">L", data, offset)[0])


def patched(data: bytes, offset: int, layout: str, *values: int) -> bytes:
    """`data` with the big-endian fields at `offset` replaced."""
    field = struct.pack(f">{layout}", *values)
    return data[:offset] + field + data[offset + len(field) :]


def name_of(glyph_id: int) -> str:
    return f"glyph{glyph_id:05d}"


def id_of(name: str) -> int:
    return int(name[5:])


def parse(tables: Tables, *tags: str) -> Any:
    """A fontTools font that holds just these tables, its glyphs named by `name_of`."""
    font = TTFont(recalcBBoxes=False, recalcTimestamp=False, lazy=True)
    font.setGlyphOrder([name_of(glyph_id) for glyph_id in range(uint16(tables["maxp"], 4))])
    for tag in tags:
        font[tag] = table = newTable(tag)
        table.decompile(tables[tag], font)
    return font
