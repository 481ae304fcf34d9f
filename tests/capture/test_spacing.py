"""Spacing and kerning, as a shaper applies them."""

from pathlib import Path

import pytest

from glyphsmith.capture.kerning import kerned
from glyphsmith.capture.seed import seed_from_images
from glyphsmith.fonts.face import Face
from tests.support.pictures import ITALIC, SERIF, letter, saved
from tests.support.shaping import kerning, positions


@pytest.fixture(scope="module", params=[SERIF, ITALIC], ids=["upright", "italic"])
def font(request):
    return request.param


@pytest.fixture(scope="module")
def face(font):
    pictures = ((c, c, saved(letter(c, font))) for c in "AÁVTHnmuol.10\u0301")
    return Face(kerned(seed_from_images(pictures)).to_bytes())


def test_shapes_that_fit_into_each_other_are_kerned(face):
    assert all(-120 < kerning(face, pair) < -25 for pair in ("AV", "VA", "ÁV", "To", "V."))


def test_straight_and_round_pairs_and_digits_are_not(face):
    assert [kerning(face, pair) for pair in ("HH", "nn", "oo", "10")] == [0] * 4


def test_widths_are_near_the_designers(face, font):
    real = Face(Path(font).read_bytes())
    assert [face.advance(c) for c in "Hnmuo"] == pytest.approx(
        [real.advance(c) for c in "Hnmuo"], abs=45
    )


def test_a_combining_mark_sits_above_a_capital(face):
    mark = positions(face, "H\u0301")[1]
    assert face.outline("\u0301").bounds.bottom + mark.y_offset > face.outline("H").bounds.top
