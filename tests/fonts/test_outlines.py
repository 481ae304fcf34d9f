"""How new outlines are stored."""

import pathops
import pytest
from fontTools.pens.areaPen import AreaPen
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphsmith.fonts.overlap import path_of, without_overlaps
from glyphsmith.fonts.shape import Shape
from glyphsmith.outlines.outline import Outline
from tests.support.extension import extended, face_of, new_glyph, with_fields
from tests.support.fonts import ASCII, box, build_font, loaded, noto, saved

QUADRATIC, CUBIC = face_of(noto("serif", ASCII)), face_of(noto("serif-kr", ASCII + "한"))
both_formats = pytest.mark.parametrize("cff", [False, True])


def nodes(data, char):
    font = loaded(data)
    points, _, flags = font["glyf"][font.getBestCmap()[ord(char)]].getCoordinates(font["glyf"])
    return sorted((*point, flag & 1) for point, flag in zip(points, flags, strict=True))


@both_formats
@pytest.mark.parametrize("source", [QUADRATIC, CUBIC], ids=["quadratic", "cubic"])
def test_curves_of_either_kind_go_into_either_format(cff, source):
    glyphs = [new_glyph(chr(0x400 + n), source.outline(c)) for n, c in enumerate("agS&8@")]
    face = face_of(extended(build_font(cff=cff), *glyphs).data)
    for glyph in glyphs:
        found, meant = path_of(face.outline(glyph.char)), path_of(without_overlaps(glyph.outline))
        assert found.area == pytest.approx(meant.area, rel=0.015)


@both_formats
def test_winding_suits_the_format(cff):
    glyph_set = loaded(extended(build_font(cff=cff), "č").data).getGlyphSet()
    glyph_set["ccaron"].draw(pen := AreaPen())
    assert pen.value == 340 * 640 * (1 if cff else -1)


def test_the_designers_quadratics_pass_through_untouched():
    data = extended(QUADRATIC.sfnt, new_glyph("ѕ", QUADRATIC.outline("s"))).data
    assert nodes(data, "ѕ") == nodes(data, "s")


def test_the_designers_cubics_pass_through_untouched():
    face = face_of(extended(CUBIC.sfnt, new_glyph("ѕ", CUBIC.outline("s"))).data)
    assert face.outline("ѕ") == face.outline("s")


def test_cubics_become_few_quadratic_points():
    outline = CUBIC.outline("한")
    cubic, quadratic = (Shape.of(outline, 1000, cubic=kind).points for kind in (True, False))
    assert len(quadratic) <= 1.1 * len(cubic)


@both_formats
def test_a_contour_with_no_point_on_the_curve(cff):
    controls = ((0, 0), (400, 0), (400, 400), (0, 400), None)
    circle = Outline(((("qCurveTo", controls), ("closePath", ())),))
    face = face_of(extended(build_font(cff=cff), new_glyph("о", circle)).data)
    assert face.outline("о").bounds == (0, 0, 400, 400)


def test_only_contours_that_overlap_are_merged():
    apart = QUADRATIC.outline("o").moved(1000)
    merged = without_overlaps(box(0, 0, 100, 300) + box(50, 100, 300, 200) + apart)
    assert merged.contours[1:] == apart.contours
    assert path_of(Outline(merged.contours[:1])).area == 50_000


def test_a_union_that_loses_a_counter_is_not_used(monkeypatch):
    ring = box(0, 0, 400, 400) + box(100, 100, 300, 300).reversed()
    monkeypatch.setattr(pathops, "simplify", lambda path, **_: path_of(box(0, 0, 400, 400)))
    assert without_overlaps(ring) == ring


corner = st.tuples(st.integers(-300, 900), st.integers(-300, 900), st.integers(20, 400))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(corner, min_size=1, max_size=5), st.booleans(), st.integers(0, 3000))
def test_any_heap_of_shapes_is_stored_without_overlap(corners, cff, advance):
    heap = sum((box(x, y, x + size, y + size) for x, y, size in corners), Outline())
    face = face_of(extended(build_font(cff=cff), new_glyph("č", heap, advance)).data)
    (union := path_of(heap)).simplify()
    assert path_of(face.outline("č")).area == pytest.approx(union.area, abs=2)
    assert face.advance("č") == advance


def test_old_records_and_stale_boxes_stay_byte_for_byte():
    font = loaded(build_font())
    font["glyf"]["A"].xMax = 9
    old = face_of(saved(font))
    new = face_of(extended(old.sfnt, "č").data)
    assert new.tables["glyf"].startswith(old.tables["glyf"])
    assert loaded(new.sfnt)["glyf"]["ccaron"].xMax == 400


def test_a_corrupt_old_glyph_is_copied_without_being_parsed():
    font = loaded(build_font())
    font["glyf"].glyphs["V"].data = b"\0\x09" + font["glyf"].glyphs["V"].data[2:]
    old = face_of(saved(font))
    assert face_of(extended(old.sfnt, "č").data).tables["glyf"].startswith(old.tables["glyf"])


def test_short_offsets_become_long_when_they_must():
    glyphs = [new_glyph(chr(0x4E00 + n), QUADRATIC.outline("@")) for n in range(700)]
    assert loaded(build_font())["head"].indexToLocFormat == 0
    assert loaded(extended(build_font(), *glyphs).data)["head"].indexToLocFormat == 1


def test_cff_widths_are_relative_to_the_nominal_one():
    font = loaded(build_font(cff=True))
    private = font["CFF "].cff[0].Private
    private.nominalWidthX, private.defaultWidthX = 530, 444
    data = extended(saved(font), new_glyph("č", advance=700), new_glyph("ř", advance=444)).data
    strings = loaded(data)["CFF "].cff[0].CharStrings
    for name, width in (("ccaron", 700), ("rcaron", 444)):
        strings[name].draw(AreaPen())
        assert strings[name].width == width


def test_a_cid_font_gets_an_unused_cid_and_keeps_its_bytecode():
    old = loaded(CUBIC.sfnt)["CFF "].cff[0]
    new = loaded(extended(CUBIC.sfnt, "핝").data)["CFF "].cff[0]
    assert new.charset[:-1] == old.charset
    assert new.charset[-1] not in old.charset
    assert new.FDSelect[-1] == old.FDSelect[CUBIC.glyph_ids["한"]]
    assert all(new.CharStrings[n].bytecode == old.CharStrings[n].bytecode for n in old.charset)
    assert [subr.bytecode for subr in new.GlobalSubrs] == [s.bytecode for s in old.GlobalSubrs]


@both_formats
@pytest.mark.parametrize("upem", [512, 1024, 4000])
def test_the_fonts_own_units_are_kept(cff, upem):
    data = extended(build_font(cff=cff, upem=upem), "č").data
    assert (face_of(data).upem, face_of(data).outline("č").bounds) == (upem, (60, 0, 400, 640))
    assert not cff or loaded(data)["CFF "].cff[0].FontMatrix[0] == pytest.approx(1 / upem)


def test_a_wrong_italic_angle_is_left_alone():
    data = extended(with_fields(build_font(), "post", italicAngle=-30), "č").data
    assert loaded(data)["post"].italicAngle == -30
