"""Glyphs as they are scored: in one fixed em frame, so that size and position count."""

import io
from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image, ImageDraw

from glyphsmith.imaging.canvas import SIZE, Frame, Images, Script
from glyphsmith.imaging.rasteriser import Rasteriser, rasterise
from glyphsmith.outlines.outline import Outline

# 96 pixels to the em, with room for descenders, whatever the script.
_SCRIPT, _FRAME = Script.HAN, Frame(1.125, 1.125, shift_y=-0.06)
BLANK: Images = np.zeros((SIZE, SIZE), np.float32)
_LABEL_WIDTH = 440


def of_font(font: Rasteriser, chars: Iterable[str]) -> Images:
    return np.stack([font.render(char, _SCRIPT, _FRAME) for char in chars])


def of_outline(outline: Outline, upem: float = 1, advance: float = 0) -> Images:
    return rasterise(outline, _FRAME.to_canvas(_SCRIPT, upem, advance)) if outline else BLANK


def sheet(rows: Sequence[tuple[str, Images]]) -> bytes:
    """A PNG with a labelled line for each stack of images."""
    width = _LABEL_WIDTH + SIZE * max(len(images) for _, images in rows)
    page = Image.new("L", (width, SIZE * len(rows)), 255)
    for number, (label, images) in enumerate(rows):
        strip = np.rint(255 - 255 * np.hstack(list(images))).astype(np.uint8)
        page.paste(Image.fromarray(strip), (_LABEL_WIDTH, SIZE * number))
        ImageDraw.Draw(page).text((12, SIZE * number + SIZE // 4), label, 90, font_size=24)
    page.save(buffer := io.BytesIO(), "PNG", optimize=True)
    return buffer.getvalue()
