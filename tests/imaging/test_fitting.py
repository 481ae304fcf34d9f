from string import ascii_lowercase

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphsmith.charsets.catalog import charset
from glyphsmith.charsets.components import components
from glyphsmith.fonts.container import open_font
from glyphsmith.imaging.canvas import Frame, Script, script_of
from glyphsmith.imaging.fitting import fit_source
from glyphsmith.imaging.rasteriser import Rasteriser, rasterise
from glyphsmith.imaging.registration import overlap, register, warp
from glyphsmith.imaging.sources import Source
from tests.support.fonts import ASCII, build_font, noto


@pytest.mark.parametrize(
    ("name", "weight", "serif", "italic"),
    [("sans", 800, False, False), ("serif", 300, True, False), ("serif-italic", 500, True, True)],
)
def test_the_nearest_source_is_found(name, weight, serif, italic):
    font = Rasteriser(noto(name, ASCII, wght=weight))
    source = fit_source(font, Script.LOWER, "abdefgknrs", "ja").source
    assert (source.serif, source.italic) == (serif, italic)
    assert abs(source.weight - weight) <= 100


@settings(derandomize=True, max_examples=6, deadline=None)
@given(st.floats(0.6, 1.3), st.floats(0.7, 1.2), st.sampled_from([0, 0.1, 0.25]))
def test_size_and_slant_are_recovered(width, height, slant):
    face = open_font(noto("sans", ASCII)).faces[0]
    change = (width, 0, slant * height, height, 0, 0)
    glyphs = {char: face.outline(char).transformed(change) for char in "BDEHKLMNPR"}
    fit = fit_source(Rasteriser(build_font(glyphs)), Script.UPPER, list(glyphs), "ja")
    assert fit.frame.slant == pytest.approx(slant, abs=0.025)
    assert fit.frame.scale_x == pytest.approx(width, rel=0.08)
    assert fit.frame.scale_y == pytest.approx(height, rel=0.03)


def test_a_small_caps_font_takes_its_lower_case_from_capitals():
    face = open_font(noto("serif", ASCII)).faces[0]
    small = (0.8, 0, 0, 0.8, 0, 0)
    font = build_font({c: face.outline(c.upper()).transformed(small) for c in ascii_lowercase})
    assert fit_source(Rasteriser(font), Script.LOWER, "abdehnr", "ja").source.capitals


def test_both_rasterisers_agree():
    data, frame = noto("serif", ASCII), Frame(0.9, 1.1, 0.2, 0.03, -0.02)
    face = open_font(data).faces[0]
    slow = rasterise(face.outline("g"), frame.to_canvas(Script.LOWER, 1000, face.advance("g")))
    assert np.abs(slow - Rasteriser(data).render("g", Script.LOWER, frame)).max() < 0.1
    assert slow.sum() > 500


def test_registration_undoes_a_smooth_bend():
    source = torch.from_numpy(Source(Script.HAN).render("書"))[None, None]
    bend = torch.tensor([[[[3.0, -2], [0, 2]], [[-3, 1], [2, 3]]]])
    target = warp(source, bend)
    assert overlap(source, target) < 0.65
    assert overlap(warp(source, register(source, target)), target) > 0.9


def test_han_forms_differ_by_country():
    japanese, chinese = (Source(Script.HAN, han_form=f).render("骨") for f in ("ja", "zh-Hans"))
    assert np.abs(japanese - chinese).sum() > 100


@pytest.mark.parametrize("name", ["latin-core", "vietnamese", "cyrillic", "greek", "thai", "kana"])
def test_the_source_faces_have_every_character_of_a_charset(name):
    assert [char for char in charset(name) if not Source(script_of(char)).draws(char)] == []


def test_scripts_and_components():
    scripts = [script_of(char) for char in "가永あЖßก7ب"]
    assert scripts == ["hangul", "han", "kana", "upper", "lower", "thai", "upper", None]
    assert components("값") == ("\u1100", "\u1161", "\u11b9")
    assert components("ř") == ("r", "\u030c")
    assert "氵" in components("落")
