"""Opens a font file, whatever it is called: the first four bytes decide the format."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from fontTools.ttLib.sfnt import SFNTReader

from glyphsmith.errors import FontError, LimitError
from glyphsmith.fonts import limits
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.packing import pack, pack_collection, pack_like
from glyphsmith.fonts.tables import Tables, read_tables, reading, uint16, uint32
from glyphsmith.fonts.truetype import glyph_offsets


class Container(StrEnum):
    SFNT = "sfnt"
    COLLECTION = "collection"
    WOFF = "woff"
    WOFF2 = "woff2"


_SIGNATURES = {
    b"\0\1\0\0": Container.SFNT,
    b"true": Container.SFNT,
    b"OTTO": Container.SFNT,
    b"ttcf": Container.COLLECTION,
    b"wOFF": Container.WOFF,
    b"wOF2": Container.WOFF2,
}
_BITMAPS = ("EBDT", "bdat", "CBDT", "sbix")
_SHORTEST_TABLES = {"head": 54, "maxp": 6, "cmap": 4, "hhea": 36, "hmtx": 4}


@dataclass(frozen=True)
class FontFile:
    data: bytes
    container: Container
    faces: Sequence[Face]

    def repacked(self, faces: Sequence[Tables]) -> bytes:
        """These faces in a file of the same kind."""
        if self.container is Container.COLLECTION:
            return pack_collection(faces)
        (tables,) = faces
        if self.container is Container.SFNT:
            return pack(tables)
        with reading("the font"):
            return pack_like(self.data, tables)


def open_font(data: bytes) -> FontFile:
    limits.check_size("the font file", len(data), limits.MAX_FILE_BYTES)
    container = _SIGNATURES.get(data[:4])
    if container is None:
        raise FontError("not a font: expected TTF, OTF, TTC, WOFF or WOFF2")
    with reading("the font"):
        sfnt = _unwrapped(data) if container in (Container.WOFF, Container.WOFF2) else data
        count = uint32(data, 8) if container is Container.COLLECTION else 1
        if not 0 < count <= limits.MAX_FACES:
            raise LimitError(
                f"a collection may hold 1 to {limits.MAX_FACES:,} faces, not {count:,}"
            )
        faces = tuple(_checked(Face(sfnt, index)) for index in range(count))
    return FontFile(data, container, faces)


def rewrapped(data: bytes, container: Container) -> bytes:
    """The same tables in another kind of file."""
    if _SIGNATURES.get(data[:4]) is container:
        return data
    first, *others = (face.tables for face in open_font(data).faces)
    if container is Container.COLLECTION:
        return pack_collection([first])
    if others:
        raise FontError("a collection can only be written as a collection: choose one with --face")
    with reading("the font"):
        return pack(first, None if container is Container.SFNT else container.value)


def _unwrapped(data: bytes) -> bytes:
    if data[4:8] == b"ttcf":
        raise FontError("WOFF2 collections are not supported: unpack it to a TTC first")
    # fontTools holds the tables to their declared sizes while it inflates them.
    limits.check_size("the unpacked font", uint32(data, 16), limits.MAX_UNWRAPPED_BYTES)
    declared = sum(entry.origLength for entry in SFNTReader(io.BytesIO(data)).tables.values())
    limits.check_size("the unpacked font", declared, limits.MAX_UNWRAPPED_BYTES)
    return pack(read_tables(data))


def _checked(face: Face) -> Face:
    tables = face.tables
    if not all(tag.isascii() for tag in tables):
        raise FontError("the font is damaged: its table directory is garbled")
    if not any(tables.get(tag) for tag in ("glyf", "CFF ", "CFF2")):
        raise FontError("the font has no outlines to extend")
    for tag, shortest in _SHORTEST_TABLES.items():
        if len(tables.get(tag, b"")) < shortest:
            raise FontError(f"the font is damaged: its {tag} table is missing or cut short")
    if not face.glyph_count or face.upem != uint16(tables["head"], 18):
        raise FontError("the font is damaged: its head or maxp table is invalid")
    if tables.get("glyf"):
        limits.check_composites(tables, glyph_offsets(tables))
    if tables.keys() & _BITMAPS and not any(map(face.outline, face.glyph_ids)):
        raise FontError("the font's characters are bitmaps: it has no outlines to extend")
    return face
