"""Measurements agree with the axes that Noto was drawn on, and fail where they should."""

import pytest

from glyphsmith.attributes.measuring import Attributes, measure_face
from glyphsmith.fonts.face import Face
from tests.support.fonts import ASCII, build_font, noto


@pytest.mark.parametrize(
    ("name", "chars"), [("sans", ASCII), ("sans", "ПНЦОЕС"), ("sans-thai", "กนบมปอ")]
)
@pytest.mark.parametrize("weight", [200, 700])
def test_weight_and_width_are_on_the_css_scales(name, chars, weight):
    found = measure_face(Face(noto(name, chars, wght=weight)))
    assert found.weight == pytest.approx(weight, abs=40)
    assert (found.width, found.slant) == pytest.approx((100, 0), abs=3)


def test_a_narrow_serif_italic_is_told_from_a_sans():
    sans = measure_face(Face(noto("sans", ASCII)))
    serif = measure_face(Face(noto("serif-italic", ASCII, wdth=62.5)))
    assert sans.serifs < 0.01 < 0.05 < serif.serifs
    assert sans.contrast < 1.4 < serif.contrast
    assert serif.width < 80
    assert serif.slant == pytest.approx(12, abs=2)


@pytest.mark.parametrize("chars", [ASCII[1:], "123"], ids=["boxes", "no letters"])
def test_nothing_is_measured_without_real_letters(chars):
    assert measure_face(Face(build_font(chars))) == Attributes()
