"""A redrawn style has the attributes that were asked for, and keeps the rest."""

from string import ascii_letters

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import glyphsmith
from glyphsmith.attributes.controls import Controls
from glyphsmith.attributes.measuring import Probes, measure, measure_face
from glyphsmith.capture.origins import at_random
from glyphsmith.capture.redrawing import from_font, steered
from glyphsmith.cli.main import app
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.permissions import Permissions
from glyphsmith.fonts.verification import sanitizer_errors
from tests.support.fonts import ASCII, loaded, noto, saved
from tests.support.shaping import kerning

PROBES = Probes("nmu", "oec", "H")


def measured(seed):
    return measure({char: seed.typeface.glyphs[char].outline for char in PROBES.chars}, PROBES)


def seed_of(name, chars):
    return from_font(Face(noto(name, chars)), Permissions())


@settings(max_examples=8, deadline=None, derandomize=True)
@given(
    st.sampled_from(["sans", "serif"]),
    st.builds(Controls, weight=st.integers(100, 900))
    | st.builds(Controls, width=st.integers(65, 150))
    | st.builds(Controls, slant=st.integers(-20, 30))
    | st.builds(Controls, contrast=st.floats(1, 4)),
)
def test_one_attribute_changes_and_the_others_stay(name, controls):
    seed = seed_of(name, f"{PROBES.chars}agxB8é")
    redrawn = steered(seed, controls)
    found, wanted = vars(measured(redrawn)), vars(measured(seed)) | controls.given
    for attribute in ("weight", "width", "slant", *controls.given):
        assert found[attribute] == pytest.approx(wanted[attribute], rel=0.15, abs=0.5)
    assert not redrawn.lost
    for char in "HnxB":
        old, new = (each.typeface.glyphs[char].outline.bounds for each in (seed, redrawn))
        assert (new.bottom, new.top) == pytest.approx((old.bottom, old.top), abs=16)


def test_bold_han_stays_in_its_square():
    glyphs = steered(seed_of("sans-jp", "日中田目口国書量"), Controls(weight=700)).typeface.glyphs
    assert {glyph.advance for glyph in glyphs.values()} == {1000}
    assert len(glyphs["量"].outline.contours) >= 8


def test_like_keeps_characters_kerning_and_notices(tmp_path, monkeypatch):
    monkeypatch.setattr("glyphsmith.capture.creation.SIGNS", "")
    (font := tmp_path / "a.ttf").write_bytes(noto("serif", f"{ascii_letters} é"))
    arguments = ["create", "--like", font, "--weight", 750, "-o", out := tmp_path / "b.otf"]
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    old, new = Face(font.read_bytes()), Face(out.read_bytes())
    assert new.chars == old.chars and not sanitizer_errors(new.sfnt)
    assert measure_face(new).weight == pytest.approx(750, abs=40)
    assert loaded(new.sfnt)["OS/2"].usWeightClass == 750
    assert kerning(new, "AV") == pytest.approx(kerning(old, "AV"), rel=0.25)
    assert new.name(0) == old.name(0) != ""


def test_a_space_stored_with_a_negative_width_gets_an_ordinary_one():
    font = loaded(noto("sans", f"{PROBES.chars} "))
    font["hmtx"][font.getBestCmap()[32]] = (65534, 0)
    wider = steered(from_font(Face(saved(font)), Permissions()), Controls(width=130))
    assert 250 < Face(wider.typeface.to_bytes()).advance(" ") < 400


def test_a_restricted_font_is_not_redrawn(tmp_path):
    font = loaded(noto("sans", ASCII))
    font["OS/2"].fsType = 2
    (path := tmp_path / "a.ttf").write_bytes(saved(font))
    with pytest.raises(glyphsmith.InputError, match="restricted"):
        glyphsmith.create(tmp_path / "b.ttf", like=path, slant=10)


def test_a_seed_names_one_style():
    first, again, other = (at_random(seed, Controls()).typeface for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("serifs", [False, True])
def test_a_random_style_has_the_given_attributes(serifs):
    controls = Controls(weight=650, width=85, slant=5)
    found = measured(steered(at_random(4, controls, serifs), controls))
    assert (found.weight, found.width, found.slant) == pytest.approx((650, 85, 5), rel=0.08)
    assert (found.serifs > 0.04) == serifs
