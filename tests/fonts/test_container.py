import random
import struct

import pytest
from fontTools.ttLib.sfnt import WOFFFlavorData
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphsmith.errors import FontError, GlyphsmithError, InputError, LimitError
from glyphsmith.fonts import limits
from glyphsmith.fonts.admission import admit
from glyphsmith.fonts.container import Container, open_font, rewrapped
from glyphsmith.fonts.permissions import Permissions
from glyphsmith.fonts.selection import select_face
from glyphsmith.fonts.tables import patched
from glyphsmith.outlines.outline import Outline
from tests.support.extension import extended, face_of, with_tables
from tests.support.fonts import build_font, collected, loaded, nested, saved, wrapped

TTF, OTF = build_font(), build_font(cff=True)
FILES = {
    "ttf": (TTF, Container.SFNT),
    "otf": (OTF, Container.SFNT),
    "woff": (wrapped(TTF, "woff"), Container.WOFF),
    "woff2": (wrapped(TTF, "woff2"), Container.WOFF2),
    "cff-woff2": (wrapped(OTF, "woff2"), Container.WOFF2),
    "ttc": (collected(TTF, build_font("xy", cff=True)), Container.COLLECTION),
}
every_file = pytest.mark.parametrize(("data", "container"), FILES.values(), ids=FILES)


@every_file
def test_the_same_kind_of_file_comes_out_with_every_face_completed(data, container):
    font = open_font(extended(data, "č").data)
    assert font.container is container
    assert all("č" in face.chars for face in font.faces)


@every_file
def test_the_bytes_depend_on_nothing_but_the_glyphs(data, container):
    assert extended(data, "čř").data == extended(data, "řč").data


@every_file
def test_a_truncated_file_is_refused(data, container):
    for length in (5, 20, len(data) // 2, len(data) - 8):
        with pytest.raises(FontError, match="damaged or truncated"):
            open_font(data[:length])


@pytest.mark.parametrize("junk", [b"", random.Random(0).randbytes(100), b"%!PS-AdobeFont-1.0"])
def test_junk_is_refused(junk):
    with pytest.raises(FontError, match="not a font"):
        open_font(junk)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from([TTF, OTF]),
    st.lists(st.tuples(st.integers(4, 700), st.binary(min_size=1, max_size=2)), max_size=3),
)
def test_a_damaged_font_is_completed_intact_or_refused_in_one_line(data, damage):
    for offset, replacement in damage:
        data = data[:offset] + replacement + data[offset + len(replacement) :]
    try:
        admit(face_of(data), Permissions(), "č")
        assert "č" in face_of(extended(data, "č").data).chars
    except GlyphsmithError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_woff_metadata_is_kept(flavor):
    font = loaded(TTF)
    font.flavor, font.flavorData = flavor, WOFFFlavorData()
    font.flavorData.metaData, font.flavorData.privData = b"<metadata/>", b"mine"
    kept = loaded(extended(saved(font), "č").data).flavorData
    assert (kept.metaData, kept.privData) == (b"<metadata/>", b"mine")


def test_a_collection_still_shares_its_tables():
    font = extended(collected(TTF, build_font(family="Other")), "č").data
    first, second = (loaded(font, index).reader.tables for index in (0, 1))
    assert first["glyf"].offset == second["glyf"].offset
    assert first["name"].offset != second["name"].offset


def test_one_face_can_be_taken_from_a_collection():
    collection = open_font(FILES["ttc"][0])
    alone = select_face(collection, 1)
    assert alone.container is Container.SFNT
    assert alone.faces[0].chars == set(" xy")
    with pytest.raises(InputError, match="no face 2"):
        select_face(collection, 2)


@pytest.mark.parametrize("container", Container)
def test_a_font_can_change_its_wrapper(container):
    font = open_font(rewrapped(FILES["woff"][0], container))
    assert font.container is container
    assert font.faces[0].outline("A") == face_of(TTF).outline("A")


def test_a_collection_does_not_lose_faces_to_another_wrapper():
    with pytest.raises(FontError, match="--face"):
        rewrapped(FILES["ttc"][0], Container.WOFF2)


@pytest.mark.parametrize("bitmaps", ["EBDT", "CBDT", "sbix"])
def test_bitmap_fonts_are_refused(bitmaps):
    strikes = {bitmaps: b"\0\2\0\0"}
    without_glyf = with_tables(TTF, glyf=None, loca=None, **strikes)
    with_empty_glyphs = with_tables(build_font({"A": Outline()}), **strikes)
    for data in (without_glyf, with_empty_glyphs):
        with pytest.raises(FontError, match="no outlines"):
            open_font(data)


def test_a_file_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    with pytest.raises(LimitError, match="font file"):
        open_font(TTF)


def test_a_woff_that_would_inflate_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="unpacked font"):
        open_font(patched(FILES["woff2"][0], 16, "L", 2**31))


def test_a_woff_table_cannot_inflate_past_its_declared_size():
    woff = wrapped(with_tables(TTF, AAAA=bytes(100_000)), "woff")
    with pytest.raises(FontError, match="damaged"):
        open_font(patched(woff, 44 + 12, "L", 1000))


def test_a_collection_of_too_many_faces_is_refused():
    with pytest.raises(LimitError, match="faces"):
        open_font(b"ttcf" + struct.pack(">LL", 0x10000, 10**6))


def test_components_nest_up_to_the_limits():
    face = face_of(nested(limits.MAX_NESTING))
    assert face.outline("Q") == face.outline("A")
    with pytest.raises(FontError, match="nests components"):
        open_font(nested(limits.MAX_NESTING + 1))
    with pytest.raises(LimitError, match="components"):
        open_font(nested(12, fan_out=4))
