import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphsmith.errors import InputError
from glyphsmith.fonts.container import open_font
from glyphsmith.glyph import Method, NewGlyph
from glyphsmith.outlines.outline import Outline
from glyphsmith_services.review.decisions import Decisions
from glyphsmith_services.review.drawing import Drawing
from tests.support.fonts import box, build_font, wrapped

# TrueType allows a contour with no point on the curve.
RING = Outline(((("qCurveTo", ((0, 0), (90.5, 0), (90.5, 90), (0, 90), None)), ("closePath", ())),))


def face(*arguments, **options):
    return open_font(build_font(*arguments, **options)).faces[0]


def drawing(char, width=300):
    outline = box(100, 0, width, 700) + RING
    return Drawing(NewGlyph(char, outline, width, Method.GENERATE, 0.5, "a"), "Heavier")


@pytest.fixture
def path(tmp_path):
    with closing(Decisions(tmp_path / "out.ttf.review", face())) as decisions:
        decisions.record("ж", drawing("ж"))
    return decisions.path


@settings(derandomize=True, deadline=None, max_examples=15, database=None)
@given(st.lists(st.tuples(st.sampled_from("ж𠮷"), st.sampled_from([200, 300, None, "undo"]))))
def test_decisions_and_their_history_outlast_every_restart(tmp_path_factory, steps):
    path, own, history = tmp_path_factory.mktemp("log") / "log", face(), []
    for char, action in steps:
        with closing(Decisions(path, own)) as decisions:
            if action == "undo":
                assert decisions.undo("ж𠮷") == (history.pop()[0] if history else None)
            else:
                history.append((char, action and drawing(char, action)))
                decisions.record(*history[-1])
            assert decisions.latest == dict(history)
    with closing(Decisions(path, own)) as decisions:
        assert decisions.latest == dict(history)
        assert all(not d or d.key == dict(history)[c].key for c, d in decisions.latest.items())
    assert path.exists() == bool(history)


def test_undo_leaves_decisions_on_other_characters(path):
    with closing(Decisions(path, face())) as decisions:
        assert decisions.undo("ř") is None
        assert "ж" in decisions.latest


def test_a_font_that_has_gained_glyphs_or_changed_wrapper_is_the_same_font(path):
    for same in (face("AVaovж"), open_font(wrapped(build_font(), "woff")).faces[0]):
        with closing(Decisions(path, same)) as decisions:
            assert decisions.latest == {"ж": drawing("ж")}


def refused(path, own, reason):
    before = path.read_bytes()
    with pytest.raises(InputError, match=reason):
        Decisions(path, own)
    assert path.read_bytes() == before


def test_another_fonts_decisions_are_refused(path):
    for other in (face(family="Other"), face("VAaov"), face("AVao"), face(advances={"a": 500})):
        refused(path, other, "another font")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("PRAGMA user_version = 2", "newer format"),
        ("PRAGMA application_id = 0", "not a decisions file"),
        ("UPDATE log SET accepted = replace(accepted, 'lineTo', 'explode')", "damaged"),
    ],
)
def test_a_file_that_is_not_understood_is_left_alone(path, change, reason):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(change)
    refused(path, face(), reason)


def test_so_is_a_file_of_some_other_kind(path):
    path.write_text("My notes on the font.\n")
    refused(path, face(), "not a database")


def test_two_reviews_cannot_share_a_file(path):
    with closing(Decisions(path, face())), pytest.raises(InputError, match="another command"):
        Decisions(path, face())
