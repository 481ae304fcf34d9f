"""Unhinted grey images of glyphs, through FreeType, under any affine map."""

import ctypes
import io
import threading
from collections.abc import Mapping
from typing import Any

import freetype
import numpy as np
from fontTools.pens.freetypePen import FreeTypePen
from freetype import raw

from glyphsmith.imaging.canvas import SIZE, Frame, Images, Script
from glyphsmith.outlines.outline import Affine, Bounds, Outline

# A FreeType face holds one loaded glyph, and faces share a library handle.
_FREETYPE = threading.RLock()


def rasterise(outline: Outline, affine: Affine, size: int = SIZE) -> Images:
    """`affine` maps the outline to pixels with y up."""
    outline.draw(pen := FreeTypePen(None))
    with _FREETYPE:
        return np.asarray(pen.array(size, size, affine), np.float32)


class Rasteriser:
    """Draws one font's characters without building Python outlines, which is 10 times quicker."""

    def __init__(self, sfnt: bytes | str, index: int = 0) -> None:
        with _FREETYPE:
            self._face = freetype.Face(io.BytesIO(sfnt) if isinstance(sfnt, bytes) else sfnt, index)
        self.upem: int = self._face.units_per_EM

    def vary(self, location: Mapping[str, float]) -> None:
        axes = self._face.get_variation_info().axes
        self._face.set_var_design_coords([location.get(a.tag, a.default) for a in axes])

    def draws(self, char: str) -> bool:
        with _FREETYPE:
            try:
                return bool(self._face.get_char_index(ord(char)) and self._load(char).n_contours)
            except freetype.FT_Exception:
                return False

    def measure(self, char: str) -> tuple[float, Bounds]:
        """The advance and the ink's box, in ems."""
        with _FREETYPE:
            raw.FT_Outline_Get_BBox(
                ctypes.byref(self._load(char)), ctypes.byref(box := freetype.FT_BBox())
            )
            edges = (edge / self.upem for edge in (box.xMin, box.yMin, box.xMax, box.yMax))
            return self._face.glyph.metrics.horiAdvance / self.upem, Bounds(*edges)

    def render(
        self, char: str, script: Script, frame: Frame, embolden: tuple[float, float] = (0, 0)
    ) -> Images:
        """`embolden` thickens vertical and horizontal strokes, in ems."""
        pixels = np.zeros((SIZE, SIZE), np.uint8)
        buffer = pixels.ctypes.data_as(ctypes.POINTER(ctypes.c_ubyte))
        bitmap = freetype.FT_Bitmap(SIZE, SIZE, SIZE, buffer, 256, freetype.FT_PIXEL_MODE_GRAY)
        with _FREETYPE:
            outline = ctypes.byref(self._load(char))
            place = frame.to_canvas(script, self.upem, self._face.glyph.metrics.horiAdvance)
            if any(embolden):
                x, y = (round(amount * self.upem) for amount in embolden)
                raw.FT_Outline_EmboldenXY(outline, ctypes.c_long(x), ctypes.c_long(y))
                place = place.translate(-x / 2, -y / 2)
            # The matrix is 16.16 fixed point, and the result is in 64ths of a pixel.
            xx, xy, yx, yy = (round(value * 64 * 65536) for value in place[:4])
            raw.FT_Outline_Transform(outline, ctypes.byref(freetype.FT_Matrix(xx, yx, xy, yy)))
            raw.FT_Outline_Translate(outline, *(ctypes.c_long(round(v * 64)) for v in place[4:]))
            raw.FT_Outline_Get_Bitmap(freetype.get_handle(), outline, ctypes.byref(bitmap))
        return pixels * np.float32(1 / 255)

    def _load(self, char: str) -> Any:
        self._face.load_glyph(self._face.get_char_index(ord(char)), freetype.FT_LOAD_NO_SCALE)
        return self._face.glyph.outline._FT_Outline
