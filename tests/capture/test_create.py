"""The verb, from files to files."""

import json
from base64 import b64encode
from pathlib import Path
from string import ascii_letters, digits

import numpy as np
import pytest
import ufoLib2
from fontTools.ttLib import TTFont
from typer.testing import CliRunner

import glyphsmith
from glyphsmith.capture.creation import Order
from glyphsmith.capture.folders import picture_files
from glyphsmith.capture.typeface import Seed, Typeface
from glyphsmith.charsets.selection import Selection
from glyphsmith.cli.main import app
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.verification import sanitizer_errors
from tests.support.browser import browser_page
from tests.support.pictures import SERIF, letter, line, photographed, saved

NAMES = {"U+002F.png": "/", "A.png": "A", "u+0061.PNG": "a", "n.png": "n", "e\u0301.png": "é"}
WIDTHS = """async ([name, bytes, words]) => {
  document.fonts.add(await new FontFace(name, `url(data:font/ttf;base64,${bytes})`).load());
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = `100px ${name}`;
  return words.map(word => pen.measureText(word).width);
}"""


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
    assert {path.name: char for char, path in picture_files(folder)[0].items()} == NAMES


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
    assert set(map(chr, font.getBestCmap())) == set(f"{ascii_letters}{digits}/éА \u00a0")


def test_a_ufo_is_written_once(folder, tmp_path, few_signs):
    glyphsmith.create(out := tmp_path / "a.ufo", images=folder, chars="А")
    assert {"A", "slash", "uni0410", "space"} <= ufoLib2.Font.open(out).keys()
    with pytest.raises(glyphsmith.InputError, match="already exists"):
        glyphsmith.create(out, images=folder)


def test_one_pictured_letter_begins_its_script():
    seed = Seed(Typeface(0, {}), "aж1")
    assert Order(Selection(), seed).filled_out == ("latin-core", "cyrillic")
    assert Order(Selection(chars="b"), seed).filled_out == ()


@pytest.mark.parametrize(("pictured", "drawn"), [("Hnoxe", "E"), ("Ппниш", "Ш")])
def test_one_pictured_capital_sets_the_cap_height(tmp_path, few_signs, pictured, drawn):
    for char in pictured:
        picture = letter(char, size=118 if char.isupper() else 100)
        (tmp_path / f"U+{ord(char):04X}.png").write_bytes(saved(picture))
    glyphsmith.create(out := tmp_path / "a.ttf", images=tmp_path, chars=drawn, tune="off")
    face = Face(out.read_bytes())
    assert face.outline(drawn).bounds.top == pytest.approx(
        face.outline(pictured[0]).bounds.top, abs=20
    )


def test_unlabelled_pictures_give_style_and_are_never_filed_as_letters(folder, tmp_path, few_signs):
    for number, char in enumerate("Rhem"):
        (folder / f"IMG_{number}.png").write_bytes(saved(letter(char, size=80 + 30 * number)))
    report = glyphsmith.create(tmp_path / "a.ttf", images=folder, chars="aRh")
    assert ["".join(e.char for e in es) for es in (report.kept, report.made)] == ["a", "Rh"]
    assert "style alone" in report.notes[0]


def test_a_line_without_text_sets_an_even_paragraph_in_chromium(tmp_path, few_signs):
    photographed(line("Vintage art and book shop")).save(photo := tmp_path / "a.jpg")
    report = glyphsmith.create(out := tmp_path / "a.woff2", line=photo, lang="cs", tune="off")
    assert not report.kept and not report.failed and not sanitizer_errors(out.read_bytes())
    words = ["Příliš", "žluťoučký", "kůň", "minimum", "Hamburg", "AVATAR", "Today"]
    with browser_page() as page:
        ours, designers = (
            page.evaluate(WIDTHS, [name, b64encode(font.read_bytes()).decode(), words])
            for name, font in (("ours", out), ("real", Path(SERIF)))
        )
    ratios = np.divide(ours, designers)
    assert 0.88 < ratios.min() < ratios.max() < min(1.12, 1.15 * ratios.min())


@pytest.mark.parametrize(
    ("extra", "options", "words"),
    [
        ("IMG_0042.png", {}, "IMG_0042.png cannot be read"),
        ("U+0041.png", {}, "both pictures of A"),
        ("B.heic", {}, "B.heic cannot be read"),
        (None, {"images": None}, "either --images"),
        (None, {"random": True}, "either --images"),
        (None, {"seed": 1}, "go with --random"),
        (None, {"images": None, "random": True, "seed": -1}, "from 0 up"),
        (None, {"images": None, "like": "a.ttf"}, "--like needs"),
        (None, {"weight": 950}, "100 to 900"),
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
