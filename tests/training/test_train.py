import subprocess
import sys
from dataclasses import replace

import psutil
import pytest
import torch

from glyphsmith.errors import InputError
from glyphsmith.model.bundle import Bundle
from glyphsmith.model.config import tiny
from glyphsmith.model.network import MXFont
from glyphsmith.storage import open_store
from glyphsmith_training.batches import Batches
from glyphsmith_training.loop import Job, train
from glyphsmith_training.run import Run, Settings
from glyphsmith_training.trainer import Trainer
from tests.support.models import glyphsmith
from tests.support.servers import wait_for


def job(dataset, folder, steps=6):
    settings = Settings(
        dataset=Batches(open_store(dataset)).fingerprint,
        preset="tiny",
        init=None,
        steps=steps,
        fonts_per_batch=2,
        learning_rate=0.004,
        seed=0,
        workers=1,
    )
    return Job(settings, str(dataset), str(folder), checkpoint_every=2)


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(dataset, tmp_path):
    def stop(metrics):
        raise KeyboardInterrupt

    train(job(dataset, tmp_path / "unbroken"), print)
    with pytest.raises(KeyboardInterrupt):
        train(job(dataset, tmp_path / "broken"), stop)
    reports = []
    train(job(dataset, tmp_path / "broken"), reports.append)
    assert [report["step"] for report in reports] == [4, 6]
    assert Bundle.read(tmp_path / "broken/model") == Bundle.read(tmp_path / "unbroken/model")


def test_steps_on_one_batch_lower_its_losses(dataset):
    torch.manual_seed(0)
    batches = Batches(open_store(dataset))
    trainer = Trainer(MXFont(tiny()), batches.font_count, batches.component_count)
    batch = batches.draw(0, 0, 2)
    batch = replace(batch, targets=batch.targets.roll(3, 2))
    first, *_, last = (trainer.step(batch, step, 0.004) for step in range(20))
    for name in ("flow", "ink", "font", "component"):
        assert last[name] < first[name], name


def test_a_run_cannot_be_reused_with_other_settings(dataset, tmp_path):
    run = Run(open_store(tmp_path))
    run.begin(job(dataset, tmp_path).settings)
    with pytest.raises(InputError, match=r"other settings \(steps\)"):
        run.begin(job(dataset, tmp_path, steps=7).settings)


def test_init_starts_from_the_bundled_model(dataset, tmp_path):
    options = ["--no-ray", "--init", "bundled", "--steps", 1, "--learning-rate", 0]
    done = glyphsmith("train", dataset, "-o", tmp_path, *options)
    assert done.returncode == 0, done.stderr
    assert Bundle.read(tmp_path / "model").weights == Bundle.read().weights


def test_two_ray_workers_train_and_resume_after_one_is_killed(dataset, tmp_path):
    command = [sys.executable, "-m", "glyphsmith", "train", dataset, "-o", tmp_path / "run"]
    command += ["--preset", "tiny", "--steps", "60", "--checkpoint-every", "20", "--workers", "2"]
    with (tmp_path / "log").open("w") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
        try:
            checkpoint = tmp_path / "run/checkpoint.safetensors"
            wait_for(lambda: checkpoint.exists() or process.poll() is not None, "a checkpoint")
            ours = psutil.Process(process.pid).children(recursive=True)
            listening = {
                connection.laddr.ip.removeprefix("::ffff:")
                for child in ours
                for connection in child.net_connections()
                if connection.status == "LISTEN"
            }
            workers = [child for child in ours if "RayTrainWorker" in " ".join(child.cmdline())]
            assert len(workers) == 2
            workers[1].kill()
            assert process.wait(400) == 0, (tmp_path / "log").read_text()
        finally:
            process.terminate()
    assert listening == {"127.0.0.1"}
    assert Bundle.read(tmp_path / "run/model").description.glyphs_seen == 60 * 20 * 2
