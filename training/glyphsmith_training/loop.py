"""The loop that every worker runs, with or without Ray."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import torch

from glyphsmith.model import config
from glyphsmith.model.bundle import Bundle
from glyphsmith.model.network import MXFont
from glyphsmith.storage import open_store
from glyphsmith_training.batches import GLYPHS_PER_FONT, Batches
from glyphsmith_training.run import Run, Settings
from glyphsmith_training.trainer import Trainer

_PRESETS = {"compact": config.compact, "tiny": config.tiny}
_WARM_UP_STEPS = 100


@dataclass(frozen=True)
class Job:
    """Settings, and the places and pace that do not change the weights."""

    settings: Settings
    dataset: str
    run: str
    init: str | None = None
    checkpoint_every: int = 200


def train(
    job: Job, report: Callable[[dict[str, float]], None], rank: int = 0, device: str = "cpu"
) -> None:
    """Resumes from the run's checkpoint. `report` gets the mean losses at each new one."""
    settings, run = job.settings, Run(open_store(job.run))
    batches = Batches(open_store(job.dataset), rank, settings.workers)
    # Denormal numbers appear as gradients fade, and slow a processor many times over.
    torch.set_flush_denormal(True)
    torch.manual_seed(settings.seed)
    network = Bundle.read(job.init).network() if job.init else MXFont(_PRESETS[settings.preset]())
    trainer = Trainer(network, batches.font_count, batches.component_count, device)
    glyphs_per_step = settings.fonts_per_batch * GLYPHS_PER_FONT * settings.workers

    step = run.restore(trainer)
    while step < settings.steps:
        count = min(job.checkpoint_every, settings.steps - step)
        totals: Counter[str] = Counter()
        started = time.perf_counter()
        for _ in range(count):
            batch = batches.draw(settings.seed, step, settings.fonts_per_batch)
            totals.update(trainer.step(batch, step, learning_rate(settings, step)))
            step += 1
        if rank == 0:
            run.save(trainer, step, step * glyphs_per_step)
        pace = count * glyphs_per_step / (time.perf_counter() - started)
        means = {name: total / count for name, total in totals.items()}
        report({"step": step, "glyphs": step * glyphs_per_step, "glyphs_per_second": pace} | means)


def learning_rate(settings: Settings, step: int) -> float:
    """Warm up, hold, then fall to zero over the second half."""
    rise = (step + 1) / min(_WARM_UP_STEPS, settings.steps / 10)
    return settings.learning_rate * min(rise, 1, 2 * (1 - step / settings.steps))


def describe(metrics: dict[str, float]) -> str:
    return "  ".join(
        f"{name} {value:.4g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in metrics.items()
    )
