"""Adds glyphs to a test font the way the product does: write, then verify."""

import uharfbuzz as hb

from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.verification import verify
from glyphsmith.fonts.writer import write_font
from glyphsmith.glyph import Method, NewGlyph
from tests.support.fonts import box, loaded, saved


def new_glyph(char, outline=None, advance=600, base=None):
    outline = box(60, 0, 400, 640) if outline is None else outline
    return NewGlyph(char, outline, advance, Method.COMPOSE, 1.0, base)


def extended(data, *glyphs, family=None):
    """Each of `glyphs` is a NewGlyph, or text whose characters are drawn as a box."""
    new = [
        g for each in glyphs for g in (map(new_glyph, each) if isinstance(each, str) else [each])
    ]
    font = open_font(data)
    additions = {face.index: new for face in font.faces}
    written = write_font(font, additions, family)
    verify(font, written.data, additions)
    return written


def face_of(data):
    return open_font(data).faces[0]


def with_tables(data, **tables):
    """The font with these raw tables put in, or taken out where None."""
    font = open_font(data)
    merged = dict(font.faces[0].tables) | {tag.ljust(4): raw for tag, raw in tables.items()}
    return font.repacked([{tag: raw for tag, raw in merged.items() if raw is not None}])


def with_fields(data, tag, **fields):
    font = loaded(data)
    for name, value in fields.items():
        setattr(font[tag], name, value)
    return saved(font)


def shaped(data, text, **location):
    """(glyph id, x, y, advance) for each glyph, where x and y are its origin on the line."""
    font = hb.Font(face_of(data).shaper.face)
    font.set_variations(location)
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    placed, pen = [], 0
    for info, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        placed.append((info.codepoint, pen + at.x_offset, at.y_offset, at.x_advance))
        pen += at.x_advance
    return placed
