"""Style from writing that nobody has labelled."""

import io

import numpy as np
import pytest
from PIL import Image, ImageOps

from glyphsmith.attributes.measuring import Probes, measure, measure_face
from glyphsmith.capture.alphabets import CHARS
from glyphsmith.capture.origins import from_line, from_pictures
from glyphsmith.charsets.selection import Selection
from glyphsmith.completion.options import Options
from glyphsmith.completion.pipeline import complete_font
from glyphsmith.errors import InputError, LimitError
from glyphsmith.fonts.face import Face
from glyphsmith.model.engine import bundled_engine
from glyphsmith.similarity.overlap import mean_overlap, outlines_of, plates
from tests.support.fonts import ASCII, noto
from tests.support.pictures import letter, line, photographed, saved

TEXT = "Morning trains leave early"


def outlines(seed):
    return {char: glyph.outline for char, glyph in seed.typeface.glyphs.items() if glyph.outline}


def overlap(wanted, found, chars):
    wanted = plates(wanted, "neo")
    return mean_overlap({char: wanted[char] for char in chars}, plates(found, "neo"))


class Reopened(io.BytesIO):
    """Pillow reads a font's file once for each size."""

    def read(self):
        return self.getvalue()


@pytest.mark.parametrize(
    ("name", "axes"),
    [("sans", {"wght": 800}), ("sans", {"wdth": 70}), ("serif", {}), ("serif-italic", {})],
)
def test_a_photographed_line_gives_its_style_to_letters_that_it_lacks(name, axes):
    face = Face(noto(name, ASCII, **axes))
    picture = saved(photographed(line(TEXT, Reopened(face.sfnt), heading="Notes")), "JPEG")
    drawn = outlines(from_line(picture, None, "it"))
    found, real = measure(drawn, Probes("nmu", "oec", "H")), measure_face(face)
    assert drawn.keys() == set(CHARS)
    assert (found.weight, found.width) == pytest.approx((real.weight, real.width), rel=0.2)
    assert found.slant == pytest.approx(real.slant, abs=3)
    assert (found.serifs > 0.04) == ("serif" in name)
    assert overlap(outlines_of(face, CHARS), drawn, "bdhpuEHT") > 0.55


def test_the_same_glyphs_give_nearly_the_same_style_however_they_were_saved():
    def transparent(image):
        black = Image.new("RGB", image.size)
        black.putalpha(ImageOps.invert(image))
        return saved(black)

    ways = [saved, transparent, lambda image: saved(ImageOps.invert(image))]
    ways.append(lambda image: saved(ImageOps.expand(image, 90, 255), "JPEG"))
    first, *others = (
        outlines(from_pictures(((c, c, way(letter(c))) for c in "Hano"), ())) for way in ways
    )
    assert min(overlap(first, other, "bdeEM") for other in others) > 0.85
    options = Options(selection=Selection("bdeEM"), tune="off")
    completed = complete_font(noto("serif", "Hano"), options, bundled_engine()).font
    assert overlap(outlines_of(Face(completed), CHARS), first, "bdeEM") > 0.65


@pytest.mark.parametrize("weight", [200, 800])
def test_unlabelled_pictures_give_their_weight(weight):
    font = Reopened(noto("sans", ASCII, wght=weight))
    pictures = ((c, saved(letter(c, font, 70 + 20 * n))) for n, c in enumerate("Rahnes"))
    drawn = outlines(from_pictures((), pictures))
    assert measure(drawn, Probes("nmu", "oec")).weight == pytest.approx(weight, abs=130)


BLOTS = np.random.default_rng(0).random((6, 30)) > 0.4


@pytest.mark.parametrize(
    ("picture", "error", "words"),
    [
        (saved(photographed(line("     "))), InputError, "blank"),
        (b"GIF89a", InputError, "cannot be read"),
        (saved(Image.new("1", (9000, 9000))), LimitError, "limit"),
        (
            saved(ImageOps.expand(Image.fromarray(BLOTS).resize((600, 120)), 40, 1)),
            InputError,
            "writing",
        ),
    ],
    ids=["blank", "unreadable", "oversized", "blots"],
)
def test_what_is_no_line_is_refused(picture, error, words):
    with pytest.raises(error, match=words):
        from_line(picture, None, "it")
