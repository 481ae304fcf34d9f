from pathlib import Path

import numpy as np
import pytest

from glyphsmith import cores
from glyphsmith.engine import StyleRequest
from glyphsmith.errors import ModelError
from glyphsmith.fonts.container import open_font
from glyphsmith.glyph import Failure, NewGlyph
from glyphsmith.imaging.canvas import Frame, Script
from glyphsmith.imaging.rasteriser import rasterise
from glyphsmith.model.engine import LocalEngine, bundled_engine
from glyphsmith.model.style import Style
from glyphsmith.model.tuning import auto_steps
from tests.support.fonts import ASCII, build_font, noto
from tests.support.models import SYLLABLES, tiny_bundle

# Too few to assemble from, so the network draws every glyph.
FEW = SYLLABLES[::2]
WANTED = "똠뷁햏값의쀍"
SQUASHED = (0.7, 0, 0.15, 0.9, 40, 30)


def drawn(font, chars, tune="off", engine=None):
    engine = engine or bundled_engine()
    return list(engine.generate(engine.encode_style(StyleRequest(font, 0, chars, (), tune)), chars))


def overlap(a, b):
    place = Frame(1.1, 1.1).to_canvas(Script.HAN, 1000, 1000)
    a, b = rasterise(a, place), rasterise(b, place)
    return np.minimum(a, b).sum() / np.maximum(a, b).sum()


@pytest.fixture(scope="module")
def korean():
    return noto("serif-kr", FEW)


def test_new_glyphs_take_the_size_slant_and_place_of_the_old():
    face = open_font(noto("serif-kr", SYLLABLES + WANTED)).faces[0]
    glyphs = {char: face.outline(char).transformed(SQUASHED) for char in FEW}
    font = build_font(glyphs, cff=True, advances=dict.fromkeys(FEW, 800))
    for glyph in drawn(font, WANTED):
        assert glyph.advance == 800
        assert overlap(glyph.outline, face.outline(glyph.char).transformed(SQUASHED)) > 0.55


def test_proportional_hangul_gets_widths_that_follow_its_ink():
    face = open_font(noto("sans-kr", SYLLABLES)).faces[0]
    shapes = {char: face.outline(char) for char in SYLLABLES}
    glyphs = {char: shape.moved(30 - shape.bounds.left) for char, shape in shapes.items()}
    advances = {char: round(shape.bounds.width) + 60 for char, shape in shapes.items()}
    made = drawn(build_font(glyphs, cff=True, advances=advances), "이으뷁")
    assert made[0].advance < made[1].advance - 30
    assert all(abs(glyph.advance - glyph.outline.bounds.width - 60) < 25 for glyph in made)


def test_a_monospaced_font_keeps_its_grid():
    face = open_font(noto("sans", ASCII, wdth=70)).faces[0]
    letters = [char for char in ASCII if char.isalnum()]
    glyphs = {c: face.outline(c).moved(300 - face.advance(c) / 2) for c in letters}
    zhe, middle = drawn(build_font(glyphs, advances=dict.fromkeys(letters, 600)), "ж中")
    assert (zhe.advance, middle.advance) == (600, 1200)
    assert -10 < zhe.outline.bounds.left < zhe.outline.bounds.right < 610


def test_hairline_references_give_no_empty_glyph():
    for glyph in drawn(noto("sans", ASCII, wght=100), "一丶鬱"):
        assert glyph.outline.bounds.width > 100


@pytest.mark.parametrize("ink_bias", [-50.0, 50.0])
def test_a_model_that_draws_white_or_black_is_never_believed(korean, tmp_path, ink_bias):
    truth = open_font(noto("serif-kr", WANTED)).faces[0]
    for glyph in drawn(korean, WANTED, engine=LocalEngine(str(tiny_bundle(tmp_path, ink_bias)))):
        assert glyph.confidence < 0.4
        assert overlap(glyph.outline, truth.outline(glyph.char)) > 0.6


def test_what_cannot_be_drawn_is_named(korean):
    results = drawn(korean, "똠ب\U0002a6d6")
    assert [type(result) for result in results] == [NewGlyph, Failure, Failure]
    assert "script" in results[1].reason
    assert "no source face" in results[2].reason


def test_a_glyph_depends_on_neither_its_batch_nor_storage(korean):
    engine = bundled_engine()
    style = engine.encode_style(StyleRequest(korean, chars=WANTED, tune=2))
    together = list(engine.generate(style, WANTED))
    stored = Style.from_bytes(style.to_bytes())
    assert [next(engine.generate(stored, char)) for char in WANTED] == together


def test_tuning_gives_the_same_bits_on_one_core_and_on_several(korean, monkeypatch):
    request = StyleRequest(korean, chars=WANTED, tune=3)
    several = bundled_engine().encode_style(request).to_bytes()
    monkeypatch.setattr(cores, "_MOST_CORES", 1)
    assert bundled_engine().encode_style(request).to_bytes() == several


def test_tuning_learns_what_fitting_cannot():
    face = open_font(noto("sans-kr", SYLLABLES + WANTED)).faces[0]

    def with_a_broad_nib(char):
        return face.outline(char).moved(-25, -25) + face.outline(char).moved(25, 25)

    def likeness(tune):
        glyphs = drawn(font, WANTED, tune)
        return np.mean([overlap(glyph.outline, with_a_broad_nib(glyph.char)) for glyph in glyphs])

    font = build_font({char: with_a_broad_nib(char) for char in FEW}, cff=True)
    assert likeness(30) > likeness("off") + 0.01


def test_auto_tuning_grows_with_the_font_and_the_request():
    assert 0 < auto_steps(4, 100) < auto_steps(60, 100) < auto_steps(1000, 100)
    assert 0 < auto_steps(1000, 1) < auto_steps(1000, 9000) == auto_steps(1000, None)


def test_a_style_is_refused_by_another_model(korean, tmp_path):
    style = bundled_engine().encode_style(StyleRequest(korean, chars="똠", tune="off"))
    with pytest.raises(ModelError, match="the style is for model"):
        list(LocalEngine(str(tiny_bundle(tmp_path))).generate(style, "똠"))
    with pytest.raises(ModelError, match="damaged"):
        Style.from_bytes(style.to_bytes()[:-9])


def test_a_style_stored_by_the_first_release_draws_as_it_did():
    style = Style.from_bytes(Path(__file__).with_name("stored").joinpath("style-1").read_bytes())
    (glyph,) = bundled_engine().generate(Style.from_bytes(style.to_bytes()), "똠")
    assert glyph.advance == 966
    assert tuple(glyph.outline.bounds) == pytest.approx((14, -102, 946, 797), abs=4)
