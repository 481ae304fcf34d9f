import json

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from glyphsmith.errors import InputError
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Script
from glyphsmith.storage import open_store
from glyphsmith_training.datasets.builder import BuildConfig, build_dataset
from glyphsmith_training.datasets.manifest import read_manifest
from glyphsmith_training.evaluation import contestants
from glyphsmith_training.evaluation.benchmark import Benchmark, Protocol
from glyphsmith_training.evaluation.judges import Judges
from glyphsmith_training.evaluation.metrics import frechet_distance, ssim
from glyphsmith_training.evaluation.suite import choose_suite, unseen_faces
from glyphsmith_training.evaluation.trials import Task, plan_trials
from glyphsmith_training.loop import prepare
from tests.support.fonts import ASCII, loaded, noto, saved
from tests.support.models import SYLLABLES, tiny_bundle
from tests.support.runs import command, job

NEW_SYLLABLES = "".join(chr(ord(char) + 1) for char in SYLLABLES[:15])
QUICK = ["--draws", 1, "--classifier-steps", 24]


def renamed(data, family):
    font = loaded(data)
    for record in font["name"].names:
        if record.nameID in (1, 16):
            record.string = family
    return saved(font)


@pytest.fixture(scope="module")
def fonts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unseen")
    faces = {
        "Feather": noto("sans", ASCII, wght=200),
        "Anvil": noto("serif-italic", ASCII, wght=800),
        "Anvil Again": noto("serif-italic", ASCII, wght=800),
        "Noto Sans": noto("sans", ASCII),
        "Dodum": noto("sans-kr", SYLLABLES + NEW_SYLLABLES),
        "Batang": noto("serif-kr", SYLLABLES + NEW_SYLLABLES),
    }
    for family, data in faces.items():
        (folder / f"{family}.ttf").write_bytes(renamed(data, family))
    (folder / "junk.ttf").write_bytes(b"junk")
    return folder


def suite_of(script, fonts, dataset):
    trained = read_manifest(open_store(dataset)).shards
    return choose_suite(script, unseen_faces(list(fonts.iterdir()), trained), trained, 24)


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    return tmp_path_factory.mktemp("evaluation")


def test_trained_families_and_copies_are_left_out(fonts, dataset):
    suite = suite_of(Script.LOWER, fonts, dataset)
    assert sorted(specimen.family[:5] for specimen in suite.specimens) == ["anvil", "feath"]


def test_a_renamed_training_face_is_not_unseen(tmp_path):
    (library := tmp_path / "library").mkdir()
    for family in ("One", "Two"):
        (library / f"{family}.ttf").write_bytes(renamed(noto("sans", ASCII), family))
    build_dataset([library], dataset := open_store(tmp_path / "data"), BuildConfig(5, test_share=0))
    benchmark = Benchmark(dataset, Protocol([library], [library], 24, 1, 2), open_store(tmp_path))
    with pytest.raises(InputError, match="the fonts hold 0"):
        benchmark.suite(Script.LOWER)


def test_unseen_characters_come_first_and_scored_glyphs_are_never_shown(fonts, dataset):
    suite = suite_of(Script.HANGUL, fonts, dataset)
    seen = {char for shard in read_manifest(open_store(dataset)).shards for char in shard.chars}
    assert suite.unseen >= 15 and seen.isdisjoint(suite.chars[: suite.unseen])
    trials = plan_trials(Task.parse("hangul"), suite, suite, 3)
    assert len({trial.references for trial in trials}) == len(trials) == 6
    for trial in trials:
        specimen = trial.specimen
        assert set(trial.chars).isdisjoint(trial.references + specimen.practice + specimen.others)
        assert Face(trial.font).reference_chars == set(trial.references)


