"""How closely, how sparingly and how quickly real glyphs are traced.

    python -m benchmarks.tracing FONT...

Each glyph is rendered on the model's canvas, then softened and wobbled as the model's drawings are.
IoU is against the designer's outline at three times the size. Points are TrueType's, after
conversion at a thousandth of an em, over the number that the font stores.
"""

import random
import sys
import time
from pathlib import Path
from string import ascii_letters

import freetype
import numpy as np
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen

from glyphsmith.fonts.container import open_font
from glyphsmith.imaging.canvas import SIZE, Frame, script_of
from glyphsmith.imaging.rasteriser import rasterise
from glyphsmith.outlines.measuring import measure_rules
from glyphsmith.outlines.tracing import trace
from tests.support.images import drawn, overlap, wobbled

GLYPHS = 24


def stored_points(font, char):
    font.load_char(char, freetype.FT_LOAD_NO_SCALE)
    return font.glyph.outline.n_points


def traced_points(outline, pixels_per_em):
    scale, pen = 1000 / pixels_per_em, TTGlyphPen(None)
    outline.transformed((scale, 0, 0, scale, 0, 0)).draw(Cu2QuPen(pen, 1.0))
    return len(pen.glyph(dropImpliedOnCurves=True).coordinates)


def enlarged(outline):
    return rasterise(outline, (3, 0, 0, 3, 0, 0), 3 * SIZE) > 0.5


def measure(path):
    face, font = open_font(path.read_bytes()).faces[0], freetype.Face(str(path))
    square = sorted(char for char in face.reference_chars if "一" <= char <= "힣")
    chars = random.Random(0).sample(square if len(square) > 999 else ascii_letters, 2 * GLYPHS)
    designed = [
        face.outline(c).transformed(Frame().to_canvas(script_of(c), face.upem, face.advance(c)))
        for c in chars
    ]
    rules = measure_rules(map(drawn, designed[GLYPHS:]))
    images = [wobbled(drawn(outline), seed=n) for n, outline in enumerate(designed[:GLYPHS])]
    # Once untimed, to load the kernels.
    trace(images[0], rules)
    start = time.process_time()
    traced = [trace(image, rules) for image in images]
    milliseconds = 1000 * (time.process_time() - start) / GLYPHS
    likeness = np.mean([*map(overlap, map(enlarged, traced), map(enlarged, designed))])
    points = sum(traced_points(outline, script_of(chars[0]).pixels_per_em) for outline in traced)
    points /= sum(stored_points(font, char) for char in chars[:GLYPHS])
    print(f"{path.name:32}IoU {likeness:.3f}  points {points:.2f}  {milliseconds:.1f} ms")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        measure(Path(argument))
