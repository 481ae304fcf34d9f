"""A restricted Boltzmann machine over a face's tags and features (section 3.3.1).

Its hidden units learn which tags go together, and with which looks. Features are always known, so
they stay clamped and only bias the other units. Training is one step of contrastive divergence,
and the chance of each unknown tag comes from mean-field inference with the known ones clamped.
"""

import numpy as np

from glyphsmith_training.curation.pictures import Vectors
from glyphsmith_training.curation.pseudolabels import Signs, sigmoid

_HIDDEN, _STEPS, _BATCH = 48, 600, 64
_RATE, _MOMENTUM, _DECAY = 0.05, 0.9, 0.002
_SWEEPS = 8


class Machine:
    def __init__(self, tags: Signs, features: Vectors, seed: int = 0) -> None:
        """Learns from tagged faces, on which a tag that is not ticked counts as absent."""
        random, present = np.random.default_rng(seed), (tags > 0).astype(np.float32)
        self._links = random.normal(0, 0.1, (tags.shape[1], _HIDDEN)).astype(np.float32)
        self._to_hidden = np.zeros((features.shape[1] + 1, _HIDDEN), np.float32)
        self._to_tags = np.zeros((features.shape[1] + 1, tags.shape[1]), np.float32)
        self._to_tags[-1] = np.log((present.sum(0) + 1) / (len(tags) - present.sum(0) + 1))
        parameters = self._links, self._to_hidden, self._to_tags
        velocities = [np.zeros_like(parameter) for parameter in parameters]
        for _ in range(_STEPS):
            batch = random.integers(len(tags), size=_BATCH)
            gradients = self._divergence(present[batch], _with_bias(features[batch]), random)
            for parameter, velocity, gradient in zip(
                parameters, velocities, gradients, strict=True
            ):
                velocity += (_MOMENTUM - 1) * velocity + gradient / _BATCH - _DECAY * parameter
                parameter += _RATE * velocity

    def chances(self, known: Signs, features: Vectors) -> Vectors:
        """Of each tag, for one face."""
        given = _with_bias(features[None])
        tags = sigmoid(given @ self._to_tags)
        for _ in range(_SWEEPS):
            tags = self._tags(self._hidden(np.where(known, known > 0, tags), given), given)
        return np.asarray(tags[0])

    def _divergence(
        self, tags: Vectors, given: Vectors, random: np.random.Generator
    ) -> tuple[Vectors, Vectors, Vectors]:
        def sample(chances: Vectors) -> Vectors:
            return (random.random(chances.shape, np.float32) < chances).astype(np.float32)

        hidden = self._hidden(tags, given)
        dreamt = sample(self._tags(sample(hidden), given))
        echo = self._hidden(dreamt, given)
        links = tags.T @ hidden - dreamt.T @ echo
        return links, given.T @ (hidden - echo), given.T @ (tags - dreamt)

    def _hidden(self, tags: Vectors, given: Vectors) -> Vectors:
        return sigmoid(tags @ self._links + given @ self._to_hidden)

    def _tags(self, hidden: Vectors, given: Vectors) -> Vectors:
        return sigmoid(hidden @ self._links.T + given @ self._to_tags)


def _with_bias(features: Vectors) -> Vectors:
    return np.pad(features, ((0, 0), (0, 1)), constant_values=1)