def test_a_table_has_its_baselines_and_a_second_model_reuses_them(
    fonts, dataset, library, output, tmp_path, monkeypatch
):
    def rows(model):
        options = ["--library", library, "--task", "lower", "--tune", "off", "--model", model]
        printed = command("evaluate", "model", dataset, fonts, "-o", output, *options, *QUICK)
        assert "2 faces of 2 unseen families, 26 characters (" in printed
        (table,) = json.loads((output / "results.json").read_text())["tables"]
        return {row["name"]: row for row in table["rows"]}

    first = rows(tiny_bundle(tmp_path / "copier"))
    real, untouched, fitted, _, model = first.values()
    assert real["iou"] == real["ssim"] == pytest.approx(1) and real["perceptual"] == 0
    assert real["style"] > 0.9 and fitted["style"] > untouched["style"]
    assert fitted["iou"] > untouched["iou"] + 0.2
    # An untrained network copies its fitted source.
    assert model["made"] == 1 and model["iou"] > untouched["iou"] + 0.15
    assert Image.open(output / "lower.png").height == 2 * 128

    monkeypatch.delattr(Judges, "trained")
    monkeypatch.setattr(contestants, "fitted_source", None)
    monkeypatch.setattr(contestants, "model", lambda *_: contestants.blanks)
    second = rows(tmp_path / "copier")
    assert second["Fitted source"] == fitted
    blank = second["Model, tuning off"]
    assert blank["made"] == blank["style"] == blank["content"] == blank["iou"] == 0


def test_a_cross_lingual_task_has_no_true_glyphs(fonts, dataset, library, tmp_path):
    options = ["--library", library, "--task", "lower:hangul", "--tune", "off", "--draws", 1]
    command("evaluate", "model", dataset, fonts, "-o", tmp_path, *options, "--classifier-steps", 2)
    (table,) = json.loads((tmp_path / "results.json").read_text())["tables"]
    assert table["faces"][0].split()[0] in ("Anvil", "Feather") and min(table["chars"]) >= "가"
    assert [row["iou"] for row in table["rows"]] == [None] * 4
    assert table["rows"][-1]["made"] == 1


def test_ablations_train_every_variant_and_picture_the_experts(
    fonts, dataset, library, output, monkeypatch
):
    monkeypatch.setattr(contestants, "model", lambda *_: contestants.blanks)
    options = ["--library", library, "--script", "lower", "--preset", "tiny", "--steps", 1]
    command("evaluate", "ablations", dataset, fonts, "-o", output, *options, *QUICK)
    results = json.loads((output / "ablations/results.json").read_text())
    assert len(results["models"]) == 7 and len(results["tables"][0]["rows"]) == 4 + 7
    assert Image.open(output / "ablations/experts.png").width > 3 * 128


def test_variants_differ_as_named(dataset, tmp_path):
    def prepared(variant):
        return prepare(job(dataset, tmp_path, variant=variant))

    batches, full = prepared("full")
    assert prepared("one-expert")[1].network.config.experts == 1
    by_character, _ = prepared("character-labels")
    assert by_character.component_count == batches.char_count != batches.component_count
    dropped = full.loss_weights.keys() - prepared("no-classifiers")[1].loss_weights.keys()
    assert dropped == {"factor_hsic", "style_entropy", "content_entropy", "font", "component"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--task", "runic"], "no task"),
        (["--task", "han"], "han needs 2 faces"),
        (["--task", "lower"], "name its --library"),
    ],
)
def test_what_cannot_be_measured_is_refused(fonts, dataset, tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        command("evaluate", "model", dataset, fonts, "-o", tmp_path, *options)


@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.floats(-3, 3), st.floats(0.2, 3))
def test_frechet_distance_of_a_shift_and_a_scale(shift, scale):
    rows = torch.randn(50, 3, generator=torch.Generator().manual_seed(0), dtype=torch.float64)
    rows -= rows.mean(0)
    expected = 3 * shift**2 + (scale - 1) ** 2 * float(rows.var(0).sum())
    assert frechet_distance(rows, rows * scale + shift) == pytest.approx(expected, abs=1e-6)


def test_ssim_falls_as_a_stroke_moves():
    bar = torch.zeros(1, 1, 128, 128)
    bar[..., 20:100, 60:68] = 1
    same, near, far = (float(ssim(bar, bar.roll(pixels, 3))) for pixels in (0, 2, 20))
    assert same == pytest.approx(1) and same > near > far
