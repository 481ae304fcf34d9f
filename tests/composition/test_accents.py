from string import ascii_letters

import pytest

from glyphsmith.charsets.catalog import charset
from glyphsmith.composition import carving, ink
from glyphsmith.composition.letters import Letters
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.overlap import without_overlaps
from glyphsmith.glyph import Method
from glyphsmith.outlines.outline import Outline
from tests.support.composing import composed, cut
from tests.support.fonts import ASCII, LATIN_1, box, build_font

STYLES = ["sans", "serif", "sans-italic", "serif-italic"]


def top_piece(outline):
    return max(ink.pieces(outline), key=lambda part: part.bounds.bottom)


def above(outline, y):
    return sum((part for part in ink.pieces(outline) if part.bounds.bottom > y), Outline())


@pytest.mark.parametrize(
    ("kept", "least"), [(LATIN_1, 0.6), (ASCII, 0.5)], ids=["Latin-1", "ASCII"]
)
def test_marks_land_near_the_designers(kept, least):
    chars, scores = "čěřšžůćńśżőğāČŘŠŽŮŚŻŐĞĒ", []
    for style in STYLES:
        for char, glyph in composed(cut(style, kept), chars).items():
            both, y = (
                (glyph.outline, cut(style, chars).outline(char)),
                560 if char.islower() else 730,
            )
            scores.append(ink.overlap(*(above(outline, y) for outline in both)))
    assert sum(scores) / len(scores) > least


def test_the_base_and_a_lifted_mark_keep_the_designers_points():
    face = cut("serif-italic", LATIN_1)
    glyph = composed(face, "ś")["ś"]
    assert (glyph.method, glyph.base, glyph.advance) == (Method.COMPOSE, "s", face.advance("s"))
    assert glyph.outline.contours[0] == face.outline("s").contours[0]
    ours, theirs = (carving.centred(top_piece(o), 0, 0) for o in (glyph.outline, face.outline("ó")))
    assert ink.overlap(ours, theirs) > 0.98


def test_confidence_falls_as_the_font_offers_less():
    made = composed(cut("sans", LATIN_1), "śčőğ")
    confidences = [glyph.confidence for glyph in made.values()]
    assert confidences == sorted(set(confidences), reverse=True)


def test_capitals_take_the_fonts_capital_form():
    flat, steep = box(200, 740, 400, 790), box(250, 560, 350, 760)
    small, big = box(50, 0, 550, 500), box(50, 0, 550, 700)
    glyphs = {"o": small, "x": small, "s": small, "O": big, "H": big, "S": big}
    made = composed(Face(build_font(glyphs | {"ó": small + steep, "Ó": big + flat})), "śŚ")
    assert top_piece(made["ś"].outline).bounds[1::2] == (560, 760)
    assert top_piece(made["Ś"].outline).bounds[1::2] == (740, 790)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("weight", [100, 400, 900])
def test_each_letter_has_the_right_number_of_parts(style, weight):
    parts = {1: "ąęĄĘǫųşŞţłŁđĐøħıȷơưƠ", 2: "íĵįďľťĽģķșĩŀờ", 3: "őïấệẳǻ"}
    made = composed(cut(style, ASCII, wght=weight), "".join(parts.values()))
    counted = {char: len(ink.pieces(glyph.outline)) for char, glyph in made.items()}
    assert counted == {char: count for count, chars in parts.items() for char in chars}
    assert all(without_overlaps(glyph.outline) is glyph.outline for glyph in made.values())


def test_tall_letters_take_the_caron_at_the_side():
    face = cut("serif", LATIN_1)
    for char, glyph in composed(face, "ďľťĽ").items():
        mark = top_piece(glyph.outline).bounds
        assert mark.height > mark.width, char
        assert mark.bottom < face.outline("l").bounds.top
        assert mark.left > ink.across(face.outline(glyph.base), 600)[-1][1]
    assert composed(face, "ď")["ď"].advance > face.advance("d")


def test_latvian_takes_commas_and_g_wears_its_own_above():
    face = cut("sans", LATIN_1)
    made = composed(face, "ņģ")
    assert min(part.bounds.top for part in ink.pieces(made["ņ"].outline)) < -20
    assert made["ģ"].outline.bounds.bottom == face.outline("g").bounds.bottom
    assert made["ģ"].outline.bounds.top > 700


