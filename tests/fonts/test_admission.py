from string import ascii_letters

import pytest

from glyphsmith.errors import FontError, InputError
from glyphsmith.fonts.admission import admit, present_chars
from glyphsmith.fonts.permissions import Permissions
from glyphsmith.outlines.outline import Outline
from tests.support.extension import extended, face_of, with_fields
from tests.support.fonts import ASCII, box, build_font, loaded, noto, saved

FONT = build_font()
HAN = "".join(map(chr, range(0x4E00, 0x4E00 + 52)))
GREEK = "αβχδεφγηιϑκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙΘΚΛΜΝΟΠΘΡΣΤΥΣΩΞΨΖ"


def notes(data, wanted="č", **permissions):
    return " ".join(admit(face_of(data), Permissions(**permissions), wanted))


def named(data, **entries):
    font = loaded(data)
    for key, text in entries.items():
        font["name"].setName(text, int(key[1:]), 3, 1, 0x409)
    return saved(font)


@pytest.mark.parametrize("name", ["sans", "serif-italic"])
def test_a_sound_font_passes_without_remark(name):
    assert notes(noto(name, ASCII, wght=900, wdth=62.5)) == ""


def test_a_restricted_font_needs_the_users_word_and_keeps_its_bits():
    data = with_fields(FONT, "OS/2", fsType=2)
    with pytest.raises(FontError, match="restricted"):
        notes(data)
    assert notes(data, may_modify=True) == ""
    assert loaded(extended(data, "č").data)["OS/2"].fsType == 2


@pytest.mark.parametrize(
    ("bits", "note"),
    [(4, "preview and print"), (0x100, "no subsetting"), (0x200, "bitmaps"), (8, "")],
)
def test_embedding_limits_are_reported_and_kept(bits, note):
    data = with_fields(FONT, "OS/2", fsType=bits)
    assert note in notes(data) if note else not notes(data)
    assert loaded(extended(data, "č").data)["OS/2"].fsType == bits


@pytest.mark.parametrize(("name", "shapes"), [("sans-jp", HAN[::-1]), ("serif", GREEK)])
def test_other_shapes_on_latin_letters_are_refused_unless_trusted(name, shapes):
    source = face_of(noto(name, shapes))
    pairs = zip(ascii_letters, shapes, strict=True)
    data = build_font({a: source.outline(b) for a, b in pairs if b in source.chars}, cff=True)
    with pytest.raises(FontError, match="symbols, ornaments or another script"):
        notes(data)
    assert notes(data, trust_letters=True) == notes(data, wanted="永") == ""


def test_a_font_of_blanks_is_refused():
    with pytest.raises(FontError, match="no usable glyphs"):
        notes(build_font({"a": Outline()}))


@pytest.mark.parametrize("matrix", [[0.001, 0, 0.0002, 0.001, 0, 0], [0.0005, 0, 0, 0.0005, 0, 0]])
def test_a_font_matrix_that_distorts_is_refused(matrix):
    font = loaded(build_font(cff=True))
    font["CFF "].cff[0].FontMatrix = matrix
    with pytest.raises(FontError, match="FontMatrix"):
        notes(saved(font))


def test_a_font_matrix_that_matches_the_em_is_fine():
    assert notes(build_font(cff=True, upem=1024)) == notes(noto("sans-kr", "가")) == ""


def test_blanks_and_an_inked_space_are_reported():
    found = notes(build_font({" ": box(0, 0, 9, 9), "a": box(0, 0, 8, 8), "č": Outline()}))
    assert "blank glyphs, so counted as missing: č" in found
    assert "space character has ink" in found


def test_placeholders_are_replaced_only_on_request():
    data = build_font({"a": box(0, 0, 9, 9)} | dict.fromkeys(HAN, box(0, 0, 500, 500)))
    assert "Probably missing" in notes(data, "一")
    assert "一" in present_chars(face_of(data), Permissions())
    assert "一" not in present_chars(face_of(data), Permissions(replace_placeholders=True))
    assert face_of(extended(data, "一").data).outline("丁").bounds == (0, 0, 500, 500)


def test_a_font_that_already_fails_the_sanitizer_is_reported_and_completed():
    data = with_fields(FONT, "post", formatType=3.0)
    data = data.replace(face_of(data).tables["post"], b"\0\x09" + face_of(data).tables["post"][2:])
    assert "already fails the OpenType Sanitizer" in notes(data)
    assert "č" in face_of(extended(data, "č").data).chars


@pytest.mark.parametrize("cff", [False, True])
@pytest.mark.parametrize(
    "licence",
    [
        'Copyright Ann, with Reserved Font Name "Quill".',
        "Copyright Ann, with Reserved Font Name Quill. This Font Software is licensed",
        "Copyright Ann, with Reserved Font Names ‘Inkpot’ and ‘Quill’",
        '"Quill" is a Reserved Font Name for this Font Software.',
    ],
)
def test_a_reserved_name_is_given_up_and_the_licence_kept(cff, licence):
    data = named(build_font(cff=cff, family="Quill Mono"), n0=licence, n4="Quill Mono", n3="Quill")
    written = extended(data, "č")
    face = face_of(written.data)
    assert face.family.endswith(" Mono")
    assert face.family in written.notes[0]
    assert face.name(0) == licence
    assert not any("Quill" in str(r) for r in loaded(face.sfnt)["name"].names if r.nameID)
    assert b"Quill" not in face.tables.get("CFF ", b"")


@pytest.mark.parametrize(
    "licence",
    [
        "Copyright Ann, without Reserved Font Names. Quill is free",
        "Based on a font with Reserved Font Name Inkpot. Quill is by Ann",
        "No Modified Version may use the Reserved Font Name(s) unless Quill agrees",
    ],
)
def test_a_name_that_is_not_reserved_stays(licence):
    data = named(build_font(family="Quill"), n13=licence)
    assert face_of(extended(data, "č").data).tables["name"] == face_of(data).tables["name"]


def test_the_user_can_choose_the_name():
    data = named(FONT, n1="Test Light", n2="Italic", n16="Test", n17="Light Italic")
    face = face_of(extended(data, "č", family="Mine").data)
    assert (face.family, face.name(1), face.name(6)) == ("Mine", "Mine Light", "Mine-LightItalic")
    with pytest.raises(InputError, match="family name"):
        extended(data, "č", family="x" * 40)
