"""A line's ink goes to the right characters, or the line is refused."""

import pytest
from PIL import ImageDraw, ImageOps

from glyphsmith.capture.seed import seed_from_line
from glyphsmith.errors import InputError, LimitError
from glyphsmith.fonts.face import Face
from tests.support.pictures import CJK, ITALIC, SANS, SERIF, likeness, line, photographed, saved

TEXT = "minimum 川小"


def font_from_line(image, text):
    return seed_from_line(image, text, "the picture").to_bytes()


@pytest.fixture(scope="module")
def photo():
    return saved(photographed(line(TEXT, CJK, 80, heading="Notes")), "JPEG", quality=85)


def test_a_dim_tilted_photo_with_a_heading_keeps_characters_whole(photo):
    face = Face(font_from_line(photo, TEXT))
    assert face.reference_chars == set("minu川小")
    assert [len(face.outline(char).contours) for char in "i川小"] == [2, 3, 3]
    assert [face.outline(char).bounds.bottom for char in "minu"] == pytest.approx([0] * 4, abs=25)


@pytest.mark.parametrize(
    "text",
    [
        "minimum 川",
        "minimum 川小大",
        "minimum 小川",
        "minimum 川山",
        "minimu 川小",
        "minmum 川小",
        "miniimum 川小",
        "rninimum 川小",
        "inimumm 川小",
        "minimom 川小",
        "something else entirely",
    ],
)
def test_a_text_that_does_not_match_is_refused(photo, text):
    with pytest.raises(InputError, match="does not match"):
        font_from_line(photo, text)


@pytest.mark.parametrize(
    ("font", "text", "picture"),
    [
        (SERIF, "Night shade", lambda t: ImageOps.invert(line(t).rotate(-8, 3, 1, fillcolor=255))),
        (SERIF, "hand mark bulk", lambda t: line(t, tracking=-0.055)),
        (ITALIC, "Strong coffee", lambda t: line(t, ITALIC)),
        (SERIF, "žlutý kůň", line),
    ],
    ids=["light on dark", "touching", "italic", "accents"],
)
def test_kept_characters_have_their_own_shapes(font, text, picture):
    face = Face(font_from_line(saved(picture(text)), text))
    assert len(face.reference_chars) >= 0.8 * len(set(text) - {" "})
    assert min(likeness(face, font, char) for char in face.reference_chars) > 0.6


def test_a_y_made_like_a_u_is_a_y():
    assert "y" in Face(font_from_line(saved(line("dailɥ bread", SANS)), "daily bread")).chars


@pytest.mark.parametrize("written", ["baʀʀel", "barreℓ"])
def test_the_forms_of_handwriting_are_read(written):
    assert Face(font_from_line(saved(line(written, SANS)), "barrel")).chars >= set("barel")


def test_an_l_with_a_foot_is_left_out():
    face = Face(font_from_line(saved(line("baLd head", SANS)), "bald head"))
    assert face.reference_chars == set("badhe")


def test_a_ligature_is_left_out():
    face = Face(font_from_line(saved(line("best oﬃce")), "best office"))
    assert face.reference_chars == set("bestoc")


def test_dust_does_not_join_a_letter():
    picture = line("no bread")
    for x, y in ((80, 113), (146, 135)):
        ImageDraw.Draw(picture).ellipse((x, y, x + 3, y + 3), 0)
    face = Face(font_from_line(saved(picture), "no bread"))
    assert [len(face.outline(char).contours) for char in "nob"] == [1, 2, 2]


@pytest.mark.parametrize(
    ("picture", "text", "error", "words"),
    [
        (photographed(line("     ")), "word", InputError, "blank"),
        (line("tiny words", size=8), "tiny words", InputError, "pixels high"),
        (line("word"), " ", InputError, "empty"),
        (line("word"), "w" * 121, LimitError, "limit"),
    ],
)
def test_bad_input_names_its_cause(picture, text, error, words):
    with pytest.raises(error, match=words):
        font_from_line(saved(picture), text)
