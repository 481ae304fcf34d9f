"""Fitting alphabets, teaching the reader, and the evaluation."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

from glyphsmith.capture.alphabets import CODE_SIZE, Kind
from glyphsmith.cli.main import app
from glyphsmith.engine import no_progress
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Frame, Script
from glyphsmith.imaging.sources import Source
from glyphsmith.storage import open_store
from glyphsmith_training.capture.lines import counterexamples, examples
from glyphsmith_training.capture.schooling import _cropped, train_reader
from glyphsmith_training.capture.studies import study
from glyphsmith_training.datasets.manifest import MANIFEST_KEY, Manifest, ShardEntry
from tests.support.fonts import ASCII, noto


@pytest.fixture(scope="module")
def faces():
    return [Face(noto("sans", ASCII, wght=weight, wdth=70)) for weight in (300, 800)]


@pytest.fixture(scope="module")
def studies(faces):
    return [study(face, 0) for face in faces]


def test_notos_points_are_fitted_to_a_narrower_face(studies):
    light, bold = studies
    assert light.kind is bold.kind is Kind.SANS
    assert min(light.likeness, bold.likeness) > 0.8
    assert light.stretch < bold.stretch < 1


def test_the_reader_learns_to_tell_two_faces_apart(faces, studies):
    random, codes = np.random.default_rng(0), np.outer([-1, 1], np.ones(CODE_SIZE))
    lines = [[*examples(face, 8, random), *counterexamples(face, random)] for face in faces]
    reader = train_reader(lines, studies, codes, np.ones(CODE_SIZE), 12, no_progress)
    light, bold = (reader(_cropped([*examples(f, 4, random)], random)).code.mean(1) for f in faces)
    assert light.max() < bold.min()


def test_evaluation_scores_an_unseen_family_and_writes_the_triplet_test(tmp_path, faces):
    (fonts := tmp_path / "fonts").mkdir()
    (fonts / "unseen.ttf").write_bytes(noto("serif", ASCII))
    (tmp_path / "teacher.ttf").write_bytes((teacher := faces[1]).sfnt)
    entry = ShardEntry(
        **dict.fromkeys(("key", "checksum", "licence", "chars"), ""),
        file="teacher.ttf",
        face=f"{teacher.family} {teacher.style}",
        family="teacher",
        split="train",
        script=Script.LOWER,
        source=Source(Script.LOWER),
        frame=Frame(),
    )
    manifest = Manifest(shards=(entry,), components={}, rejected=())
    open_store(tmp_path / "set").write(MANIFEST_KEY, manifest.model_dump_json().encode())
    arguments = ["evaluate", "capture", tmp_path / "set", fonts, "--library", tmp_path]
    arguments += ["-o", tmp_path / "out", "--classifier-steps", 4]
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    assert "| line with text | 1 of 1 |" in result.output
    out = open_store(tmp_path / "out")
    (scores,) = json.loads(out.read("capture.json"))["overlaps"].values()
    assert min(scores["line with text"], scores["line without text"]) > 0.6
    assert scores["nearest training font"] < 0.6
    key, sheet = json.loads(out.read("triplets-key.json"))["rows"], out.read("triplets.html")
    assert sheet.count(b"<svg") == 9 * len(key) == 72
    assert b"Noto" not in sheet
