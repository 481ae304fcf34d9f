"""Withholds glyphs from a real font and has the model make them, untuned, keeping what it saw.

A Hangul or Han font keeps 400 common characters. Any other keeps ASCII and is asked for Cyrillic
and Greek.
"""

import random
from string import ascii_letters
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import uharfbuzz as hb

from glyphsmith.charsets.catalog import charset
from glyphsmith.engine import StyleRequest
from glyphsmith.fonts.container import open_font
from glyphsmith.glyph import NewGlyph
from glyphsmith.imaging.canvas import script_of
from glyphsmith.imaging.rasteriser import Rasteriser, rasterise
from glyphsmith.model import drawing
from glyphsmith.model.engine import bundled_engine

KNOWN, WITHHELD = 400, 70
LETTERS = "БВГДЖЗКЛПФЦЧШЩЪЫЬЭЮЯбвгджзклмнптфцчшщъыьэюяΔΘΛΞΣΨΩαβγδελπσω"


class Made(NamedTuple):
    glyph: NewGlyph
    own: Any
    truth: Any
    overlap: float
    signs: Any
    # The first drawing and what it was judged against; None if it needed no drawing.
    drawn: Any
    expected: Any


class Trial(NamedTuple):
    name: str
    kind: str
    face: Any
    self_tests: Any
    made: dict[str, Made]


def split(face):
    for kind, name, first, last in (
        ("hangul", "ksx1001", "가", "힣"),
        ("han", "jis0208", "一", "鿿"),
    ):
        common = sorted(
            c for c in face.reference_chars.intersection(charset(name)) if first <= c <= last
        )
        if len(common) > 2000:
            chars = random.Random(0).sample(common, KNOWN + WITHHELD)
            return kind, chars[:KNOWN], chars[KNOWN:]
    return "alphabets", ascii_letters, [char for char in LETTERS if char in face.reference_chars]


def trial(path):
    face, engine = open_font(path.read_bytes()).faces[0], bundled_engine()
    kind, known, withheld = split(face)
    (cut := hb.SubsetInput()).unicode_set.update(set(map(ord, known)))
    font = hb.subset(face.shaper.face, cut).blob.data
    style = engine.encode_style(StyleRequest(font, chars="".join(withheld), tune="off"))
    made, designs = {}, Rasteriser(face.sfnt)
    for char in withheld:
        with (
            patch.object(drawing, "doubt", wraps=drawing.doubt) as doubt,
            patch.object(drawing, "judged", wraps=drawing.judged) as judged,
        ):
            (glyph,) = engine.generate(style, [char])
        if isinstance(glyph, NewGlyph):
            own = style.description.scripts[script := script_of(char)]
            truth = designs.render(char, script, own.frame)
            ours = rasterise(glyph.outline, own.frame.to_canvas(script, face.upem, glyph.advance))
            overlap = float(np.minimum(ours, truth).sum() / np.maximum(ours, truth).sum())
            first = [x[0, 0].numpy() for call in judged.call_args_list[:1] for x in call.args[:2]]
            made[char] = Made(
                glyph, own, truth, overlap, doubt.call_args.args[0], *first or [None] * 2
            )
    return Trial(path.stem, kind, face, engine.self_tests(style), made)
