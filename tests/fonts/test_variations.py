import pytest
import uharfbuzz as hb
from fontTools import varLib
from fontTools.designspaceLib import DesignSpaceDocument

from glyphsmith.errors import FontError, InputError
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.contours import read_outline
from glyphsmith.fonts.overlap import path_of
from glyphsmith.fonts.selection import select_instance
from glyphsmith.outlines.outline import Outline
from tests.support.extension import extended, face_of, new_glyph, shaped, with_tables
from tests.support.fonts import ASCII, box, build_font, loaded, noto, saved

NOTO = noto("sans", ASCII + "ê", variable=True)
LOCATIONS = [{"wght": 100}, {"wght": 550}, {"wght": 900, "wdth": 62.5}]


def at(data, char, **location):
    face = face_of(data)
    font = hb.Font(face.shaper.face)
    font.set_variations(location)
    glyph_id = face.glyph_ids[char]
    return read_outline(font, glyph_id), font.get_glyph_h_advance(glyph_id)


def two_masters(cff):
    """Stems of 80 at weight 400 and of 160 at 800, in letters of several widths."""
    space = DesignSpaceDocument()
    space.addAxisDescriptor(name="Weight", tag="wght", minimum=400, default=400, maximum=800)
    for weight, stem in ((400, 80), (800, 160)):
        gaps = {char: 200 + 30 * n for n, char in enumerate("abcdefgh")}
        glyphs = {c: pair_of_stems(stem, gap) for c, gap in gaps.items()}
        widths = {c: 100 + 2 * stem + gap for c, gap in gaps.items()}
        font = loaded(build_font(glyphs, cff=cff, advances=widths))
        space.addSourceDescriptor(font=font, location={"Weight": weight})
    return saved(varLib.build(space)[0])


def pair_of_stems(stem, gap, height=500):
    return box(50, 0, 50 + stem, height) + box(50 + stem + gap, 0, 50 + 2 * stem + gap, height)


@pytest.mark.parametrize("cff", [False, True], ids=["gvar", "CFF2"])
def test_copies_and_drawings_both_follow_the_axis(cff):
    data = two_masters(cff)
    copy = new_glyph("а", face_of(data).outline("a"), 460, base="a")
    new = extended(data, copy, new_glyph("п", pair_of_stems(80, 275, 499), 535)).data
    for weight in (400, 600, 800):
        assert at(new, "а", wght=weight) == at(new, "a", wght=weight)
    outline, advance = at(new, "п", wght=800)
    stems = [Outline((contour,)).bounds for contour in outline.contours]
    assert [stem.width for stem in stems] == pytest.approx([160, 160], abs=3)
    assert (stems[0].bottom, stems[0].top, advance) == (0, 499, 695)


@pytest.mark.parametrize("hvar", [True, False])
def test_an_accented_letter_varies_as_its_parts_do(hvar):
    data = NOTO if hvar else with_tables(NOTO, HVAR=None)
    face = face_of(data)
    hat = Outline(face.outline("ê").contours[-1:])
    caron = hat.transformed((1, 0, 0, -1, 20, hat.bounds.top + hat.bounds.bottom))
    new = extended(data, new_glyph("ǒ", face.outline("o") + caron, face.advance("o"), "o")).data
    for location in LOCATIONS:
        (made, advance), (base, base_advance) = at(new, "ǒ", **location), at(new, "o", **location)
        letter, mark = Outline(made.contours[:-1]), Outline(made.contours[-1:])
        true_hat = Outline(at(new, "ê", **location)[0].contours[-1:])
        assert advance == pytest.approx(base_advance, abs=1)
        assert letter.bounds == pytest.approx(base.bounds, abs=1.5)
        assert path_of(mark).area == pytest.approx(path_of(true_hat).area, rel=0.04)
        assert mark.bounds.bottom - letter.bounds.top == pytest.approx(60, abs=5)
        assert sum(mark.bounds[::2]) == pytest.approx(sum(letter.bounds[::2]), abs=20)
        kerned = [shaped(new, text, **location)[0] for text in ("Tǒ", "To")]
        assert kerned[0] == kerned[1]


def test_a_drawn_letter_takes_the_weight_and_width_that_the_designer_gave_it():
    truth = noto("sans", "БЯбя", variable=True)
    glyphs = [new_glyph(char, *at(truth, char)) for char in "БЯбя"]
    new = extended(NOTO, *glyphs).data
    for location in LOCATIONS:
        for char in "БЯбя":
            (made, advance), (true, true_advance) = (at(d, char, **location) for d in (new, truth))
            assert path_of(made).area == pytest.approx(path_of(true).area, rel=0.15)
            assert advance == pytest.approx(true_advance, rel=0.12)


@pytest.mark.parametrize(("instance", "weight"), [("bold", 700), ("wght=650, wdth=100", 650)])
def test_an_instance_is_a_static_font_with_its_own_name(instance, weight):
    data = noto("sans", "Hn", variable=True)
    face = select_instance(open_font(data), instance).faces[0]
    assert "fvar" not in face.tables
    assert face.outline("H").bounds == pytest.approx(at(data, "H", wght=weight)[0].bounds, abs=1)
    assert face.name(6) != face_of(data).name(6)


def test_a_cff2_instance_can_be_completed():
    static = select_instance(open_font(two_masters(cff=True)), "wght=600").data
    assert face_of(extended(static, "č").data).advance("a") == 540


def test_bad_instances_are_refused():
    with pytest.raises(InputError, match="the font has Thin"):
        select_instance(open_font(NOTO), "Fat")
    with pytest.raises(InputError, match="runs from 100 to 900"):
        select_instance(open_font(NOTO), "wght=2000")
    with pytest.raises(FontError, match="not variable"):
        select_instance(open_font(build_font()), "Bold")
