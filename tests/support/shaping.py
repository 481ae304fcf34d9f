"""What a shaper makes of a face."""

import uharfbuzz as hb


def positions(face, text):
    (buffer := hb.Buffer()).add_str(text)
    buffer.guess_segment_properties()
    hb.shape(face.shaper, buffer)
    return buffer.glyph_positions


def kerning(face, pair):
    return sum(place.x_advance for place in positions(face, pair)) - sum(map(face.advance, pair))
