"""Kerning from shapes alone.

Side bearings space a letter against a straight stem. Two letters whose shapes fit into each other,
such as A and V, leave slack beyond that, and kerning takes up part of it. Two that would touch are
moved apart. Letters with the same base and the same kind of accent kern as one class.
"""

import unicodedata
from collections import defaultdict
from dataclasses import replace
from itertools import product

import numpy as np
import uharfbuzz as hb
from fontTools.unicodedata import script

from glyphsmith.capture.spacing import HEIGHTS, Silhouette, is_letter
from glyphsmith.capture.typeface import Typeface
from glyphsmith.charsets.catalog import charset
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Images

_PUNCTUATION = ".,'\"‘’“”-"
_COMMON = ("latin-core", "cyrillic", "greek", "vietnamese")
_STEMMED = frozenset("mnипη")
# In font units.
_CLEARANCE, _LEAST, _MOST, _ROUNDING = 12, 15, 110, 5
_SHARE_OF_SLACK = 0.42
# Ink a little above or below still counts as near: this is the distance added per unit of height.
_FALL_OFF = 0.8


def kerned(typeface: Typeface) -> Typeface:
    classes = _classes(typeface)
    if not classes:
        return typeface
    lefts, rights = np.stack([_margins(typeface, members) for members in classes], 1)
    reach = _FALL_OFF * np.abs(HEIGHTS[:, None] - HEIGHTS)
    nearest = np.array([(lefts + (right + reach).min(1)).min(1) for right in rights])
    # An overhang, such as f's hook or j's tail, makes no slack.
    slack = nearest - np.add.outer(*(np.maximum(side.min(1), 0) for side in (rights, lefts)))
    # Italic stems fit into each other all the time, and their side bearings allow for it.
    if stems := [i for i, members in enumerate(classes) if members in _STEMMED]:
        small = [i for i, members in enumerate(classes) if members.islower()]
        slack[np.ix_(small, small)] -= max(0, np.median(slack[np.ix_(stems, stems)]))
    closing = np.minimum(_SHARE_OF_SLACK * slack, _MOST)
    closing[closing < _LEAST] = 0
    amounts = _ROUNDING * np.ceil(np.maximum(-closing, _CLEARANCE - nearest) / _ROUNDING)
    scripts = np.array([script(members[0]) for members in classes])
    is_sign = scripts == "Zyyy"
    can_meet = np.where(is_sign[:, None], ~is_sign, is_sign | (scripts[:, None] == scripts))
    pairs = np.argwhere(can_meet & (amounts != 0))
    kerning = {(classes[i], classes[j]): int(amounts[i, j]) for i, j in pairs}
    return replace(typeface, kerning=kerning)


def kerned_like(typeface: Typeface, model: Face) -> Typeface:
    """With the kerning that `model` gives the common letters, scaled to the new widths."""
    common = model.chars & {*_PUNCTUATION, *"".join(map(charset, _COMMON))}
    glyphs = {char: glyph for char, glyph in typeface.glyphs.items() if char in common}
    classes, kerning = _classes(replace(typeface, glyphs=glyphs)), {}
    scale = sum(g.advance for g in glyphs.values()) / max(sum(map(model.advance, glyphs)), 1)
    for left, right in product(classes, repeat=2):
        (buffer := hb.Buffer()).add_str(pair := left[0] + right[0])
        buffer.guess_segment_properties()
        hb.shape(model.shaper, buffer, {"liga": False, "clig": False, "calt": False})
        width = sum(place.x_advance for place in buffer.glyph_positions)
        amount = round(scale * (width - sum(map(model.advance, pair))))
        if len(buffer) == 2 and abs(amount) >= _ROUNDING:
            kerning[left, right] = amount
    return replace(typeface, kerning=kerning)


def _classes(typeface: Typeface) -> list[str]:
    classes: dict[tuple[str, bool, bool], str] = defaultdict(str)
    for char, glyph in sorted(typeface.glyphs.items()):
        if glyph.outline and (is_letter(char) or char in _PUNCTUATION):
            base, *marks = list(unicodedata.normalize("NFD", char))
            is_above = any(unicodedata.combining(mark) >= 230 for mark in marks)
            classes[base, bool(marks), is_above] += char
    return list(classes.values())


def _margins(typeface: Typeface, members: str) -> Images:
    """For each row, the least white that any member leaves on its left, and on its right."""
    margins = []
    for outline, advance in map(typeface.glyphs.__getitem__, members):
        shape = Silhouette.of(outline, typeface.slant, typeface.x_height / 2)
        margins.append((shape.left, advance - shape.right))
    return np.asarray(np.min(margins, 0), np.float32)
