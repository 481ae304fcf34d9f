import os
import sqlite3
from contextlib import closing

import pytest

from glyphsmith.errors import InputError
from glyphsmith_training.curation.labels import Label
from glyphsmith_training.curation.library import open_library
from glyphsmith_training.curation.scanning import scan
from glyphsmith_training.curation.standing import records
from tests.support.fonts import loaded, noto, saved
from tests.support.libraries import font_folder, raw_fonts
from tests.support.models import SYLLABLES, glyphsmith


def by_file(library):
    return {record["file"]: record for record in records(library)}


def test_each_kind_of_fault_is_found_with_no_labels(library):
    found = by_file(library)
    reasons = {file: record["reason"] for file, record in found.items() if not record["usable"]}
    assert reasons.keys() == {"small-caps.ttf", "symbols.ttf", "twins.ttf", "junk.otf"}
    assert "small capitals" in reasons["small-caps.ttf"]
    assert "classifier" in reasons["symbols.ttf"]
    assert "'a' and 'b' are identical" in reasons["twins.ttf"]
    assert "not a font" in reasons["junk.otf"]
    usable = {file: record for file, record in found.items() if record["usable"]}
    (pair,) = [{file, r["duplicate_of"]} for file, r in usable.items() if r["duplicate_of"]]
    assert pair == {"alder.ttf", "copy.woff"}
    assert {file: r["wrong_glyphs"] for file, r in usable.items() if r["wrong_glyphs"]} == {
        "mixed-up.ttf": {"g": "swapped with 'k'", "k": "swapped with 'g'", "R": "a placeholder"}
    }
    accented = {file[:4] for file, record in usable.items() if record["diacritics"]}
    assert accented == {"alde", "dogw", "copy"}


def test_other_scripts_have_probes_of_their_own(tmp_path):
    sound = noto("serif-kr", SYLLABLES + "가한글봄")
    shifted = loaded(sound)
    for table in shifted["cmap"].tables:
        names = list(table.cmap.values())
        table.cmap = dict(zip(table.cmap, names[23:] + names[:23], strict=True))
    (tmp_path / "sound.otf").write_bytes(sound)
    (tmp_path / "shifted.otf").write_bytes(saved(shifted))
    with open_library(tmp_path / "library", create=True) as library:
        scan([tmp_path], library)
        found = {file: (r["writing"], r["usable"]) for file, r in by_file(library).items()}
    assert found == {"sound.otf": ("hangul", True), "shifted.otf": ("hangul", False)}


def test_a_later_scan_reads_only_what_changed_and_labels_follow_a_moved_font(tmp_path):
    fonts, read = font_folder(tmp_path / "fonts", ["alder.ttf", "copy.woff", "elm.ttf"]), []
    with open_library(tmp_path / "library", create=True) as library:
        scan([fonts], library)
        entries = {entry.file: entry for entry in library.catalogue.entries()}
        library.labels.record(
            [Label(entries["elm.ttf"].identity.face, "round", "latin", False, "ada")]
        )
        original = min(entries["alder.ttf"], entries["copy.woff"])
        original.path.rename(fonts / os.fsdecode(b"caf\xe9.ttf"))
        (fonts / "elm.ttf").rename(fonts / "moved.ttf")
        scan([fonts], library, progress=lambda _, done, total: read.append(total))
        found = by_file(library)
    (heir,) = {"alder.ttf", "copy.woff"} - {original.file}
    assert read == [2]
    assert found.keys() == {heir, "caf\\xe9.ttf", "moved.ttf"}
    assert found["caf\\xe9.ttf"]["duplicate_of"] == heir
    assert found["moved.ttf"]["reason"] == "labelled unusable by ada"


def test_a_scan_that_was_stopped_must_be_finished(tmp_path):
    def stopped(*_):
        raise KeyboardInterrupt

    fonts, folder = font_folder(tmp_path / "fonts", ["elm.ttf"]), tmp_path / "library"
    with pytest.raises(KeyboardInterrupt), open_library(folder, create=True) as library:
        scan([fonts], library, stopped)
    with pytest.raises(InputError, match="has not ended"), open_library(folder):
        pass
    with open_library(folder, create=True) as library:
        scan([fonts], library)
    with open_library(folder) as library:
        assert by_file(library)["elm.ttf"]["usable"]


def test_ray_finds_the_same(fonts, scanned, tmp_path):
    done = glyphsmith("dataset", "scan", fonts, "-o", tmp_path, "--ray")
    assert done.returncode == 0, done.stderr
    assert "latin: 13 usable, 1 duplicated, 2 against the rules, 1 judged unusable" in done.stdout
    assert "4 have diacritics and 1 have wrong glyphs" in done.stdout
    with open_library(tmp_path) as on_ray, open_library(scanned) as plain:
        assert by_file(on_ray) == by_file(plain)
        assert len(by_file(plain)) == len(raw_fonts())


@pytest.mark.parametrize("name", ["labels.sqlite", "catalogue.sqlite"])
def test_a_newer_format_is_refused_and_left_alone(folder, name):
    with closing(sqlite3.connect(folder / name)) as database:
        database.execute("PRAGMA user_version = 2")
    before = (folder / name).read_bytes()
    with pytest.raises(InputError, match="newer format"), open_library(folder):
        pass
    assert (folder / name).read_bytes() == before


def test_only_one_command_changes_a_library(library, folder, tmp_path):
    with pytest.raises(InputError, match="another command"), open_library(folder, change=True):
        pass
    with pytest.raises(InputError, match="not a library"), open_library(tmp_path, change=True):
        pass
