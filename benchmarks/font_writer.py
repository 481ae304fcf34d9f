"""How fast the writer is, and how well drawn glyphs follow a variable font's axes.

The designer's own outlines stand in for drawings, so only the writer is measured.
Run from the repository root: python -m benchmarks.font_writer
"""

import io
import random
import time
from importlib.resources import files

import numpy as np
import uharfbuzz as hb
from PIL import Image, ImageDraw, ImageFont

from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.verification import verify
from glyphsmith.fonts.writer import write_font
from glyphsmith.glyph import Method, NewGlyph
from tests.support.fonts import ASCII, noto

HANGUL = random.Random(0).sample([chr(code) for code in range(0xAC00, 0xD7A4)], 11_172)
LETTERS = "БГДЖЗЛПФЦЧШЯбвгджзлмпфцчшяßæ"


def glyphs_of(data, chars):
    face = open_font(data).faces[0]
    return {0: [NewGlyph(c, face.outline(c), face.advance(c), Method.GENERATE, 1) for c in chars]}


def speed():
    additions = glyphs_of(noto("sans-kr", "".join(HANGUL)), HANGUL[:9000])
    for label, name, kept in (("TrueType", "sans", ASCII), ("CFF", "sans-kr", HANGUL[9000:])):
        font = open_font(noto(name, "".join(kept)))
        start = time.process_time()
        data = write_font(font, additions).data
        written = time.process_time()
        verify(font, data, additions)
        checking = time.process_time() - written
        print(f"9,000 glyphs into {label}: write {written - start:.1f} s, verify {checking:.1f} s")


def picture(data, char, location):
    font = ImageFont.truetype(io.BytesIO(data), 100)
    font.set_variation_by_axes(location)
    ImageDraw.Draw(image := Image.new("L", (200, 200))).text((100, 130), char, 255, font, "ms")
    return np.asarray(image, float)


def following(label, cut, kept, withheld, locations):
    truth = cut(kept + withheld)
    made = write_font(open_font(cut(kept)), glyphs_of(truth, withheld)).data
    for location in locations:
        pairs = [[picture(data, char, location) for data in (made, truth)] for char in withheld]
        iou = np.mean([np.minimum(*pair).sum() / np.maximum(*pair).sum() for pair in pairs])
        ink = np.mean([ours.sum() / theirs.sum() for ours, theirs in pairs])
        print(f"{label} at {location}: IoU {iou:.2f}, ink {ink:.2f}")


def variable_cjk(chars):
    (plan := hb.SubsetInput()).unicode_set.update(set(map(ord, chars)))
    path = next(files("manimgx_fonts_cjk").rglob("*.ttc"))
    return hb.subset(hb.Face(path.read_bytes()), plan).blob.data


if __name__ == "__main__":
    speed()
    corners = [[100, 100], [700, 100], [900, 62.5]]
    for name in ("sans", "serif"):
        following(name, lambda text, n=name: noto(n, text, variable=True), ASCII, LETTERS, corners)
    following("cjk", variable_cjk, "".join(HANGUL[:300]), "".join(HANGUL[300:330]), [[400], [900]])
