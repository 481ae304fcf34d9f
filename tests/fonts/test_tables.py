"""What happens to each of the other tables."""

import struct

import pytest
from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import newTable
from fontTools.ttLib.tables.sbixGlyph import Glyph as Bitmap
from fontTools.ttLib.tables.sbixStrike import Strike

from glyphsmith.errors import FontError
from glyphsmith.fonts.tables import patched
from glyphsmith.fonts.writer import check_room
from glyphsmith.outlines.outline import Outline
from tests.support.extension import extended, face_of, new_glyph, shaped, with_fields, with_tables
from tests.support.fonts import box, build_font, loaded, noto, saved

FONT = build_font()
EMPTY_SIGNATURE = struct.pack(">LHH", 1, 0, 0)


@pytest.mark.parametrize(
    ("tag", "table", "note"),
    [
        ("VDMX", struct.pack(">3H", 1, 0, 0), None),
        ("gasp", b"\0\x09 no parser takes this", None),
        ("DSIG", EMPTY_SIGNATURE, None),
        ("EBDT", b"\0\2\0\0bits", "no embedded bitmaps"),
        ("SVG ", struct.pack(">HLLH", 0, 10, 0, 0), "monochrome"),
        ("MATH", struct.pack(">L3H", 0x10000, 0, 0, 0), "MATH rules"),
        ("morx", struct.pack(">HHL", 2, 0, 0), "AAT rules"),
        ("Silf", b"\0\2\0\0", "Graphite rules"),
    ],
)
def test_tables_that_need_no_edit_are_copied(tag, table, note):
    written = extended(with_tables(FONT, **{tag: table}), "č")
    assert face_of(written.data).tables[tag] == table
    assert [note in each for each in written.notes] == ([True] if note else [])


@pytest.mark.parametrize(
    ("tag", "table", "note"),
    [
        ("hdmx", struct.pack(">HHL", 0, 0, 12), "Dropped hdmx"),
        ("LTSH", struct.pack(">HH", 0, 7) + b"\1" * 7, "Dropped LTSH"),
        ("DSIG", struct.pack(">LHH", 1, 1, 0) + bytes(40), "signature"),
    ],
)
def test_tables_that_go_stale_are_dropped_and_reported(tag, table, note):
    written = extended(with_tables(FONT, **{tag: table}), "č")
    assert tag not in face_of(written.data).tables
    assert note in written.notes[0]


def test_an_empty_glyph_with_colour_layers_is_present_and_kept():
    font = loaded(build_font({"a": Outline(), "layer": box(0, 0, 99, 99), "b": box(0, 0, 9, 9)}))
    font["COLR"], font["CPAL"] = buildCOLR({"a": [("layer", 0)]}), buildCPAL([[(1, 0, 0, 1)]])
    old = face_of(saved(font))
    assert "a" in old.chars - old.reference_chars
    written = extended(old.sfnt, "č")
    assert face_of(written.data).tables["COLR"] == old.tables["COLR"]
    assert written.notes == ("New glyphs are monochrome.",)


def test_every_sbix_strike_is_extended():
    font = loaded(FONT)
    font["sbix"] = sbix = newTable("sbix")
    for size in (20, 40):
        sbix.strikes[size] = strike = Strike(ppem=size)
        strike.glyphs["v"] = Bitmap(glyphName="v", graphicType="png ", imageData=b"x" * size)
    strikes = loaded(extended(saved(font), "č").data)["sbix"].strikes
    assert [strikes[size].glyphs["v"].imageData for size in (20, 40)] == [b"x" * 20, b"x" * 40]
    assert all(strike.glyphs["ccaron"].imageData is None for strike in strikes.values())


def test_only_a_font_with_vertical_metrics_gets_them():
    builder = FontBuilder(font=loaded(FONT))
    glyf = builder.font["glyf"]
    tops = {name: getattr(glyf[name], "yMax", 0) for name in builder.font.getGlyphOrder()}
    builder.setupVerticalMetrics({name: (1000, 880 - top) for name, top in tops.items()})
    builder.setupVerticalHeader(ascent=500, descent=-500)
    assert loaded(extended(saved(builder.font), "永").data)["vmtx"]["uni6C38"] == (1000, 880 - 640)
    assert "vmtx" not in loaded(extended(FONT, "永").data)


def test_new_glyphs_hang_from_the_default_vertical_origin():
    old = face_of(noto("sans-jp", "水あ"))
    new = face_of(extended(old.sfnt, "永").data)
    assert new.tables["VORG"] == old.tables["VORG"]
    assert loaded(new.sfnt)["vmtx"][loaded(new.sfnt).getGlyphOrder()[-1]] == (1000, 880 - 640)


def test_line_spacing_stays_and_clipping_is_reported():
    written = extended(FONT, new_glyph("Ǻ", box(0, 0, 500, 1100)), "č")
    font = loaded(written.data)
    os2 = font["OS/2"]
    assert (font["hhea"].ascent, os2.sTypoAscender, os2.usWinAscent) == (900, 800, 950)
    assert font["head"].yMax == 1100
    assert written.notes == ("Line spacing was kept, so some programs may clip Ǻ.",)


def test_with_vdmx_anything_taller_than_the_old_glyphs_is_reported():
    tall = new_glyph("Č", box(0, 0, 500, 900))
    assert not extended(FONT, tall).notes
    assert "clip Č" in extended(with_tables(FONT, VDMX=struct.pack(">3H", 1, 0, 0)), tall).notes[0]


def test_a_monospaced_font_keeps_its_grid():
    features = "feature liga { sub f i by f_i; } liga;"
    glyphs = dict.fromkeys([*"fimW\u0301", "f_i", "z"], box(0, 0, 99, 99))
    data = build_font(glyphs, advances={"f_i": 1200, "\u0301": 0}, features=features)
    new = extended(data, "ж", new_glyph("中", advance=1200)).data
    assert shaped(new, "fim\u0301z") == shaped(data, "fim\u0301z")
    assert [advance for *_, advance in shaped(new, "ж中")] == [600, 1200]
    assert face_of(new).cell_width == 600


def test_old_names_are_kept_and_new_ones_follow_the_agl():
    order = loaded(extended(FONT, "éЖ𠮷").data).getGlyphOrder()
    assert order == [*loaded(FONT).getGlyphOrder(), "eacute", "uni0416", "u20BB7"]


def test_a_font_without_names_gets_none():
    old = face_of(with_fields(FONT, "post", formatType=3.0))
    assert face_of(extended(old.sfnt, "č").data).tables["post"] == old.tables["post"]


@pytest.mark.parametrize("room", [0, 702])
def test_the_glyph_limit_is_refused_with_the_room_that_is_left(room):
    tables = face_of(FONT).tables
    maxp = patched(tables["maxp"], 4, "H", 65_535 - room)
    face = face_of(with_tables(FONT, maxp=maxp, loca=tables["loca"] + tables["loca"][-2:] * 65_535))
    check_room(face, room)
    with pytest.raises(FontError, match=f"room for {room} more glyphs"):
        check_room(face, room + 1)
