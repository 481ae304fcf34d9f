import pickle

import pytest
from fontTools.pens.areaPen import AreaPen

from glyphsmith.outlines.outline import Outline
from tests.support.extension import face_of, with_fields
from tests.support.fonts import ASCII, box, build_font, noto

HAN = "".join(map(chr, range(0x4E00, 0x4E00 + 30)))


def area(outline):
    outline.draw(pen := AreaPen())
    return pen.value


@pytest.mark.parametrize("cff", [False, True])
def test_outer_contours_run_counter_clockwise_whatever_the_font_does(cff):
    ring = box(0, 0, 100, 100) + box(20, 20, 80, 80).reversed()
    glyphs = {"a": ring, "b": ring.reversed(), "c": ring + ring.moved(200).reversed()}
    face = face_of(build_font(glyphs, cff=cff))
    assert [area(face.outline(char)) for char in "abc"] == [6400, 6400, 12800]


@pytest.mark.parametrize("cff", [False, True])
def test_a_letter_mapped_to_a_blank_glyph_is_missing(cff):
    blanks = dict.fromkeys("b\xa0\u200d\u3164\ufe0f", Outline())
    face = face_of(build_font({"a": box(0, 0, 9, 9)} | blanks, cff=cff))
    assert face.chars == set("a \xa0\u200d\u3164\ufe0f")
    assert face.reference_chars == {"a"}


def test_a_shape_that_many_characters_share_is_no_reference():
    face = face_of(build_font({"a": box(0, 0, 9, 9)} | dict.fromkeys(HAN, box(0, 0, 500, 500))))
    assert face.placeholder_chars == set(HAN)
    assert face.reference_chars == {"a"}
    assert face.chars >= set(HAN)


def test_equal_boxes_do_not_make_placeholders():
    framed = {c: box(0, 0, 900, 9) + box(n, 20, n + 9, 900) for n, c in enumerate(HAN)}
    assert not face_of(build_font(framed)).placeholder_chars


def test_a_capital_that_also_stands_for_its_accented_forms_is_still_itself():
    accented = "ÀÁÂÃÄÅàáâãäåĀāĂăĄąǍǎ"
    face = face_of(build_font(dict.fromkeys("Aa" + accented, box(0, 0, 500, 700))))
    assert face.reference_chars == set("Aa")


def test_ink_on_the_space_is_no_reference():
    assert face_of(build_font({" ": box(0, 0, 9, 9), "a": box(0, 0, 8, 8)})).reference_chars == {
        "a"
    }


def test_monospacing_is_measured():
    assert face_of(build_font("imWl\u0301", advances={"\u0301": 0})).cell_width == 600
    assert face_of(with_fields(noto("sans", ASCII), "post", isFixedPitch=1)).cell_width is None
    assert face_of(build_font("ao")).cell_width is None


def test_marks_are_placed_by_the_last_lookup_that_attaches_them():
    features = """
        markClass acutecomb <anchor -100 500> @top;
        markClass acute.case <anchor -100 700> @top;
        feature mark {
            lookup first { pos base [a o] <anchor 200 500> mark @top; } first;
            lookup second useExtension { pos base o <anchor 250 520> mark @top; } second;
        } mark;
        feature mkmk { pos mark acutecomb <anchor -100 720> mark @top; } mkmk;
    """
    glyphs = dict.fromkeys(["a", "o", "v", "\u0301", "acute.case"], box(0, 0, 9, 9))
    face = face_of(build_font(glyphs, features=features))
    offsets = [face.mark_offset(base, "\u0301") for base in "aov\u0301"]
    assert offsets == [(300, 0), (350, 20), None, (0, 220)]


def test_names_are_read():
    face = face_of(build_font(family="Hand"))
    assert (face.family, face.style) == ("Hand", "Regular")


def test_a_face_can_be_sent_to_another_process():
    face = face_of(build_font())
    assert pickle.loads(pickle.dumps(face)).outline("A") == face.outline("A")
