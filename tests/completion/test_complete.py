import json
import subprocess
import sys

import pytest

import glyphsmith as library
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.verification import sanitizer_errors
from glyphsmith.outlines.outline import Outline
from tests.support.fonts import LATIN_1, box, build_font, noto, wrapped
from tests.support.models import SYLLABLES, glyphsmith


@pytest.fixture
def western(tmp_path):
    (path := tmp_path / "western.ttf").write_bytes(noto("serif", LATIN_1, wght=600))
    return path


def test_each_character_is_kept_made_or_named_as_failed(western, tmp_path):
    before, out, report = western.read_bytes(), tmp_path / "out.ttf", tmp_path / "report.json"
    options = ["--chars", "aАčζب", "--tune", "2", "--report", report]
    done = glyphsmith("complete", western, "-o", out, *options)
    assert done.returncode == 3
    assert "U+0628" in done.stderr
    written = json.loads(report.read_text())
    assert written["kept"] == [{"char": "a"}]
    methods = {entry["char"]: entry["method"] for entry in written["made"]}
    assert methods == {"А": "alias", "č": "compose", "ζ": "generate"}
    assert [entry["char"] for entry in written["failed"]] == ["ب"]
    assert open_font(out.read_bytes()).faces[0].chars == open_font(before).faces[0].chars | set(
        "Аčζ"
    )
    assert western.read_bytes() == before
    (self_test,) = written["self_tests"]
    assert self_test["script"] == "lower"
    assert self_test["overlap"] > 0.75

    library.complete(western, again := tmp_path / "again.ttf", chars="aАčζب", tune=2)
    assert again.read_bytes() == out.read_bytes()


@pytest.mark.parametrize("flavor", [None, "woff", "woff2"])
@pytest.mark.parametrize(
    ("name", "have", "want"), [("sans", LATIN_1, "δř"), ("sans-kr", SYLLABLES, "똠뷁")]
)
def test_the_format_that_goes_in_comes_out(tmp_path, flavor, name, have, want):
    data = wrapped(noto(name, have), flavor)
    (font := tmp_path / "font").write_bytes(data)
    report = library.complete(font, out := tmp_path / "out", chars=want, tune="off")
    assert [entry.char for entry in report.made] == list(want)
    assert out.read_bytes()[:4] == data[:4]
    assert not sanitizer_errors(out.read_bytes())


def test_a_blank_glyph_counts_as_missing(tmp_path):
    face = open_font(noto("sans-kr", SYLLABLES)).faces[0]
    glyphs = {char: face.outline(char) for char in SYLLABLES} | {"똠": Outline()}
    (font := tmp_path / "font.otf").write_bytes(build_font(glyphs, cff=True))
    found = library.coverage(font, chars="똠가")
    assert (found.present, found.missing, found.blank) == (("가",), ("똠",), ("똠",))
    library.complete(font, out := tmp_path / "out.otf", chars="똠", tune="off")
    assert library.coverage(out, chars="똠가").missing == ()


def test_a_source_face_of_ones_own_replaces_noto(western, tmp_path):
    own = open_font(noto("sans", LATIN_1)).faces[0]
    glyphs = {char: own.outline(char) for char in "abdehknoprs"} | {"ζ": box(100, 0, 400, 300)}
    (source := tmp_path / "source.woff2").write_bytes(wrapped(build_font(glyphs), "woff2"))
    out = tmp_path / "out.ttf"
    report = library.complete(western, out, chars="ζξ", source=source, tune="off")
    assert [entry.char for entry in report.failed] == ["ξ"]
    assert open_font(out.read_bytes()).faces[0].outline("ζ").bounds.top < 400


def test_coverage_names_the_scripts_that_it_would_fill_out(western):
    found = json.loads(glyphsmith("coverage", western, "--json").stdout)
    assert found["filled_out"] == ["latin-core"]
    assert "ř" in found["missing"]
    assert "é" in found["present"]


def test_czech_and_polish_need_neither_ray_nor_pytorch(western, tmp_path):
    program = (
        "import sys, glyphsmith; report = glyphsmith.complete(*sys.argv[1:], lang=['cs', 'pl']);"
        "print(len(report.failed), 'ray' in sys.modules, 'torch' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program, western, tmp_path / "out.ttf"])
    assert output.split() == [b"0", b"False", b"False"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"\x89PNG" * 25, [], "not a font"),
        (noto("sans", LATIN_1)[:3000], [], "truncated"),
        (build_font({"a": Outline()}), ["--chars", "b"], "no usable glyphs"),
        (None, ["--charset", "klingon"], "unknown charset"),
        (None, ["--tune", "lots"], "--tune takes"),
        (None, ["--model", "absent"], "not a whole model bundle"),
        (None, ["--proof", "absent/proof.html"], "cannot write"),
        (None, ["--report", "western.ttf"], "is an input"),
        (None, ["--report", "out.ttf"], "two outputs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_and_writes_nothing(western, tmp_path, content, options, cause):
    if content:
        western.write_bytes(content)
    done = glyphsmith("complete", western.name, "-o", "out.ttf", *options, cwd=tmp_path)
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert cause in line
    assert list(tmp_path.iterdir()) == [western]


def test_an_interrupted_run_leaves_the_old_output_alone(western, tmp_path):
    (out := tmp_path / "out.ttf").write_bytes(b"earlier")

    def interrupt(stage, done, total):
        if stage == "writing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        library.complete(western, out, lang="cs", report=tmp_path / "r.json", progress=interrupt)
    assert out.read_bytes() == b"earlier"
    assert set(tmp_path.iterdir()) == {western, out}
