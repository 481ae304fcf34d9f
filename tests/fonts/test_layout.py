from itertools import combinations

import pathops
import pytest
from fontTools.ttLib import newTable
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0

from glyphsmith.fonts.contours import read_outline
from glyphsmith.fonts.overlap import path_of
from tests.support.extension import extended, face_of, new_glyph, shaped, with_tables
from tests.support.fonts import ASCII, box, build_font, loaded, noto, saved

GRAVE, ACUTE, CARON, DOT_BELOW = "\u0300", "\u0301", "\u030c", "\u0323"
HEIRS = [new_glyph("Ă", base="A"), new_glyph("Ṽ", base="V"), new_glyph("Ắ", base="Ă")]
GLYPHS = {"x": box(100, 0, 500, 500), "X": box(50, 0, 550, 700), ACUTE: box(-350, 560, -250, 700)}
ANCHORED = build_font(
    GLYPHS,
    advances={ACUTE: 0},
    features="""
        markClass acutecomb <anchor -300 500> @top;
        feature mark {
            pos base x <anchor 320 500> mark @top;
            pos base X <anchor 300 700> mark @top;
        } mark;
        feature mkmk {
            lookupflag UseMarkFilteringSet [acutecomb];
            pos mark acutecomb <anchor -300 700> mark @top;
        } mkmk;
    """,
)


def advances(data, text):
    return [advance for *_, advance in shaped(data, text)]


def inks(data, text):
    face = face_of(data)
    return [read_outline(face.shaper, glyph).moved(x, y) for glyph, x, y, _ in shaped(data, text)]


def with_kern_table(data, pairs):
    font = loaded(data)
    subtable = KernTable_format_0()
    subtable.coverage, subtable.kernTable = 1, pairs
    font["kern"] = newTable("kern")
    font["kern"].version, font["kern"].kernTables = 0, [subtable]
    return saved(font)


@pytest.mark.parametrize(
    "data",
    [
        build_font(features="feature kern { pos A V -80; pos V A -60; } kern;"),
        build_font(features="feature kern { pos [A a] [V v] -80; pos [V] [A] -60; } kern;"),
        build_font(
            features="feature kern {lookup k useExtension {pos A V -80; pos V A -60;} k;} kern;"
        ),
        with_kern_table(build_font(), {("A", "V"): -80, ("V", "A"): -60}),
    ],
    ids=["pairs", "classes", "extension", "kern table"],
)
def test_new_letters_kern_as_their_bases_do(data):
    new = extended(data, *HEIRS, "中").data
    assert sum(advances(data, "AVA")) == 1800 - 140
    for text in ("AVA", "ĂVẮ", "AṼA", "ẮṼĂ"):
        assert advances(new, text) == advances(data, "AVA")
    assert advances(new, "A中V") == [600] * 3


def test_a_drawn_letter_kerns_on_each_side_like_the_letter_that_it_resembles_there():
    data, source = noto("sans", ASCII), face_of(noto("sans", "ГЮДЃ"))
    glyphs = [new_glyph(c, source.outline(c), source.advance(c)) for c in "ГЮ"]
    new = extended(data, *glyphs, new_glyph("Ѓ", source.outline("Ѓ"), base="Г")).data

    def kerning(font, pair):
        return sum(advances(font, pair)) - sum(advances(font, pair[0]) + advances(font, pair[1]))

    assert kerning(new, "Г.") == kerning(new, "Ѓ.") == kerning(data, "T.") < 0
    assert kerning(new, ".Г") == kerning(data, ".H") != kerning(data, ".T")
    assert kerning(new, "Ю,") == kerning(data, "O,") < 0
    assert kerning(new, ",Ю") == kerning(data, ",H") != kerning(data, ",O")


def test_a_letter_like_no_other_is_not_kerned():
    new = extended(noto("sans", ASCII), new_glyph("Ж", box(-150, -250, 750, 800))).data
    assert advances(new, "ЖЖ") == [600] * 2
    assert advances(new, "TЖ")[0] == advances(new, "T")[0]


def test_a_full_kern_table_spills_into_another_subtable():
    letters = [chr(0x4E00 + n) for n in range(100)]
    names = [f"u{ord(char):04X}" for char in letters]
    data = with_kern_table(
        build_font("".join(letters)), {(a, b): -10 for a in names for b in names}
    )
    heirs = [new_glyph(chr(0x5E00 + n), base=base) for n, base in enumerate(letters[:10])]
    new = extended(data, *heirs).data
    assert [len(each.kernTable) for each in loaded(new)["kern"].kernTables] == [10_920, 1180]
    assert sum(advances(new, letters[99] + heirs[9].char)) == 1190


