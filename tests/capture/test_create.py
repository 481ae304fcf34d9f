"""The verb, from files to files."""

import json
from string import digits

import pytest
import ufoLib2
from fontTools.ttLib import TTFont
from typer.testing import CliRunner

import glyphsmith
from glyphsmith.capture.creation import Order
from glyphsmith.capture.folders import labelled_files
from glyphsmith.charsets.selection import Selection
from glyphsmith.cli.main import app
from glyphsmith.fonts.verification import sanitizer_errors
from tests.support.pictures import letter, line, photographed, saved

NAMES = {"U+002F.png": "/", "A.png": "A", "u+0061.PNG": "a", "n.png": "n", "e\u0301.png": "é"}


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "pictures").mkdir()
    for name, char in NAMES.items():
        (folder / name).write_bytes(saved(letter(char)))
    for litter in ("._A.png", "Thumbs.db", "notes.txt"):
        (folder / litter).write_text("not a picture")
    return folder


@pytest.fixture
def few_signs(monkeypatch):
    """Drawing all of them once is enough."""
    monkeypatch.setattr("glyphsmith.capture.creation.SIGNS", "")


def test_files_are_named_by_character_or_code_point(folder):
    assert {path.name: char for char, path in labelled_files(folder).items()} == NAMES


def test_a_line_becomes_a_whole_font(tmp_path):
    photo, out, report, proof = (tmp_path / n for n in ("a.jpg", "my-hand.woff2", "r.json", "p"))
    photographed(line("Vintage Art shop")).save(photo)
    arguments = ["create", "--line", photo, "--text", "Vintage Art shop", "--chars", "ašuא"]
    arguments += ["-o", out, "--report", report, "--proof", proof, "--tune", "off"]
    result = CliRunner().invoke(app, list(map(str, arguments)))

    assert result.exit_code == 3, result.output
    assert "U+05D0" in result.output
    lists = json.loads(report.read_text())
    found = ["".join(e["char"] for e in lists[name]) for name in ("kept", "made", "failed")]
    assert found == ["a", "šu", "א"]
    font = TTFont(out)
    assert (font.flavor, font["name"].getDebugName(1)) == ("woff2", "my hand")
    assert set(map(ord, f"Vintage Art shopšu{digits}.,?!")) <= set(font.getBestCmap())
    assert "GPOS" in font
    assert not sanitizer_errors(out.read_bytes())
    assert "š" in proof.read_text()


def test_an_otf_has_postscript_outlines(folder, tmp_path, few_signs):
    report = glyphsmith.create(tmp_path / "a.otf", images=folder, chars="А", family="Mine")
    font = TTFont(tmp_path / "a.otf")
    assert (report.family, font["CFF "].cff.fontNames) == ("Mine", ["Mine-Regular"])
    assert set(map(chr, font.getBestCmap())) == set("/AanéА \u00a0")


def test_a_ufo_is_written_once(folder, tmp_path, few_signs):
    glyphsmith.create(out := tmp_path / "a.ufo", images=folder, chars="А")
    assert {"A", "slash", "uni0410", "space"} <= ufoLib2.Font.open(out).keys()
    with pytest.raises(glyphsmith.InputError, match="already exists"):
        glyphsmith.create(out, images=folder)


def test_one_pictured_letter_begins_its_script():
    assert Order(Selection(), "aж1").filled_out == ("latin-core", "cyrillic")
    assert Order(Selection(chars="b"), "aж").filled_out == ()


@pytest.mark.parametrize(
    ("extra", "options", "words"),
    [
        ("IMG_0042.png", {}, r"IMG_0042.png .* A.png or U\+0041.png"),
        ("U+0041.png", {}, "both pictures of A"),
        ("B.heic", {}, "B.heic cannot be read"),
        (None, {"images": None}, "either --images"),
        (None, {"images": None, "line": "a.png"}, "--line needs --text"),
        (None, {"text": "A"}, "--text goes with --line"),
        (None, {"images": "nowhere"}, "cannot read nowhere"),
        (None, {"output": "out.png"}, "must end in"),
        (None, {"report": "pictures/A.png"}, "is an input"),
        (None, {"family": "1"}, "family name"),
        (None, {"charset": "klingon"}, "unknown charset"),
    ],
)
def test_bad_input_writes_nothing(folder, tmp_path, monkeypatch, extra, options, words):
    monkeypatch.chdir(tmp_path)
    if extra:
        (folder / extra).write_bytes(b"junk")
    with pytest.raises(glyphsmith.InputError, match=words):
        glyphsmith.create(**{"output": "out.ttf", "images": folder, **options})
    assert list(tmp_path.iterdir()) == [folder]
