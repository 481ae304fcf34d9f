"""Training the compact network: its layout against a registered flow, and its ink."""

import torch
from torch import Tensor, nn

from glyphsmith.imaging.registration import blur, warp
from glyphsmith.model.network import Factors, Layout, MXFont, StyleCode
from glyphsmith.model.optimiser import Optimiser
from glyphsmith.model.reconstruction import INK_WEIGHT, Lesson, flow_loss, ink_loss, shear_loss
from glyphsmith_training import losses
from glyphsmith_training.batches import GLYPHS_PER_FONT, Batch, Batches
from glyphsmith_training.critics import Classifier, Discriminator, frozen
from glyphsmith_training.learner import Learner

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
_WARM_UP_STEPS = 100
# Layout needs more examples than strokes do and costs less, so only every second glyph is restyled,
# and every second of those is judged by the discriminator.
_RESTYLED = _JUDGED = slice(None, None, 2)


class Trainer(Learner[MXFont, Batch]):
    ema_decay = 0.998
    loss_weights = LOSS_WEIGHTS

    def __init__(self, network: MXFont, batches: Batches, device: str = "cpu") -> None:
        super().__init__(network, device)
        self.font_classifier = Classifier(network.config.expert_width, batches.font_count)
        self.component_classifier = Classifier(network.config.expert_width, batches.component_count)
        self.discriminator = Discriminator(network.config.stem_width, batches.font_count)
        self.to(device)
        learners = (self.network, self.font_classifier, self.component_classifier)
        self.optimiser = Optimiser([p for part in learners for p in part.parameters()], 0.03)
        self.discriminator_optimiser = Optimiser(list(self.discriminator.parameters()))

    def draw(self, batches: Batches, seed: int, step: int, fonts: int) -> Batch:
        return batches.draw(seed, step, fonts, self.device)

    def pace(self, step: int, steps: int) -> float:
        """Warm up, hold, then fall to zero over the second half."""
        return min((step + 1) / min(_WARM_UP_STEPS, steps / 10), 1, 2 * (1 - step / steps))

    def loss_terms(self, batch: Batch) -> dict[str, Tensor]:
        lesson, fonts = batch.lesson, batch.fonts
        own, layout = _laid_out(self.network, lesson)
        flow, context, pen = (part[_RESTYLED] for part in layout)
        restyled = lesson.rows(_RESTYLED, self.device)
        with torch.autocast(flow.device.type, enabled=False):
            # Given the true places, the restyler never has to hedge. It still meets the head's
            # ripples.
            placed = flow.detach() + blur(restyled.flow - flow.detach(), 0.7)
            warped = warp(restyled.sources, placed)
        logits = self.network.restyler(warped, context, pen)

        given = warped[_JUDGED], fonts[_RESTYLED][_JUDGED]
        with nn.utils.parametrize.cached():
            real, real_features = self.discriminator(restyled.targets[_JUDGED], *given)
            fake, fake_features = self.discriminator(logits[_JUDGED].sigmoid(), *given)

        experts = self.network.config.experts
        style, content = (losses.pooled(f.coarse, experts) for f in (own.style, own.content))
        guesses = losses.Guesses(
            self.font_classifier(style),
            self.component_classifier(content),
            frozen(self.component_classifier, style),
            frozen(self.font_classifier, content),
        )
        return (
            {
                "flow": flow_loss(layout.flow, lesson),
                "shear": shear_loss(layout.flow, lesson),
                "ink": ink_loss(logits, restyled),
            }
            | losses.on_experts(own, experts, guesses, fonts, batch.components)
            | losses.adversarial(real, fake, real_features, fake_features)
        )

    @torch.no_grad()
    def samples(self, batch: Batch) -> list[Tensor]:
        sources, targets, _, _ = batch.lesson
        _, (flow, context, pen) = _laid_out(self.average, batch.lesson)
        return [
            sources,
            self.average.restyler(warp(sources, flow), context, pen).sigmoid(),
            targets,
        ]


def _laid_out(network: MXFont, lesson: Lesson) -> tuple[Factors, Layout]:
    """The true glyphs' factors, and each source's layout in the style of its font's others."""
    own, plain = network.experts(lesson.targets), network.experts(lesson.sources)
    code = StyleCode(*map(_mean_of_others, network.style_code(lesson, own, plain)))
    return own, network.lay_out(plain.content, code)


def _mean_of_others(rows: Tensor) -> Tensor:
    """For each glyph, the mean over the other glyphs of its font: it never sees its own answer."""
    fonts: Tensor = rows.unflatten(0, (-1, GLYPHS_PER_FONT))
    return ((fonts.sum(1, keepdim=True) - fonts) / (GLYPHS_PER_FONT - 1)).flatten(0, 1)
