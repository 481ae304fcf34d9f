"""One training step, and all the state that it changes. It knows nothing of Ray.

Each preset's trainer adds its own critics, batches and reconstruction losses.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Generic, Protocol, TypeVar

import torch
from torch import Tensor, nn

from glyphsmith.model.weights import Network
from glyphsmith_training.batches import Batches
from glyphsmith_training.replicas import mean_gradients

NetworkT = TypeVar("NetworkT", bound=Network)
BatchT = TypeVar("BatchT")


class Stepper(Protocol):
    parameters: list[Tensor]

    def state(self) -> dict[str, Tensor]: ...

    def step(self, gradients: Sequence[Tensor], rate: float) -> None: ...


class Learner(nn.Module, ABC, Generic[NetworkT, BatchT]):
    loss_weights: Mapping[str, float]
    ema_decay: float
    optimiser: Stepper
    discriminator_optimiser: Stepper

    def __init__(self, network: NetworkT, device: str) -> None:
        super().__init__()
        self.network = network
        self.average = copy.deepcopy(network).requires_grad_(False)
        self.device = device

    @abstractmethod
    def draw(self, batches: Batches, seed: int, step: int, fonts: int) -> BatchT:
        """This preset's kind of batch, on the device."""

    @abstractmethod
    def loss_terms(self, batch: BatchT) -> dict[str, Tensor]:
        """Those in `loss_weights`, and `discriminator`."""

    @abstractmethod
    def samples(self, batch: BatchT) -> list[Tensor]:
        """Stacks of sources, of the moving average's drawings, and of the true glyphs."""

    @abstractmethod
    def pace(self, step: int, steps: int) -> float:
        """The share of the learning rate to use."""

    def state(self) -> dict[str, Tensor]:
        """The live tensors that a checkpoint holds: copy into them to resume."""
        return (
            dict(self.state_dict())
            | {f"optimiser.{name}": t for name, t in self.optimiser.state().items()}
            | {f"critic.{name}": t for name, t in self.discriminator_optimiser.state().items()}
        )

    def step(self, batch: BatchT, step: int, rate: float, bf16: bool = False) -> dict[str, float]:
        # bfloat16 has float32's range, so gradients need no scaling.
        with torch.autocast(torch.device(self.device).type, torch.bfloat16, enabled=bf16):
            terms = self.loss_terms(batch)
        weighted = [weight * terms[name].float() for name, weight in self.loss_weights.items()]
        ours = mean_gradients(torch.stack(weighted).sum(), self.optimiser.parameters)
        theirs = mean_gradients(terms["discriminator"], self.discriminator_optimiser.parameters)
        self.optimiser.step(ours, rate)
        self.discriminator_optimiser.step(theirs, rate)
        # The average starts short, or it would remember the random weights.
        decay = min(self.ema_decay, step / (step + 10))
        for mean, latest in zip(self.average.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(latest.detach(), 1 - decay)
        return {name: float(value.detach()) for name, value in terms.items()}
