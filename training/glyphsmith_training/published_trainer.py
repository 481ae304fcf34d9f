"""Training the `paper` preset, with the published critics, losses and optimisers."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from glyphsmith.model.network import Factors, Levels
from glyphsmith.model.published import PublishedNetwork
from glyphsmith_training import losses
from glyphsmith_training.batches import SHOWN, Batches, Crossings, Glyphs
from glyphsmith_training.critics import frozen
from glyphsmith_training.learner import Learner
from glyphsmith_training.published_critics import FactorClassifier, ProjectionDiscriminator

_DISCRIMINATOR_PACE = 5.0


class PublishedTrainer(Learner[PublishedNetwork, Crossings]):
    ema_decay = 0.999

    def __init__(self, network: PublishedNetwork, batches: Batches, device: str = "cpu") -> None:
        super().__init__(network, device)
        self.loss_weights = {"pixels": 0.1} | dict.fromkeys(
            (
                "adversarial",
                "feature_matching",
                "drawn_font",
                "drawn_component",
                *losses.ON_EXPERTS,
            ),
            1.0,
        )
        width = network.config.width
        self.classifier = FactorClassifier(width, batches.font_count, batches.component_count)
        self.discriminator = ProjectionDiscriminator(width, batches.font_count, batches.char_count)
        self.to(device)
        self.optimiser = _Adam([*network.parameters(), *self.classifier.parameters()])
        self.discriminator_optimiser = _Adam(
            [*self.discriminator.parameters()], _DISCRIMINATOR_PACE
        )

    def draw(self, batches: Batches, seed: int, step: int, fonts: int) -> Crossings:
        return batches.draw_crossings(seed, step, fonts, self.device)

    def pace(self, step: int, steps: int) -> float:
        return 1.0

    def loss_terms(self, batch: Crossings) -> dict[str, Tensor]:
        targets, shown = batch.targets, batch.shown
        factors = self.network.experts(shown.images)
        drawn = _drawn(self.network, factors)
        with nn.utils.parametrize.cached():
            real, real_features = self.discriminator(targets.images, targets.fonts, batch.chars)
            fake, fake_features = self.discriminator(drawn, targets.fonts, batch.chars)

        style, content = self._by_expert(factors)
        guesses = losses.Guesses(
            self.classifier(style).fonts,
            self.classifier(content).components,
            frozen(self.classifier, style).components,
            frozen(self.classifier, content).fonts,
        )
        experts = self.network.config.experts
        return (
            {"pixels": (drawn - targets.images).abs().mean()}
            | losses.on_experts(factors, experts, guesses, shown.fonts, shown.components)
            | self._recognition(drawn, targets)
            | losses.adversarial(real, fake, real_features, fake_features)
        )

    @torch.no_grad()
    def samples(self, batch: Crossings) -> list[Tensor]:
        drawn = _drawn(self.average, self.average.experts(batch.shown.images))
        return [batch.shown.images[SHOWN :: 2 * SHOWN], drawn, batch.targets.images]

    def _recognition(self, drawn: Tensor, targets: Glyphs) -> dict[str, Tensor]:
        """A drawing, encoded again by the moving average, must show its font and components."""
        style, content = self._by_expert(self.average.experts(drawn))
        return {
            "drawn_font": losses.font_loss(self.classifier(style).fonts, targets.fonts),
            "drawn_component": losses.component_loss(
                self.classifier(content).components, targets.components
            ),
        }

    def _by_expert(self, factors: Factors) -> tuple[Tensor, Tensor]:
        shape = (self.network.config.experts, -1)
        return factors.style.coarse.unflatten(1, shape), factors.content.coarse.unflatten(1, shape)


def _drawn(network: PublishedNetwork, shown: Factors) -> Tensor:
    """Style is the mean over the glyphs of the target's font, and content over the others."""
    style, content = (
        Levels(*(level.unflatten(0, (-1, 2, SHOWN))[:, side].mean(1) for level in levels))
        for side, levels in enumerate((shown.style, shown.content))
    )
    return network.decode(network.style_term(style), content)


class _Adam:
    """With betas 0 and 0.9. PyTorch's class makes its state late, so it cannot be copied into."""

    def __init__(self, parameters: Sequence[Tensor], pace: float = 1) -> None:
        self.parameters, self._pace = list(parameters), pace
        self._state = {
            "mean": [torch.zeros_like(parameter) for parameter in parameters],
            "variance": [torch.zeros_like(parameter) for parameter in parameters],
            "steps": [torch.zeros(()) for _ in parameters],
        }

    def state(self) -> dict[str, Tensor]:
        return {f"{name}.{i}": t for name, kept in self._state.items() for i, t in enumerate(kept)}

    @torch.no_grad()
    def step(self, gradients: Sequence[Tensor], rate: float) -> None:
        means, variances, steps = self._state.values()
        adam(
            self.parameters,
            list(gradients),
            means,
            variances,
            [],
            steps,
            amsgrad=False,
            beta1=0.0,
            beta2=0.9,
            lr=rate * self._pace,
            weight_decay=0.0,
            eps=1e-8,
            maximize=False,
        )
