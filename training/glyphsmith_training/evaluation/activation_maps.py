"""Where each expert looks: the paper's Figure 7.

A class activation map says how much each place adds to a component's score. Where that varies most
from glyph to glyph is where the expert finds its components.
"""

import torch
from torch import Tensor
from torch.nn import functional

from glyphsmith.errors import InputError
from glyphsmith.imaging.canvas import SIZE
from glyphsmith.storage import Store
from glyphsmith_training import losses
from glyphsmith_training.batches import Batch
from glyphsmith_training.evaluation import pictures
from glyphsmith_training.loop import Job, prepare
from glyphsmith_training.run import Run
from glyphsmith_training.trainer import Trainer

_BATCHES, _FONTS = 10, 8


def activation_maps(dataset: Store, run: Store) -> Tensor:
    """For each expert of a run, the variance of its maps over training glyphs, scaled to 1."""
    settings = Run(run).settings()
    if settings is None or Run(run).network_config() is None:
        raise InputError(f"{run.uri} holds no checkpoint of a training run")
    batches, trainer = prepare(Job(settings, dataset.uri, run.uri))
    if batches.fingerprint != settings.dataset:
        raise InputError(f"the run in {run.uri} was trained on another dataset")
    if not isinstance(trainer, Trainer):
        raise InputError("activation maps are drawn for the compact network only")
    Run(run).restore(trainer)
    maps = [_maps(trainer, batches.draw(0, step, _FONTS)) for step in range(_BATCHES)]
    variance = torch.cat(maps).var(0)
    return variance / variance.amax((1, 2), keepdim=True)


def picture(maps: Tensor) -> bytes:
    """A PNG of the experts side by side, brighter where the variance is larger."""
    enlarged = functional.interpolate(maps[None], SIZE - 4, mode="bilinear")[0]
    framed = functional.pad(1 - enlarged, (2, 2, 2, 2))
    return pictures.sheet([(f"Experts 1 to {len(maps)}", framed.numpy())])


def _maps(trainer: Trainer, batch: Batch) -> Tensor:
    """For the component of its glyph that each expert is surest of."""
    experts = trainer.network.config.experts
    content = trainer.network.experts(batch.lesson.targets).content.coarse
    logits = trainer.component_classifier(losses.pooled(content, experts))
    scores = [row[:, own].amax(1) for row, own in zip(logits, batch.components, strict=True)]
    # The classifier is not linear, so its slope stands in for its weights.
    (slope,) = torch.autograd.grad(torch.stack(scores).sum(), content)
    by_expert: Tensor = (slope * content).detach().unflatten(1, (experts, -1))
    return by_expert.sum(2)
