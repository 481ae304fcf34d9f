"""The source character as strokes, each labelled with its slot.

The thinnest master of Noto Sans CJK keeps its strokes as separate hairline contours, even where
they cross, so their boxes are enough to tell which part each belongs to.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import uharfbuzz as hb

from glyphsmith.assembly.jamo import jamo_of_strokes
from glyphsmith.assembly.shapes import PROFILE_ROWS, Edge, box_of_profile, boxes_of
from glyphsmith.assembly.slots import ACROSS, MOST_SLOTS, halves_of, is_syllable, slots_of
from glyphsmith.fonts.contours import drawn
from glyphsmith.imaging.canvas import Frame, Script
from glyphsmith.outlines.outline import Outline
from glyphsmith.outlines.plane import Floats, Indices
from glyphsmith.packaged import noto_cjk_sans

# In pixels.
_COUNT_BONUS = 8.0


class Skeleton(NamedTuple):
    # In canvas pixels. Each contour is a stroke.
    edge: Edge
    # For each stroke.
    slots: Indices
    # For each slot.
    profiles: Floats

    @property
    def stroke_counts(self) -> Indices:
        return np.bincount(self.slots, minlength=MOST_SLOTS)

    @property
    def boxes(self) -> Floats:
        return box_of_profile(self.profiles)


def source_strokes(char: str, han_form: str) -> Outline:
    """In canvas pixels; empty if the source lacks the character."""
    font = _hairline_font("ko" if is_syllable(char) else han_form)
    if not (glyph := font.get_nominal_glyph(ord(char))):
        return Outline()
    place = Frame().to_canvas(Script.HAN, font.face.upem, font.get_glyph_h_advance(glyph))
    return drawn(font, glyph).transformed(place)


def skeleton_of(char: str, han_form: str) -> Skeleton | None:
    names = slots_of(char)
    if not names or len((strokes := source_strokes(char, han_form)).contours) < len(names):
        return None
    edge = Edge.of(strokes)
    boxes = boxes_of(edge.points, edge.contours, len(strokes.contours))
    if is_syllable(char):
        slots = jamo_of_strokes("".join(names), boxes)
    else:
        slots = _halves_of_strokes(char, boxes, han_form)
    if len(set(slots.tolist())) < len(names):
        return None
    return Skeleton(edge, slots, edge.profiles(slots[edge.contours], len(names)))


def source_profiles(chars: Sequence[str], han_form: str) -> Floats:
    """What each character's layout is measured from; NaN for the slots that it lacks.

    Syllables show each jamo often enough to do better without the source.
    """
    profiles = np.full((len(chars), MOST_SLOTS, PROFILE_ROWS, 2), np.nan)
    for row, char in zip(profiles, chars, strict=True):
        skeleton = None if is_syllable(char) else skeleton_of(char, han_form)
        row[: len(slots_of(char))] = skeleton.profiles if skeleton else 0
    return profiles


def _halves_of_strokes(char: str, boxes: Floats, han_form: str) -> Indices:
    """Cuts at the clearest gap, favouring one that gives a half its usual number of strokes."""
    arrangement, halves = halves_of(char)
    spans = boxes[:, ::2] if arrangement == ACROSS else -boxes[:, :0:-2]
    order = np.argsort(spans.sum(1), kind="stable")
    starts, ends = spans[order].T
    gaps = np.minimum.accumulate(starts[::-1])[::-1][1:] - np.maximum.accumulate(ends)[:-1]
    before = np.arange(1, len(boxes))
    for half, count in zip(halves, (before, len(boxes) - before), strict=True):
        gaps += _COUNT_BONUS * (count == _stroke_count(half, han_form))
    slots = np.ones(len(boxes), np.int64)
    slots[order[: np.argmax(gaps) + 1]] = 0
    return slots


@cache
def _stroke_count(part: str, han_form: str) -> int:
    return len(source_strokes(part, han_form).contours) if len(part) == 1 else 0


@cache
def _hairline_font(han_form: str) -> Any:
    path, index = noto_cjk_sans(han_form)
    return hb.Font(hb.Face(hb.Blob.from_file_path(path), index))
