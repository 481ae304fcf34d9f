"""The options for unusual fonts, through the public API."""

import pytest

import glyphsmith
from glyphsmith.errors import FontError, InputError
from glyphsmith.fonts.container import Container, open_font
from glyphsmith.fonts.ufo import open_ufo
from tests.support.extension import face_of, with_fields
from tests.support.fonts import LATIN_1, build_font, collected, noto
from tests.support.ufos import ufo_from

SANS, SERIF = noto("sans", LATIN_1), noto("serif", LATIN_1)


@pytest.fixture
def complete(tmp_path):
    def run(data, name="in.ttf", output="out.ttf", chars="ń", **options):
        (tmp_path / name).write_bytes(data)
        glyphsmith.complete(tmp_path / name, tmp_path / output, chars=chars, tune="off", **options)
        font = open_font((tmp_path / output).read_bytes())
        assert all(face.chars >= set(chars) for face in font.faces)
        return font

    return run


@pytest.mark.parametrize(
    ("name", "output", "container"),
    [("A.TTF", "a.woff2", Container.WOFF2), ("in.woff", "out.woff", Container.SFNT)],
)
def test_only_a_different_suffix_changes_the_container(complete, name, output, container):
    assert complete(SANS, name, output).container is container


def test_a_collection_is_completed_whole_or_by_face(complete):
    both = collected(SANS, SERIF)
    assert len(complete(both, "in.ttc", "out.ttc").faces) == 2
    assert [face.family for face in complete(both, "in.ttc", face=1).faces] == ["Noto Serif"]
    with pytest.raises(FontError, match="--face"):
        complete(both, "in.ttc")


def test_a_variable_font_stays_variable_unless_an_instance_is_named(complete):
    data = noto("sans", LATIN_1, variable=True)
    assert "gvar" in complete(data).faces[0].tables
    static = complete(data, instance="wght=700", family="Mine").faces[0]
    assert "gvar" not in static.tables
    assert static.family == "Mine"


def test_a_restricted_font_needs_permission(complete, tmp_path):
    data = with_fields(SANS, "OS/2", fsType=2)
    with pytest.raises(FontError, match="--may-modify"):
        complete(data)
    assert not (tmp_path / "out.ttf").exists()
    complete(data, may_modify=True)


def test_a_ufo_goes_in_and_comes_out(tmp_path):
    ufo_from(SERIF).save(source := tmp_path / "In.ufo")
    assert glyphsmith.coverage(source, chars="ań").missing == ("ń",)
    glyphsmith.complete(source, tmp_path / "Out.ufo", chars="ń", tune="off")
    assert "ń" in open_ufo(tmp_path / "Out.ufo").faces[0].chars
    for output in ("Out.ufo", "out.ttf"):
        with pytest.raises(InputError):
            glyphsmith.complete(source, tmp_path / output, chars="ń", tune="off")


def test_a_font_of_icons_gets_plain_letters_at_its_own_scale(tmp_path):
    (source := tmp_path / "icons.ttf").write_bytes(build_font("\ue000\ue001", upem=512))
    report = glyphsmith.complete(source, output := tmp_path / "out.ttf", chars="HČ")
    assert [entry.confidence < 0.3 for entry in report.made] == [True, True]
    assert any("Noto Sans" in note for note in report.notes)
    assert not report.self_tests
    assert face_of(output.read_bytes()).outline("H").bounds.top == pytest.approx(0.714 * 512, abs=8)


def test_lower_case_for_a_font_of_capitals_is_drawn_with_low_confidence(tmp_path):
    (source := tmp_path / "capitals.ttf").write_bytes(noto("serif", "ABEHMNORST"))
    report = glyphsmith.complete(source, output := tmp_path / "out.ttf", chars="aeG", tune="off")
    lower, _, capital = sorted(report.made, key=lambda entry: entry.char.lower())
    assert lower.confidence < 0.6 < capital.confidence
    face = face_of(output.read_bytes())
    assert face.outline("a").bounds.top < 0.85 * face.outline("H").bounds.top
