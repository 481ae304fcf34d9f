"""A line of text as a font sets it: shaped by HarfBuzz, with its kerning and ligatures."""

import numpy as np
import uharfbuzz as hb
from fontTools.misc.transform import Transform

from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Images


def set_line(face: Face, text: str, to_pixels: Transform, tracking: float = 0) -> Images:
    """Cropped to its ink. `to_pixels` maps ems, and `tracking` is in ems."""
    (buffer := hb.Buffer()).add_str(text)
    buffer.guess_segment_properties()
    hb.shape(face.shaper, buffer)
    raster, x = hb.RasterDraw(), 0.0
    for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        moved = to_pixels.scale(1 / face.upem).translate(x + place.x_offset, place.y_offset)
        raster.transform = tuple(moved)
        raster.draw_glyph(face.shaper, glyph.codepoint)
        x += place.x_advance + tracking * face.upem
    image = raster.render()
    if image is None or not image.extents.width:
        return np.zeros((1, 1), np.float32)
    rows = np.frombuffer(image.buffer, np.uint8).reshape(image.extents.height, -1)
    return rows[::-1, : image.extents.width] * np.float32(1 / 255)
