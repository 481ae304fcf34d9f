"""Sets text for the page as outlines and positions.

The browser is given no font. So it cannot borrow a glyph from another and pass it off as ours, and
the page can swap one drawing for another at a keystroke, with kerning and marks in place.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypedDict

import uharfbuzz as hb

from glyphsmith.fonts.contours import read_outline
from glyphsmith.fonts.face import Face
from glyphsmith_services.review.drawing import svg_path


class Shape(TypedDict):
    path: str
    advance: int


class Sort(TypedDict):
    """One glyph in a line."""

    # A new character, or `#` and the id of one of the designer's glyphs.
    name: str
    dx: int
    dy: int
    # Added to the advance of whichever drawing is shown.
    kern: int


class Typesetter:
    def __init__(self, completed: Face, new: Iterable[str]) -> None:
        self._face = completed
        self._new = {completed.glyph_ids[char]: char for char in new}
        self.own_shape: Callable[[str], Shape] = lru_cache(4096)(self._own_shape)

    def line(self, text: str) -> list[Sort]:
        buffer = hb.Buffer()
        buffer.add_codepoints([*map(ord, text)])
        buffer.guess_segment_properties()
        buffer.cluster_level = hb.BufferClusterLevel.CHARACTERS
        hb.shape(self._face.shaper, buffer)
        sorts = []
        for info, at in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            if glyph_id := info.codepoint:
                name = self._new.get(glyph_id, f"#{glyph_id}")
                kern = at.x_advance - self._face.shaper.get_glyph_h_advance(glyph_id)
                sorts.append(Sort(name=name, dx=at.x_offset, dy=at.y_offset, kern=kern))
            else:
                sorts.append(Sort(name=text[info.cluster], dx=0, dy=0, kern=0))
        return sorts

    def _own_shape(self, name: str) -> Shape:
        shaper, glyph_id = self._face.shaper, int(name.removeprefix("#"))
        path = svg_path(read_outline(shaper, glyph_id))
        return Shape(path=path, advance=shaper.get_glyph_h_advance(glyph_id))
