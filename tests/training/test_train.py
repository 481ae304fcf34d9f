import struct
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from tensorboardX.proto.event_pb2 import Event

from glyphsmith.errors import InputError
from glyphsmith.imaging.canvas import Script
from glyphsmith.model import bundle
from glyphsmith.model.bundle import Bundle
from glyphsmith.model.config import PublishedConfig
from glyphsmith.model.reconstruction import Lesson
from glyphsmith.storage import open_store
from glyphsmith_training.batches import SHOWN, Batches
from glyphsmith_training.datasets.manifest import read_manifest
from glyphsmith_training.loop import prepare, train
from glyphsmith_training.run import Run
from tests.support.models import tiny_bundle
from tests.support.runs import command, job


@pytest.mark.parametrize("preset", ["tiny", "paper-tiny"])
def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(dataset, tmp_path, preset):
    def stop(metrics):
        raise KeyboardInterrupt

    train(job(dataset, tmp_path / "unbroken", preset=preset), print)
    with pytest.raises(KeyboardInterrupt):
        train(job(dataset, tmp_path / "broken", preset=preset), stop)
    reports = []
    train(job(dataset, tmp_path / "broken", preset=preset), reports.append)
    assert [report["step"] for report in reports] == [4]
    assert Bundle.read(tmp_path / "broken/model") == Bundle.read(tmp_path / "unbroken/model")


def test_a_run_of_the_first_release_resumes(tmp_path):
    """That release wrote the archive: a dataset of Noto glyphs, and one step of a run of three."""
    zipfile.ZipFile(Path(__file__).with_name("first_release.zip")).extractall(tmp_path)
    before = Bundle.read(tmp_path / "run/model")
    options = ["--no-ray", "--preset", "tiny", "--steps", 3, "--checkpoint-every", 1]
    output = command("train", tmp_path / "dataset", "-o", tmp_path / "run", *options)
    assert "step 1 " not in output and "step 2 " in output and "step 3 " in output
    after = Bundle.read(tmp_path / "run/model")
    assert after.description.network == before.description.network
    for old, new in zip(before.network().parameters(), after.network().parameters(), strict=True):
        assert torch.allclose(old, new, atol=0.02)


def test_steps_on_one_batch_lower_its_losses(dataset, tmp_path):
    batches, trainer = prepare(job(dataset, tmp_path))
    batch = trainer.draw(batches, 0, 0, 1)
    # The test fonts are the source faces, so there would be no layout to learn.
    sources, targets, _, _ = batch.lesson
    batch = replace(batch, lesson=Lesson.of(sources, targets.roll(3, 2)))
    first, *_, last = (trainer.step(batch, step, 0.004) for step in range(15))
    for name in ("flow", "ink", "font", "component"):
        assert last[name] < first[name], name


@pytest.mark.parametrize("preset", ["tiny", "paper-tiny"])
def test_mixed_precision_keeps_float32_weights_and_nearly_the_losses(dataset, tmp_path, preset):
    def first_step(bf16):
        batches, trainer = prepare(job(dataset, tmp_path, preset=preset))
        terms = trainer.step(trainer.draw(batches, 0, 0, 1), 0, 0.001, bf16)
        assert all(
            t.dtype == torch.float32 and t.isfinite().all() for t in trainer.state().values()
        )
        return terms

    mixed, full = first_step(True), first_step(False)
    assert mixed != full
    assert mixed == pytest.approx(full, rel=0.05, abs=0.02)


def test_the_papers_batch_crosses_a_font_with_a_character(dataset):
    batch = Batches(open_store(dataset)).draw_crossings(0, 0, 8)
    assert len(batch.shown.images) == 8 * 2 * SHOWN
    for number, (font, parts) in enumerate(
        zip(batch.targets.fonts, batch.targets.components, strict=True)
    ):
        rows = range(number * 2 * SHOWN, (number + 1) * 2 * SHOWN)
        assert [batch.shown.fonts[row] == font for row in rows] == [True] * 3 + [False] * 3
        assert [batch.shown.components[row] == parts for row in rows] == [False] * 3 + [True] * 3


@pytest.mark.parametrize("without", [(), (Script.HANGUL,)])
def test_a_worker_reads_only_its_own_share_of_the_wanted_scripts(dataset, monkeypatch, without):
    store, shares = open_store(dataset), []
    wanted = {shard.key for shard in read_manifest(store).shards if shard.script not in without}
    for rank in range(2):
        batches, read = Batches(store, rank, 2, without), store.read
        shares.append(keys := set())
        with monkeypatch.context() as patch:
            patch.setattr(
                store, "read", lambda key, keys=keys, read=read: keys.add(key) or read(key)
            )
            batches.draw(0, 0, 16)
    assert shares[0].isdisjoint(shares[1]) and shares[0] | shares[1] == wanted


def test_losses_and_samples_go_to_tensorboard(dataset, tmp_path):
    reports = []
    train(job(dataset, tmp_path), reports.append)
    files = sorted((tmp_path / "tensorboard").glob("events.out.tfevents.*"))
    for file, report in zip(files, reports, strict=True):
        data, values = file.read_bytes(), {}
        while data:
            (length,) = struct.unpack_from("<Q", data)
            event, data = Event.FromString(data[12 : 12 + length]), data[16 + length :]
            values |= {(event.step, value.tag): value for value in event.summary.value}
        assert values[report["step"], "ink"].simple_value == pytest.approx(report["ink"])
        sheet = values[report["step"], "source_drawn_true"].image
        assert (sheet.width, sheet.height) == (5 * 128, 3 * 128)


def test_a_run_cannot_be_reused_with_other_settings(dataset, tmp_path):
    run = Run(open_store(tmp_path))
    run.begin(job(dataset, tmp_path).settings)
    with pytest.raises(InputError, match=r"other settings \(steps\)"):
        run.begin(job(dataset, tmp_path, steps=7).settings)


def test_weights_that_are_not_numbers_never_replace_a_checkpoint(dataset, tmp_path):
    _, trainer = prepare(job(dataset, tmp_path))
    next(trainer.network.parameters()).data.fill_(torch.nan)
    with pytest.raises(InputError, match="diverged"):
        Run(open_store(tmp_path)).save(trainer, 1, 5)
    assert not list(open_store(tmp_path).objects())


def test_init_starts_from_the_bundled_model_and_outlives_its_replacement(
    dataset, tmp_path, monkeypatch
):
    options = [
        "--no-ray",
        "--init",
        "bundled",
        "--steps",
        1,
        "--learning-rate",
        0,
        "--fonts-per-batch",
        1,
    ]
    command("train", dataset, "-o", tmp_path / "run", *options)
    assert Bundle.read(tmp_path / "run/model").weights == Bundle.read().weights
    monkeypatch.setattr(bundle, "BUNDLED", tiny_bundle(tmp_path / "newer"))
    assert "The model is in" in command("train", dataset, "-o", tmp_path / "run", *options)


def test_a_paper_model_is_trained_further_as_one(dataset, tmp_path):
    options = ["--no-ray", "--steps", 1, "--fonts-per-batch", 1]
    command("train", dataset, "-o", tmp_path / "first", "--preset", "paper-tiny", *options)
    options += ["--init", tmp_path / "first/model"]
    command("train", dataset, "-o", tmp_path / "second", *options)
    assert Run(open_store(tmp_path / "second")).settings().learning_rate == 0.0002
    assert isinstance(Bundle.read(tmp_path / "second/model").description.network, PublishedConfig)
    with pytest.raises(InputError, match="not of the compact preset"):
        command("train", dataset, "-o", tmp_path / "third", "--preset", "compact", *options)