def test_an_unreadable_gpos_is_copied_and_reported():
    junk = b"\0\1\0\0\0\x0a\xff\xf0\xff\xf0\0\0"
    written = extended(with_tables(build_font(), GPOS=junk), *HEIRS)
    assert face_of(written.data).tables["GPOS"] == junk
    assert "GPOS table is damaged" in written.notes[0]


def test_old_marks_rise_above_a_new_letters_accent():
    new = face_of(
        extended(ANCHORED, new_glyph("ẍ", GLYPHS["x"] + box(200, 560, 400, 660), base="x")).data
    )
    assert new.mark_offset("x", ACUTE) == (620, 0)
    assert new.mark_offset("ẍ", ACUTE) == (620, 160)


def test_a_letter_with_no_base_borrows_the_anchors_of_its_kind():
    new = face_of(extended(ANCHORED, new_glyph("Ж", box(50, 0, 850, 700), 900)).data)
    assert new.mark_offset("Ж", ACUTE) == (750, 200)


def test_a_new_mark_follows_the_fonts_own_marks():
    new = extended(ANCHORED, new_glyph(CARON, box(-200, 600, 0, 720), 0)).data
    _, caron, acute = (ink.bounds for ink in inks(new, "X" + CARON + ACUTE))
    assert caron == (200, 760, 400, 880)
    assert acute == (250, 940, 350, 1080)
    assert loaded(new)["GDEF"].table.GlyphClassDef.classDefs["uni030C"] == 3


@pytest.mark.parametrize("name", ["sans", "serif-italic"])
def test_marks_attach_in_a_font_that_had_none(name):
    source = face_of(noto(name, ASCII + GRAVE + CARON + DOT_BELOW))
    marks = [new_glyph(char, source.outline(char), 0) for char in (GRAVE, CARON, DOT_BELOW)]
    new = extended(noto(name, ASCII), *marks).data
    letter, dot, caron, grave = (i.bounds for i in inks(new, "H" + DOT_BELOW + CARON + GRAVE))
    assert dot.top < letter.bottom < letter.top < caron.bottom < caron.top < grave.bottom
    lean = (caron.left + caron.right - dot.left - dot.right) / 2
    assert lean > 150 if "italic" in name else abs(lean) < 5


def test_a_new_mark_takes_the_dot_off_an_i_as_the_old_ones_do():
    data = noto("sans", "iı" + ACUTE + GRAVE)
    new = extended(data, new_glyph("\u030a", face_of(data).outline(ACUTE), 0)).data
    assert shaped(new, "i\u030a")[0] == shaped(new, "ı")[0]


def test_decomposed_text_gets_the_new_precomposed_glyph():
    new = extended(ANCHORED, new_glyph("ẍ", base="x")).data
    assert shaped(new, "x\u0308") == shaped(new, "ẍ")


def test_marks_that_the_shaper_places_are_left_to_it():
    data = build_font(GLYPHS, advances={ACUTE: 0})
    written = extended(data, new_glyph(CARON, box(-200, 600, 0, 720), 0))
    assert shaped(written.data, "X" + ACUTE) == shaped(data, "X" + ACUTE)
    assert inks(written.data, "X" + CARON)[1].bounds.bottom > 700


THAI = "กทนปญาำ\u0e35\u0e38\u0e48\u0e49\u0e4d"


@pytest.mark.parametrize("name", ["sans-thai", "serif-thai"])
@pytest.mark.parametrize(
    "kept", ["", THAI[:-2] + THAI[-1], None], ids=["all new", "one new mark", "marks but no GPOS"]
)
def test_thai_marks_stack_without_touching(name, kept):
    source = face_of(noto(name, THAI))
    old = noto(name, kept) if kept else noto("sans", ASCII)
    if kept is None:
        old, kept = build_font(GLYPHS, advances={ACUTE: 0}), ""
    glyphs = [new_glyph(c, source.outline(c), source.advance(c)) for c in THAI if c not in kept]
    new = extended(old, *glyphs).data
    assert shaped(new, "X" + ACUTE) == shaped(old, "X" + ACUTE)
    for word in ("ที่", "น้ำ", "ปี่", "ญุ", "ปี้", "ปุ่"):
        assert advances(new, word)[1] == 0
        placed = inks(new, word)
        for first, second in combinations(map(path_of, placed), 2):
            assert pathops.op(first, second, pathops.PathOp.INTERSECTION).area == 0, word
        letter, mark = placed[0].bounds, placed[1].bounds
        assert letter.left < (mark.left + mark.right) / 2 < letter.right
