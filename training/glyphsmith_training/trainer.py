"""One training step, and all the state that it changes. It knows nothing of Ray."""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor, distributed, nn

from glyphsmith.imaging.registration import blur, warp
from glyphsmith.model.network import MXFont, StyleCode
from glyphsmith.model.optimiser import Optimiser
from glyphsmith.model.reconstruction import INK_WEIGHT, Lesson, flow_loss, ink_loss, shear_loss
from glyphsmith_training import losses
from glyphsmith_training.batches import GLYPHS_PER_FONT, Batch
from glyphsmith_training.critics import Classifier, Discriminator

LOSS_WEIGHTS = {
    "flow": 1.0,
    "shear": 3.0,
    "ink": INK_WEIGHT,
    "adversarial": 0.1,
    "feature_matching": 2.0,
    "font": 0.05,
    "component": 0.05,
    "style_entropy": 0.05,
    "content_entropy": 0.05,
    "expert_hsic": 0.5,
    "factor_hsic": 0.5,
}
_EMA_DECAY = 0.998
# Layout needs more examples than strokes do and costs less, so only every second glyph is restyled,
# and every second of those is judged by the discriminator.
_RESTYLED = _JUDGED = slice(None, None, 2)


class Trainer(nn.Module):
    def __init__(self, network: MXFont, fonts: int, components: int, device: str = "cpu") -> None:
        super().__init__()
        self.network = network
        self.average = copy.deepcopy(network).requires_grad_(False)
        self.font_classifier = Classifier(network.config.expert_width, fonts)
        self.component_classifier = Classifier(network.config.expert_width, components)
        self.discriminator = Discriminator(network.config.stem_width, fonts)
        self.to(device)
        self._device = device
        learners = (self.network, self.font_classifier, self.component_classifier)
        self.optimiser = Optimiser([p for part in learners for p in part.parameters()], 0.03)
        self.discriminator_optimiser = Optimiser(list(self.discriminator.parameters()))

    def state(self) -> dict[str, Tensor]:
        """The live tensors that a checkpoint holds: copy into them to resume."""
        return (
            dict(self.state_dict())
            | {f"optimiser.{name}": t for name, t in self.optimiser.state().items()}
            | {f"critic.{name}": t for name, t in self.discriminator_optimiser.state().items()}
        )

    def step(self, batch: Batch, step: int, rate: float) -> dict[str, float]:
        terms = self.loss_terms(batch)
        total = torch.stack([weight * terms[name] for name, weight in LOSS_WEIGHTS.items()]).sum()
        ours = _gradients(total, self.optimiser.parameters)
        theirs = _gradients(terms["discriminator"], self.discriminator_optimiser.parameters)
        self.optimiser.step(ours, rate)
        self.discriminator_optimiser.step(theirs, rate)
        # The average starts short, or it would remember the random weights.
        decay = min(_EMA_DECAY, step / (step + 10))
        for mean, latest in zip(self.average.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(latest.detach(), 1 - decay)
        return {name: float(value.detach()) for name, value in terms.items()}

    def loss_terms(self, batch: Batch) -> dict[str, Tensor]:
        sources, targets = batch.sources.to(self._device), batch.targets.to(self._device)
        fonts, lesson = batch.fonts.to(self._device), Lesson.of(sources, targets)
        own, plain = self.network.experts(targets), self.network.experts(sources)
        code = StyleCode(*map(_mean_of_others, self.network.style_code(lesson, own, plain)))
        layout = self.network.lay_out(plain.content, code)
        flow, context, pen = (part[_RESTYLED] for part in layout)
        restyled = lesson.rows(_RESTYLED, self._device)
        # Given the true places, the restyler never has to hedge. It still meets the head's ripples.
        warped = warp(restyled.sources, flow.detach() + blur(restyled.flow - flow.detach(), 0.7))
        logits = self.network.restyler(warped, context, pen)

        features, style, content = map(
            self._pool, (own.features, own.style.coarse, own.content.coarse)
        )
        terms = {
            "flow": flow_loss(layout.flow, lesson),
            "shear": shear_loss(layout.flow, lesson),
            "ink": ink_loss(logits, restyled),
            "font": losses.font_loss(self.font_classifier(style), fonts),
            "component": losses.component_loss(
                self.component_classifier(content), batch.components
            ),
            "style_entropy": losses.certainty(self.component_classifier.frozen(style)),
            "content_entropy": losses.certainty(self.font_classifier.frozen(content)),
            "expert_hsic": losses.expert_dependence(features),
            "factor_hsic": losses.factor_dependence(style, content),
        }

        given = warped[_JUDGED], fonts[_RESTYLED][_JUDGED]
        with nn.utils.parametrize.cached():
            real, real_features = self.discriminator(restyled.targets[_JUDGED], *given)
            fake, fake_features = self.discriminator(logits[_JUDGED].sigmoid(), *given)
        return terms | {
            "adversarial": losses.generator_hinge(fake),
            "feature_matching": losses.feature_matching(real_features, fake_features),
            "discriminator": losses.discriminator_hinge(real, fake),
        }

    def _pool(self, maps: Tensor) -> Tensor:
        return maps.mean((2, 3)).reshape(len(maps), self.network.config.experts, -1)


def _mean_of_others(rows: Tensor) -> Tensor:
    """For each glyph, the mean over the other glyphs of its font: it never sees its own answer."""
    fonts = rows.unflatten(0, (-1, GLYPHS_PER_FONT))
    return ((fonts.sum(1, keepdim=True) - fonts) / (GLYPHS_PER_FONT - 1)).flatten(0, 1)


def _gradients(loss: Tensor, parameters: Sequence[Tensor]) -> list[Tensor]:
    """Averaged over the workers, if there are several."""
    gradients = list(torch.autograd.grad(loss, parameters, retain_graph=True))
    if not distributed.is_initialized():
        return gradients
    flat = torch.cat([gradient.flatten() for gradient in gradients]) / distributed.get_world_size()
    distributed.all_reduce(flat)
    parts = flat.split([gradient.numel() for gradient in gradients])
    return [part.view(like.shape) for part, like in zip(parts, gradients, strict=True)]
