"""The nearest font of a library is found from a font or from a photograph."""

import json

import pytest
from typer.testing import CliRunner

import glyphsmith
from glyphsmith.cli.main import app
from tests.support.fonts import ASCII, noto, wrapped
from tests.support.pictures import line, photographed

HAN = "日中田目口国書量"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("library")).joinpath("more").mkdir()
    fonts = {
        "sans.ttf": noto("sans", ASCII),
        "black.TTF": noto("sans", ASCII, wght=900),
        "more/serif.woff": wrapped(noto("serif", ASCII), "woff"),
        "italic.ttf": noto("serif-italic", ASCII),
        "gothic.otf": noto("sans-jp", HAN),
        "mincho.otf": noto("serif-jp", HAN),
        "junk.ttf": b"junk",
    }
    for name, data in fonts.items():
        (folder / name).write_bytes(data)
    return folder


@pytest.mark.parametrize(
    ("name", "chars", "axes", "nearest"),
    [("sans", ASCII, {"wght": 800}, "black.TTF"), ("serif-sc", HAN, {}, "mincho.otf")],
)
def test_a_font_finds_its_kin(library, tmp_path, name, chars, axes, nearest):
    (query := tmp_path / "query").write_bytes(noto(name, chars, **axes))
    first, second = glyphsmith.similar(query, library, count=2).matches
    assert first.file == nearest and 1 >= first.score > second.score


def test_a_photograph_finds_its_font_and_skipped_files_are_named(library, tmp_path):
    photographed(line("Vintage art and book shop")).save(photo := tmp_path / "a.jpg")
    result = CliRunner().invoke(app, ["similar", str(photo), str(library), "--json"])
    ranking = json.loads(result.stdout)
    assert ranking["matches"][0]["file"] == "more/serif.woff"
    assert ranking["skipped"].keys() == {"junk.ttf", "gothic.otf", "mincho.otf"}


@pytest.mark.parametrize(
    ("query", "folder", "words"),
    [
        ("junk.ttf", "", "no PNG or JPEG"),
        ("sans.ttf", "x", "not a folder"),
        ("gothic.otf", "more", "lacks"),
    ],
)
def test_bad_input_names_its_cause(library, query, folder, words):
    with pytest.raises(glyphsmith.InputError, match=words):
        glyphsmith.similar(library / query, library / folder)
