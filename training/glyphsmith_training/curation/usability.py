"""The classifier of usability: the thesis's shallow network over four probe glyphs (section 3.1).

It has two convolutions, of 8 and 2 channels, and a dense layer. Two things are added. Each probe
comes with the same character in a plain face as a second channel, so the one design serves every
writing system. And each probe has a dense unit of its own, of which the lowest decides.
"""

from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

from glyphsmith.model.optimiser import Optimiser
from glyphsmith_training.curation.examples import Examples, Verdicts, probes_of
from glyphsmith_training.curation.pictures import SIDE, Pictures, Vectors
from glyphsmith_training.curation.specimens import PROBES


class _Course(NamedTuple):
    steps: int
    rate: float
    cost: float


# With no labels to go by, a good face is not given up lightly.
_PRETRAINING, _RETRAINING = _Course(2000, 0.01, cost=1), _Course(150, 0.004, cost=3)
_TRIALS = 30


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv2d(2, 8, 5, stride=2, padding=2)
        self.second = nn.Conv2d(8, 2, 3, stride=2, padding=1)
        self.dense = nn.Linear(2 * (SIDE // 4) ** 2, PROBES)

    def forward(self, probes: Tensor) -> Tensor:
        """From (faces, probes, own and plain, SIDE, SIDE) to each face's log odds."""
        glyphs = probes.flatten(0, 1).contiguous(memory_format=torch.channels_last)
        hidden = functional.leaky_relu(self.first(glyphs), 0.1)
        hidden = functional.leaky_relu(self.second(hidden), 0.1)
        odds = self.dense(hidden.reshape(len(probes), PROBES, -1)).diagonal(dim1=1, dim2=2)
        # A soft minimum, so that three good probes cannot make up for a bad one.
        return -torch.logsumexp(-odds, 1)


@dataclass(frozen=True)
class Classifier:
    weights: dict[str, Tensor]
    # Faces that score this much are accepted.
    threshold: float = 0

    @classmethod
    def unpack(cls, data: bytes) -> "Classifier":
        weights = safetensors.torch.load(data)
        return cls(weights, float(weights.pop("threshold")))

    def pack(self) -> bytes:
        threshold = torch.tensor(self.threshold, dtype=torch.float64)
        return safetensors.torch.save(self.weights | {"threshold": threshold}, {"version": "1"})

    def network(self) -> Network:
        (network := Network()).load_state_dict(self.weights)
        return network

    @torch.no_grad()
    def score(self, pictures: Pictures) -> Vectors:
        return np.asarray(self.network()(probes_of(pictures)).numpy(), np.float32)


def starter_name(writing: str) -> str:
    return "latin.safetensors" if writing == "latin" else "others.safetensors"


def starter(writing: str) -> Classifier:
    """Trained on open fonts and planted faults by scripts/train_usability.py."""
    return Classifier.unpack((files(__package__) / "starter" / starter_name(writing)).read_bytes())


def pretrained(pictures: Pictures, usable: Verdicts, seed: int = 0) -> Classifier:
    """From nothing, as the starter is."""
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        start = Classifier(Network().state_dict())
    return _trained(start, Examples(pictures, usable, seed), _PRETRAINING)


def retrained(start: Classifier, pictures: Pictures, usable: Verdicts, seed: int = 0) -> Classifier:
    """Each round starts from the same weights, so a classifier follows from its labels alone."""
    # With no usable face to learn from, it would learn to reject everything.
    if not usable.any():
        return start
    return _trained(start, Examples(pictures, usable, seed), _RETRAINING)


def threshold_for(scores: Vectors, usable: Verdicts, cost: float) -> float:
    """Where errors cost least, if accepting a bad face costs as much as losing `cost` good ones."""
    ranked = np.unique(scores)
    places = np.concatenate([ranked[:1] - 1, (ranked[1:] + ranked[:-1]) / 2, ranked[-1:] + 1])
    rejected = np.searchsorted(np.sort(scores[usable]), places)
    accepted = (~usable).sum() - np.searchsorted(np.sort(scores[~usable]), places)
    return float(places[np.argmin(rejected + cost * accepted)])


def _trained(start: Classifier, examples: Examples, course: _Course) -> Classifier:
    network = start.network()
    optimiser = Optimiser(list(network.parameters()))
    for step in range(course.steps):
        probes, targets = examples.batch()
        loss = functional.binary_cross_entropy_with_logits(network(probes), targets)
        rate = course.rate * (1 - step / course.steps)
        optimiser.step(torch.autograd.grad(loss, optimiser.parameters), rate)
    # The labelled faces themselves are learned by heart, so new distortions of them are judged.
    probes, targets = map(torch.cat, zip(*(examples.batch() for _ in range(_TRIALS)), strict=True))
    with torch.no_grad():
        threshold = threshold_for(network(probes).numpy(), targets.bool().numpy(), course.cost)
    return Classifier(network.state_dict(), threshold)
