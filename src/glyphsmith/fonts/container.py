"""Opens a font file, whatever it is called: the first four bytes decide the format."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from fontTools.ttLib.sfnt import SFNTReader, SFNTWriter

from glyphsmith.errors import FontError
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.tables import reading, uint32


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


@dataclass(frozen=True)
class FontFile:
    data: bytes
    container: Container
    faces: Sequence[Face]


def open_font(data: bytes) -> FontFile:
    container = _SIGNATURES.get(data[:4])
    if container is None:
        raise FontError("not a font: expected TTF, OTF, TTC, WOFF or WOFF2")
    with reading("the font"):
        sfnt = _unwrapped(data) if container in (Container.WOFF, Container.WOFF2) else data
        count = uint32(data, 8) if container is Container.COLLECTION else 1
        faces = tuple(_checked(Face(sfnt, index)) for index in range(count))
    if not faces:
        raise FontError("the collection holds no fonts")
    return FontFile(data, container, faces)


def _unwrapped(data: bytes) -> bytes:
    reader = SFNTReader(io.BytesIO(data))
    writer = SFNTWriter(sfnt := io.BytesIO(), len(reader.tables), reader.sfntVersion)
    for tag in sorted(reader.tables):
        writer[tag] = reader[tag]
    writer.close()
    return sfnt.getvalue()


def _checked(face: Face) -> Face:
    tables = face.tables
    if not any(tables.get(tag) for tag in ("glyf", "CFF ", "CFF2")):
        raise FontError("the font has no outlines to extend")
    for tag in ("head", "maxp", "cmap", "hhea", "hmtx"):
        if tag not in tables:
            raise FontError(f"the font is damaged: it has no {tag} table")
    return face
