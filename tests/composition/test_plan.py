import subprocess
import sys
from string import ascii_lowercase, ascii_uppercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphsmith.charsets.selection import Selection, resolve
from glyphsmith.composition import ink
from glyphsmith.composition.plan import plan
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.contours import read_outline
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.writer import write_font
from glyphsmith.glyph import Failure, Method, NewGlyph
from tests.support.composing import composed, cut
from tests.support.extension import shaped
from tests.support.fonts import ASCII, LATIN_1, build_font, noto


def drawn_from(source, chars, confidence=0.5):
    """What a model would return that draws exactly as `source` does."""
    return {
        c: NewGlyph(c, source.outline(c), source.advance(c), Method.GENERATE, confidence)
        for c in chars
    }


def test_twins_go_both_ways():
    latin, cyrillic = cut("serif", LATIN_1), cut("serif", "АВЕНОаеоёр")
    for face, chars, bases in ((latin, "АΒоё\u212b", "ABoëÅ"), (cyrillic, "AHpëΟ", "АНрёО")):
        for glyph, base in zip(composed(face, chars).values(), bases, strict=True):
            assert (glyph.method, glyph.base, glyph.advance) == (
                Method.ALIAS,
                base,
                face.advance(base),
            )
            assert ink.overlap(glyph.outline, face.outline(base)) > 0.99


def test_only_a_true_italic_lends_u_n_and_m():
    assert [g.base for g in composed(cut("serif-italic", ASCII), "ипт").values()] == list("unm")
    roman = cut("sans", ASCII)
    slanted = {c: roman.outline(c).transformed((1, 0, 0.2, 1, 0, 0)) for c in ASCII[1:]}
    for face in (roman, Face(build_font(slanted, advances={c: roman.advance(c) for c in slanted}))):
        assert {g.method for g in composed(face, "ипт").values()} == {Method.ASSEMBLE}


def test_the_model_draws_a_base_that_nobody_asked_for():
    planned = plan(cut("sans", LATIN_1), "ώč永")
    assert planned.to_generate == ("ω", "永")
    results = planned.build(drawn_from(cut("sans", "ω"), "ω") | {"永": Failure("永", "no source")})
    assert [result.char for result in results] == list("ώč永")
    assert results[0].base is None
    assert results[0].confidence < 0.5
    assert results[2] == Failure("永", "no source")


def test_a_failed_base_is_named():
    result = composed(cut("sans", ASCII), "ώ", {"ω": Failure("ω", "a stroke was missing")})["ώ"]
    assert result == Failure("ώ", "it is built on ω, which failed: a stroke was missing")


def test_accents_follow_letters_that_the_model_drew():
    planned = plan(cut("sans-kr", "가나다"), "čČ")
    source = cut("sans-italic", "cC")
    for glyph in planned.build(drawn_from(source, planned.to_generate)):
        letter, mark = sorted(ink.pieces(glyph.outline), key=lambda part: part.bounds.bottom)
        assert 0 < mark.bounds.bottom - letter.bounds.top < 120


def test_spaces_are_blank_and_as_wide_as_they_should_be():
    face = cut("serif", ASCII)
    made = composed(face, "\xa0\u2003\u2007\u200b")
    assert [g.advance for g in made.values()] == [face.advance(" "), 1000, face.advance("0"), 0]
    assert not any(glyph.outline for glyph in made.values())


def test_a_monospaced_font_keeps_its_grid():
    source = cut("sans", ASCII + "\u0301", wdth=75)
    glyphs = {c: source.outline(c).moved(300 - source.advance(c) / 2) for c in ASCII[1:] + "\u0301"}
    face = Face(build_font(glyphs, advances={"\u0301": 0}))
    made = composed(face, "жшЩЮďľłĳœ…Έé\xa0\u3000")
    assert made.pop("\u3000").advance == 1200
    for char, glyph in made.items():
        assert glyph.advance == 600, char
        assert -30 < glyph.outline.bounds.left <= glyph.outline.bounds.right < 630, char


def capitals_font(scale):
    source = cut("sans", ASCII)
    glyphs = {c: source.outline(c) for c in ascii_uppercase + ".,-3"}
    advances = {c: source.advance(c) for c in glyphs}
    for small, capital in zip(ascii_lowercase, ascii_uppercase, strict=True):
        glyphs[small] = glyphs[capital].transformed((scale, 0, 0, scale, 0, 0))
        advances[small] = round(advances[capital] * scale)
    return Face(build_font(glyphs, advances=advances))


def test_in_an_all_caps_font_new_lower_case_is_its_capital():
    made = composed(capitals_font(1), "ďģбłвĎĢБŁВ")
    for char in "ďģбłв":
        assert made[char].outline == made[char.upper()].outline
    assert plan(capitals_font(1), "σ").to_generate == ("Σ",)


def test_in_a_small_caps_font_new_lower_case_is_a_small_capital():
    face = capitals_font(0.75)
    made, height = composed(face, "бвď"), face.outline("h").bounds.top
    assert made["б"].outline.bounds.top == pytest.approx(height, abs=6)
    assert made["в"].base == "b"
    assert max(part.bounds.bottom for part in ink.pieces(made["ď"].outline)) > height


def test_kana_take_the_fonts_own_voicing_marks():
    face = cut("serif-jp", "カガフプウひ")
    made = composed(face, "ヴぴ")
    for char, added in (("ヴ", 2), ("ぴ", 1)):
        plain = face.outline(made[char].base)
        assert len(ink.pieces(made[char].outline)) == len(ink.pieces(plain)) + added
    assert plan(cut("serif-jp", "カウ"), "ヴ").to_generate == ("ヴ",)


def test_thai_added_to_a_latin_font_stacks_clear():
    font, words = open_font(noto("sans", ASCII)), ["ที่", "น้ำ", "ปี่", "ญุ"]
    chars = resolve(Selection(" ".join(words)), font.faces[0].chars).chars
    planned = plan(font.faces[0], chars)
    assert "ำ" not in planned.to_generate
    source = cut("sans-thai", "".join(chars))
    glyphs = planned.build(drawn_from(source, planned.to_generate))
    data = write_font(font, {0: glyphs}).data
    shaper = Face(data).shaper
    for word in words:
        shapes = [read_outline(shaper, glyph).moved(x, y) for glyph, x, y, _ in shaped(data, word)]
        assert len(shapes) == len(word) + word.count("ำ")
        for index, shape in enumerate(shapes):
            assert not any(ink.touches(shape, earlier) for earlier in shapes[:index]), word


@settings(derandomize=True, max_examples=12, deadline=None)
@given(st.lists(st.sampled_from("čĄďőấЙйЖюœłЁ„ώ永\xa0"), min_size=2, max_size=6, unique=True))
def test_a_glyph_is_the_same_whatever_it_is_asked_with(chars):
    face = cut("serif", ASCII)
    together, alone = composed(face, chars)[chars[-1]], composed(face, chars[-1:])[chars[-1]]
    assert getattr(together, "outline", together) == getattr(alone, "outline", alone)


def test_composing_loads_no_heavy_library(tmp_path):
    (path := tmp_path / "font.ttf").write_bytes(noto("sans", LATIN_1))
    program = (
        "import sys; from glyphsmith.composition.plan import plan, Face;"
        "plan(Face(open(sys.argv[1], 'rb').read()), '\\u010d\\u0105\\u0416').build({});"
        "print(sorted({'torch', 'numba', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, path], text=True) == "[]\n"
