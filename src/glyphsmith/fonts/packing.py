"""Packs tables into a file: a bare font, a WOFF wrapper or a collection."""

import io
import struct
from collections.abc import Sequence
from typing import Any

from fontTools.ttLib import getSearchRange
from fontTools.ttLib.sfnt import SFNTReader, SFNTWriter, calcChecksum

from glyphsmith.fonts.tables import Tables, patched


def pack(tables: Tables, flavor: str | None = None, flavor_data: Any = None) -> bytes:
    writer = SFNTWriter(file := io.BytesIO(), len(tables), _version(tables), flavor, flavor_data)
    for tag in sorted(tables):
        writer[tag] = tables[tag]
    writer.close()
    return file.getvalue()


def pack_like(woff: bytes, tables: Tables) -> bytes:
    """In the same kind of WOFF, with its version, metadata and private data."""
    reader = SFNTReader(io.BytesIO(woff))
    return pack(tables, reader.flavor, reader.flavorData)


def pack_collection(faces: Sequence[Tables]) -> bytes:
    """Equal tables are stored once."""
    position = 12 + 4 * len(faces)
    starts = []
    for tables in faces:
        starts.append(position)
        position += 12 + 16 * len(tables)
    parts = [struct.pack(f">4sHHL{len(faces)}L", b"ttcf", 1, 0, len(faces), *starts)]
    # Each table's checksum and offset.
    stored: dict[bytes, tuple[int, int]] = {}
    for tables in faces:
        count = len(tables)
        parts.append(_version(tables).encode() + struct.pack(">4H", count, *getSearchRange(count)))
        for tag, data in sorted(tables.items()):
            if data not in stored:
                summed = patched(data, 8, "L", 0) if tag == "head" else data
                stored[data] = calcChecksum(summed), position
                position += len(data) + -len(data) % 4
            parts.append(struct.pack(">4s3L", tag.encode("latin-1"), *stored[data], len(data)))
    return b"".join([*parts, *(data + b"\0" * (-len(data) % 4) for data in stored)])


def _version(tables: Tables) -> str:
    return "\0\1\0\0" if tables.get("glyf") else "OTTO"
