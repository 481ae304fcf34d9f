import pytest
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

from glyphsmith.errors import FontError, InputError
from glyphsmith.fonts.admission import admit
from glyphsmith.fonts.charmap import subtables
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.permissions import Permissions
from glyphsmith.fonts.selection import map_symbols, parse_symbol_map
from glyphsmith.fonts.writer import write_font
from glyphsmith.outlines.outline import Outline
from tests.support.extension import extended, face_of, new_glyph, shaped
from tests.support.fonts import box, build_font, loaded, saved


def with_subtable(platform, encoding, kind, mapping, *, alone=False, **fields):
    font = loaded(build_font())
    subtable = CmapSubtable.newSubtable(kind)
    vars(subtable).update(
        platformID=platform, platEncID=encoding, language=0, cmap=mapping, **fields
    )
    font["cmap"].tables = [subtable, *([] if alone else font["cmap"].tables)]
    return saved(font)


def codes(data):
    return {(t.platformID, t.platEncID): set(t.cmap) for t in loaded(data)["cmap"].tables}


def test_every_unicode_subtable_gets_the_character():
    found = codes(extended(build_font(), "č").data)
    assert found.keys() == {(0, 3), (3, 1)}
    assert all(ord("č") in each for each in found.values())


def test_a_character_beyond_the_bmp_brings_a_full_table():
    found = codes(extended(build_font(), "č𠮷").data)
    assert found[3, 10] == set(map(ord, " AVaovč𠮷"))
    assert found[3, 1] == found[3, 10] - {ord("𠮷")}


def test_an_existing_full_table_is_extended():
    found = codes(extended(build_font("a𐇐"), "č𠮷").data)
    assert (found[3, 1], found[3, 10]) == (set(map(ord, " ač")), set(map(ord, " a𐇐č𠮷")))


def test_20000_scattered_characters_overflow_into_a_full_table():
    glyphs = [new_glyph(chr(0x3400 + 2 * n), Outline()) for n in range(20_000)]
    written = write_font(open_font(build_font()), {0: glyphs})
    found = codes(written.data)
    assert found[3, 1] == set(map(ord, " AVaov"))
    assert len(found[3, 10]) == 20_006
    assert any("character map is full" in note for note in written.notes)


@pytest.mark.parametrize(
    ("encoding", "kind", "mapping", "fields"),
    [
        ((1, 0), 6, {0x41: "A"}, {}),
        ((3, 5), 2, {0xB0A1: "A"}, {}),
        ((0, 5), 14, {}, {"uvsDict": {0xFE00: [(0x41, "V")]}}),
    ],
    ids=["Mac Roman", "legacy CJK", "variation sequences"],
)
def test_other_subtables_are_copied(encoding, kind, mapping, fields):
    data = with_subtable(*encoding, kind, mapping, **fields)
    old, new = (
        dict(subtables(face_of(d).tables["cmap"])) for d in (data, extended(data, "č").data)
    )
    assert new[encoding] == old[encoding]


@pytest.mark.parametrize(
    ("encoding", "kind", "code", "char"), [((1, 0), 6, 0x8E, "é"), ((3, 4), 2, 0xA440, "一")]
)
def test_a_legacy_subtable_alone_is_decoded(encoding, kind, code, char):
    data = with_subtable(*encoding, kind, {code: "a"}, alone=True)
    assert face_of(data).chars == {char}
    assert codes(extended(data, "č").data) == {encoding: {code}, (3, 1): {ord(char), ord("č")}}


def test_a_blank_glyph_stays_and_its_character_moves_to_a_fresh_name():
    data = build_font({"a": box(0, 0, 9, 9), "č": Outline()})
    font = loaded(extended(data, "č").data)
    assert font.getGlyphOrder()[-2:] == ["ccaron", "ccaron.1"]
    assert font.getBestCmap()[ord("č")] == "ccaron.1"


def test_a_symbol_font_needs_a_mapping():
    data = with_subtable(3, 0, 4, {0xF041: "A", 0xF061: "a"}, alone=True)
    with pytest.raises(FontError, match="symbol font"):
        admit(face_of(data), Permissions(), "ά")
    font = map_symbols(open_font(data), parse_symbol_map("# Greek\n0x41 0x0391\r\nF061 U+03B1"))
    assert font.faces[0].chars == set("Αα\uf041\uf061")
    admit(font.faces[0], Permissions(), "ά")
    assert all(glyph_id for glyph_id, *_ in shaped(extended(font.data, "ά").data, "Ααά"))


def test_bad_symbol_maps_are_refused():
    with pytest.raises(InputError, match="line 2"):
        parse_symbol_map("41 0391\n42 beta")
    with pytest.raises(FontError, match="not a symbol font"):
        map_symbols(open_font(build_font()), {0x41: "Α"})


def test_os2_claims_the_new_scripts_and_drops_none():
    old, new = (loaded(d)["OS/2"] for d in (build_font(), extended(build_font(), "Бก").data))
    assert new.getUnicodeRanges() == old.getUnicodeRanges() | {9, 24}
    assert 2 in new.getCodePageRanges()
    assert new.usLastCharIndex == ord("ก")
