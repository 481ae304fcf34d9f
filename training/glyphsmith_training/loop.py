"""The loop that every worker runs, with or without Ray."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

import torch

from glyphsmith.model.bundle import RELEASED, Bundle, untrained
from glyphsmith.model.network import MXFont
from glyphsmith.model.precision import has_bf16
from glyphsmith.storage import open_store
from glyphsmith_training.batches import GLYPHS_PER_FONT, Batches
from glyphsmith_training.learner import Learner
from glyphsmith_training.presets import PRESETS, VARIANTS
from glyphsmith_training.published_trainer import PublishedTrainer
from glyphsmith_training.replicas import follow_first
from glyphsmith_training.run import Run, Settings
from glyphsmith_training.trainer import Trainer


@dataclass(frozen=True)
class Job:
    """Settings, and the places and pace that a run may change when it resumes."""

    settings: Settings
    dataset: str
    run: str
    # Where the model to start from is, unless it is one that Glyphsmith bundles.
    init: str | None = None
    checkpoint_every: int = 200
    precision: Literal["auto", "fp32", "bf16"] = "auto"


@contextmanager
def _without_denormals() -> Iterator[None]:
    """They appear as gradients fade, and slow a processor many times over."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_without_denormals()
def train(
    job: Job, report: Callable[[dict[str, float]], None], rank: int = 0, device: str = "cpu"
) -> None:
    """Resumes from the run's checkpoint. `report` gets the mean losses at each new one."""
    settings, run = job.settings, Run(open_store(job.run))
    batches, trainer = prepare(job, rank, device)
    bf16 = has_bf16(device) if job.precision == "auto" else job.precision == "bf16"
    per_font = GLYPHS_PER_FONT if isinstance(trainer, Trainer) else 1
    glyphs_per_step = settings.fonts_per_batch * per_font * settings.workers
    # Only the first worker reads the checkpoint, so all start from the same one.
    taken = torch.tensor(run.restore(trainer) if rank == 0 else 0)
    follow_first([taken, *trainer.state().values()], device)

    step = int(taken)
    while step < settings.steps:
        count = min(job.checkpoint_every, settings.steps - step)
        totals: Counter[str] = Counter()
        started = time.perf_counter()
        for _ in range(count):
            batch = trainer.draw(batches, settings.seed, step, settings.fonts_per_batch)
            rate = settings.learning_rate * trainer.pace(step, settings.steps)
            totals.update(trainer.step(batch, step, rate, bf16))
            step += 1
        metrics = {name: total / count for name, total in totals.items()} | {
            "glyphs_per_second": count * glyphs_per_step / (time.perf_counter() - started),
            "replica_drift": follow_first(trainer.state().values(), device),
        }
        if rank == 0:
            first_batch = trainer.draw(batches, settings.seed, 0, settings.fonts_per_batch)
            run.log(step, metrics, trainer.samples(first_batch))
            run.save(trainer, step, step * glyphs_per_step)
        report({"step": step, "glyphs": step * glyphs_per_step} | metrics)


def prepare(job: Job, rank: int = 0, device: str = "cpu") -> tuple[Batches, Learner[Any, Any]]:
    """One worker's data, and a trainer as it is before the first step."""
    settings, variant = job.settings, VARIANTS[job.settings.variant]
    batches = Batches(
        open_store(job.dataset), rank, settings.workers, settings.without, variant.character_labels
    )
    torch.manual_seed(settings.seed)
    # A preset may have changed since the run began.
    if config := Run(open_store(job.run)).network_config():
        network = untrained(config)
    elif settings.init:
        network = Bundle.read(job.init or RELEASED[settings.init]).network()
    else:
        network = untrained(variant.network(PRESETS[settings.preset].network))
    trainer: Learner[Any, Any] = (
        Trainer(network, batches, device)
        if isinstance(network, MXFont)
        else PublishedTrainer(network, batches, device)
    )
    trainer.loss_weights = {
        name: weight
        for name, weight in trainer.loss_weights.items()
        if name not in variant.dropped_losses
    }
    return batches, trainer


def describe(metrics: dict[str, float]) -> str:
    return "  ".join(
        f"{name} {value:.4g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in metrics.items()
    )
