"""Each kind of damage is planted in a sound result, and must be caught."""

import pytest

from glyphsmith.errors import VerificationError
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.verification import verify
from glyphsmith.fonts.writer import write_font
from glyphsmith.outlines.outline import Outline
from tests.support.extension import new_glyph
from tests.support.fonts import box, build_font, loaded, saved, wrapped

FONT = open_font(build_font(features="feature kern { pos A V -80; } kern;"))
CORNER = box(0, 0, 100, 600) + box(100, 0, 600, 100)
ADDITIONS = {0: [new_glyph("Ł", CORNER), new_glyph("⅃", CORNER.transformed((-1, 0, 0, 1, 600, 0)))]}
SOUND = write_font(FONT, ADDITIONS).data


def move_a_point(font):
    font["glyf"]["a"].coordinates[0] = (51, 1)


def change_a_width(font):
    font["hmtx"]["o"] = (601, 50)


def drop_the_kerning(font):
    del font["GPOS"]


def raise_the_line(font):
    font["OS/2"].usWinAscent += 1


def unmap_a_letter(font):
    for table in font["cmap"].tables:
        table.cmap.pop(ord("v"), None)


def swap_the_new_glyphs(font):
    for table in font["cmap"].tables:
        table.cmap.update({ord("Ł"): "uni2143", ord("⅃"): "Lslash"})


def break_a_table(font):
    font["post"].formatType = 4.0


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (move_a_point, "old glyph 4 changed"),
        (change_a_width, "old glyph 5 changed"),
        (drop_the_kerning, "set differently"),
        (raise_the_line, "line spacing"),
        (unmap_a_letter, "'v' lost its glyph"),
        (swap_the_new_glyphs, "'Ł' is not as it was drawn"),
        (break_a_table, "Sanitizer"),
    ],
)
def test_damage_is_caught(damage, message):
    verify(FONT, SOUND, ADDITIONS)
    damage(font := loaded(SOUND))
    with pytest.raises(VerificationError, match=message):
        verify(FONT, saved(font), ADDITIONS)


@pytest.mark.parametrize("data", [SOUND[:200], wrapped(SOUND, "woff"), FONT.data])
def test_the_wrong_file_is_caught(data):
    with pytest.raises(VerificationError):
        verify(FONT, data, ADDITIONS)


def test_only_a_space_may_be_blank():
    space, letter = ({0: [new_glyph(char, Outline())]} for char in "\xa0č")
    verify(FONT, write_font(FONT, space).data, space)
    with pytest.raises(VerificationError, match="č"):
        verify(FONT, write_font(FONT, letter).data, letter)
