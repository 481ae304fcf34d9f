from string import ascii_letters

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphsmith.composition import carving, ink
from glyphsmith.composition.assembly import likeness
from glyphsmith.composition.letters import Letters
from glyphsmith.composition.plan import plan
from glyphsmith.fonts.contours import points_of
from glyphsmith.fonts.face import Face
from glyphsmith.glyph import Method
from tests.support.composing import composed, cut
from tests.support.fonts import ASCII, box, build_font

CAPITALS, SMALL = "БГДЖИЛПФЦШЩЪЫЬЭЮЯÆŒÞ", "вгджиклмнптфцчшщъыьэюяæœþ"


def point_count(outline):
    return sum(len(points_of(contour)) for contour in outline.contours)


@pytest.mark.parametrize(
    ("style", "weight", "chars"),
    [
        ("sans", 400, CAPITALS + SMALL + "ЗзЧУЏΘΛ"),
        ("sans", 800, CAPITALS + SMALL),
        ("serif", 400, CAPITALS + SMALL),
        ("serif-italic", 400, CAPITALS + "нчшюэœ"),
    ],
    ids=["sans", "black", "serif", "italic"],
)
def test_assembled_letters_match_the_designers(style, weight, chars):
    truth, made = cut(style, chars, wght=weight), composed(cut(style, ASCII, wght=weight), chars)
    assert [c for c in chars if getattr(made[c], "method", None) is not Method.ASSEMBLE] == []
    scores = [
        ink.overlap(g.outline.moved((truth.advance(c) - g.advance) / 2), truth.outline(c))
        for c, g in made.items()
    ]
    assert sum(scores) / len(scores) > 0.68
    ours, theirs = (
        sum(map(point_count, shapes))
        for shapes in ([g.outline for g in made.values()], map(truth.outline, chars))
    )
    assert ours < 1.4 * theirs


def test_a_shrunk_capital_has_the_lower_cases_height_and_stem():
    face = cut("serif", ASCII)
    en, letters = composed(face, "н")["н"].outline, Letters(face)
    left, right = ink.across(en, 0.28 * letters.x_height)[0]
    assert right - left == pytest.approx(letters.stem, rel=0.04)
    assert en.bounds.top == pytest.approx(letters.x_height, abs=2)


def test_a_serif_i_has_thick_stems_and_a_thin_diagonal():
    shape = composed(cut("serif", ASCII), "И")["И"].outline
    first, diagonal, last = (right - left for left, right in ink.across(shape, 357))
    assert diagonal < 0.75 * min(first, last)


def test_unusual_letters_are_left_for_the_model():
    source = cut("sans", ASCII)
    glyphs = {char: source.outline(char) for char in ascii_letters}
    advances = {char: source.advance(char) for char in glyphs}
    odd = Face(
        build_font(glyphs | {"R": source.outline("r"), "P": source.outline("D")}, advances=advances)
    )
    assert plan(odd, "ЯЬГ").to_generate == ("Я", "Ь")
    assert plan(Face(build_font(ascii_letters)), CAPITALS).to_generate == tuple(CAPITALS)


def test_a_broken_or_wrong_letter_is_unsound():
    letters, truth = Letters(cut("sans", ASCII)), cut("sans", "ШЯ")
    sha = carving.merged(truth.outline("Ш"))
    assert likeness.is_sound(letters, sha, "Ш")
    assert not likeness.is_sound(letters, carving.without(sha, box(400, 300, 700, 320)), "Ш")
    assert not likeness.is_sound(letters, letters["U"], "Ш")
    assert not likeness.is_sound(letters, letters["R"], "Я")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(60, 600), st.integers(60, 600), st.integers(-40, 40), st.integers(-40, 40))
def test_emboldening_adds_just_what_is_asked(width, height, x, y):
    grown = carving.emboldened(box(0, 0, width, height), x, y).bounds
    assert grown == pytest.approx((-x / 2, -y / 2, width + x / 2, height + y / 2))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sampled_from("aBgS&"), st.integers(100, 450))
def test_a_letter_cut_and_rejoined_is_the_same_letter(char, y):
    whole = carving.merged(cut("serif", ASCII).outline(char))
    halves = carving.within(whole, carving.box(top=y + 2)) + carving.without(
        whole, carving.box(top=y)
    )
    joined = carving.tidied(carving.merged(halves))
    assert len(joined.contours) == len(whole.contours)
    assert ink.overlap(joined, whole) > 0.98
