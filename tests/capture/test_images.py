"""Pictures of single characters, however they were saved, give the font that was pictured."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

from glyphsmith.capture.seed import seed_from_images
from glyphsmith.errors import InputError, LimitError
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.verification import sanitizer_errors
from tests.support.pictures import CJK, ITALIC, SERIF, letter, likeness, photographed, saved

CHARS = "Hnxogb,"


def font_from_images(images):
    return seed_from_images(
        (c, f"the picture of {c}", data) for c, data in images.items()
    ).to_bytes()


def transparent(image, colour):
    coloured = Image.new("RGB", image.size, colour)
    coloured.putalpha(ImageOps.invert(image))
    return saved(coloured)


def on_a_card(image):
    card = Image.new("RGBA", (image.width + 20, image.height + 20))
    card.paste(image, (10, 10))
    return saved(card)


def sideways_jpeg(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(image.rotate(90, expand=True), "JPEG", exif=exif, quality=90)


def cropped(image, margin=0):
    return ImageOps.expand(image.crop(ImageOps.invert(image).getbbox()), margin, 255)


SAVED_AS = {
    "plain": saved,
    "light on dark": lambda image: saved(ImageOps.invert(image)),
    "black on nothing": lambda image: transparent(image, "black"),
    "white on nothing": lambda image: transparent(image, "white"),
    "card on nothing": on_a_card,
    "red on green": lambda image: saved(ImageOps.colorize(image, (220, 40, 40), (40, 132, 40))),
    "16 bits": lambda image: saved(Image.fromarray(np.asarray(image, np.uint16) * 200 + 9000)),
    "rotated by EXIF": sideways_jpeg,
    "dim photograph": lambda image: saved(photographed(image, tilt=0), "JPEG"),
    "no margin": lambda image: saved(cropped(image)),
    "centred": lambda image: saved(ImageOps.pad(cropped(image, 8), (200, 200), color=255)),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_every_way_of_saving_gives_the_pictured_shapes(way):
    face = Face(font_from_images({char: SAVED_AS[way](letter(char)) for char in CHARS}))
    assert min(likeness(face, SERIF, char) for char in CHARS[:-1]) > 0.65
    assert face.outline(",").bounds.bottom < -80 < 50 < face.outline(",").bounds.top < 200


@settings(max_examples=4, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([60, 100, 170, 300]), min_size=4, max_size=4), st.integers(0, 40))
def test_pictures_of_any_size_share_a_scale_and_a_baseline(sizes, margin):
    pictures = {c: cropped(letter(c, size=s), margin) for c, s in zip("Hxnp", sizes, strict=True)}
    face = Face(font_from_images({char: saved(image) for char, image in pictures.items()}))
    cap, x, n, p = (face.outline(char).bounds for char in "Hxnp")
    assert [cap.bottom, x.bottom, n.bottom] == pytest.approx([0, 0, 0], abs=12)
    assert [cap.top, x.top, p.top, p.bottom] == pytest.approx([714, 536, 546, -240], abs=25)


def test_a_hands_own_proportions_are_kept():
    small_x = {char: saved(letter(char, size=100 if char in "HE" else 85)) for char in "HExz"}
    face = Face(font_from_images(small_x))
    ratio = face.outline("x").bounds.height / face.outline("H").bounds.height
    assert ratio == pytest.approx(0.85 * 536 / 714, abs=0.025)


def test_an_italic_f_descends():
    face = Face(font_from_images({c: saved(cropped(letter(c, ITALIC), 5)) for c in "fbnl"}))
    assert face.outline("f").bounds.bottom < -150


def test_the_seed_is_a_valid_font_and_the_same_every_time():
    pictures = {"A": saved(letter("A")), "川": saved(letter("川", CJK))}
    face = Face(data := font_from_images(pictures))
    assert not sanitizer_errors(data)
    assert data == font_from_images(pictures)
    assert face.chars == set("A川 \u00a0")
    assert (face.advance("川"), len(face.outline("川").contours)) == (1000, 3)


NOISE = np.random.default_rng(0).integers(0, 256, (200, 200), np.uint8)


@pytest.mark.parametrize(
    ("data", "error", "words"),
    [
        (saved(Image.new("L", (50, 50), 255)), InputError, "blank"),
        (saved(Image.new("RGBA", (50, 50))), InputError, "blank"),
        (saved(Image.new("L", (1, 1))), InputError, "blank"),
        (saved(photographed(Image.new("L", (200, 200), 255))), InputError, "blank"),
        (saved(Image.fromarray(NOISE)), InputError, "blank|too many"),
        (b"", InputError, "cannot be read"),
        (saved(letter("A"))[:200], InputError, "cannot be read"),
        (saved(Image.new("1", (9000, 9000))), LimitError, "limit"),
    ],
    ids=["white", "clear", "dot", "bare paper", "noise", "empty", "cut short", "huge"],
)
def test_a_bad_picture_is_named(data, error, words):
    with pytest.raises(error, match=f"picture of B .*({words})"):
        font_from_images({"A": saved(letter("A")), "B": data})


@pytest.mark.parametrize("key", ["", "AB", " ", "א"])
def test_a_label_is_one_character_that_can_be_drawn(key):
    with pytest.raises(InputError, match="not one visible character"):
        font_from_images({key: saved(letter("A"))})