def test_greek_capitals_carry_the_tonos_at_the_left():
    face = cut("sans", LATIN_1)
    glyph = composed(face, "Έ")["Έ"]
    tonos, letter = sorted(ink.pieces(glyph.outline), key=ink.area)
    assert -1 < tonos.bounds.left < tonos.bounds.right < letter.bounds.left
    assert glyph.advance - letter.bounds.right == pytest.approx(
        face.advance("E") - face.outline("E").bounds.right, abs=1
    )


def test_vietnamese_from_ascii_needs_no_model():
    made = composed(cut("serif", ASCII), charset("vietnamese")[len(ascii_letters) :])
    assert {glyph.method for glyph in made.values()} == {Method.COMPOSE}
    assert made["ẫ"].outline.bounds.top > made["â"].outline.bounds.top + 80


def test_marks_asked_for_alone():
    made = composed(cut("sans", LATIN_1), "\u030cˇ")
    assert made["\u030c"].advance == 0
    assert made["\u030c"].outline.bounds.right < 0
    assert 0 < made["ˇ"].outline.bounds.left < made["ˇ"].outline.bounds.right < made["ˇ"].advance


def italic_with_anchors(marks, features):
    """It says nothing of its slant, which has to be measured."""
    source = cut("sans-italic", ASCII + "\u0301\u0308\u0328")
    chars = "HIEThlnpdeaiouxzvw.,-" + marks
    glyphs, advances = ({c: read(c) for c in chars} for read in (source.outline, source.advance))
    return Face(build_font(glyphs, advances=advances, features=features))


OGONEK_ANCHOR = """
markClass u0328 <anchor 0 0> @tail;
feature mark { pos base a <anchor 250 10> mark @tail; } mark;
"""


def test_an_italic_with_only_a_combining_ogonek():
    face = italic_with_anchors("\u0328", OGONEK_ANCHOR)
    assert Letters(face).slant == pytest.approx(0.21, abs=0.02)
    made = composed(face, "éíǻąď")
    tail = carving.box(top=-30)
    wanted = carving.within(face.outline("\u0328").moved(250, 10), tail)
    assert ink.overlap(carving.within(made["ą"].outline, tail), wanted) > 0.98
    assert [len(ink.pieces(made[char].outline)) for char in "éíǻąď"] == [2, 2, 3, 1, 2]
    stem_top = sum(ink.across(face.outline("i"), 520)[0]) / 2
    assert ink.middle(top_piece(made["í"].outline))[0] > stem_top + 30


@pytest.mark.parametrize(("mark", "name"), [("\u0301", "acutecomb"), ("\u0308", "u0308")])
def test_an_anchor_moves_any_mark_above(mark, name):
    def acute_x(anchor_x):
        rules = (
            f"markClass {name} <anchor -200 536> @top;"
            f"feature mark {{ pos base e <anchor {anchor_x} 536> mark @top; }} mark;"
        )
        return top_piece(composed(italic_with_anchors(mark, rules), "é")["é"].outline).bounds.left

    assert acute_x(420) - acute_x(300) == pytest.approx(120, abs=1)


def test_an_ascii_quote_or_operator_is_not_taken_for_an_accent():
    source = cut("serif", ASCII + "‘")
    glyphs = {char: source.outline(char) for char in ascii_letters + "^~"}
    made = composed(Face(build_font(glyphs | {"`": source.outline("‘")})), "àâã")
    truth = cut("serif", "àâã")
    for char, glyph in made.items():
        ours, theirs = (
            carving.centred(top_piece(o), 0, 0) for o in (glyph.outline, truth.outline(char))
        )
        assert ink.overlap(ours, theirs) > 0.5, char


def test_a_slot_that_holds_something_else_lends_no_mark():
    source = cut("sans", ASCII)
    glyphs = {char: source.outline(char) for char in ascii_letters}
    wrong = Face(build_font(glyphs | {"ó": source.outline("W") + box(0, 800, 300, 900)}))
    assert composed(wrong, "ś")["ś"] == composed(Face(build_font(glyphs)), "ś")["ś"]
