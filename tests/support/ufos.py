"""UFO sources for tests."""

import ufoLib2

from tests.support.extension import face_of
from tests.support.fonts import glyph_name


def ufo_from(data):
    """A source with the font's encoded glyphs."""
    face, ufo = face_of(data), ufoLib2.Font()
    ufo.info.familyName, ufo.info.unitsPerEm = face.family, face.upem
    for char in sorted(face.glyph_ids):
        glyph = ufo.newGlyph(glyph_name(char))
        glyph.unicodes, glyph.width = [ord(char)], face.advance(char)
        face.outline(char).draw(glyph.getPen())
    return ufo
