"""Tag classifiers from a few labels and a noisy search: Algorithm 1 of section 3.4.

Each tag is a problem of two classes. What a search for the tag returns is queried as having it, and
a sample of the rest as lacking it. As in the thesis only a last layer is trained, so all tags are
trained at once as the columns of one matrix.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glyphsmith_training.curation.pictures import Vectors

# For each face and tag: 1 if it has it, -1 if it lacks it, and 0 where nothing is said.
Signs = NDArray[np.int8]
_FIRST_STEPS, _EPOCHS, _STEPS = 150, 60, 10
_RATE, _MOMENTUM, _DECAY = 0.1, 0.9, 0.1


@dataclass(frozen=True)
class TagClassifiers:
    # The last row is the bias.
    weights: Vectors

    def odds(self, features: Vectors) -> Vectors:
        return np.asarray(features @ self.weights[:-1] + self.weights[-1])


def sigmoid(odds: Vectors) -> Vectors:
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2), np.float32)


def train(features: Vectors, labels: Signs, queried: Signs, seed: int = 0) -> TagClassifiers:
    """With nothing queried, this is training on the labels alone."""
    rows = (labels | queried).any(1)
    features, labels, queried = features[rows], labels[rows], (queried * (labels == 0))[rows]
    inputs, random = (
        np.pad(features, ((0, 0), (0, 1)), constant_values=1),
        np.random.default_rng(seed),
    )
    # The step of section 3.4.4: pseudolabels weigh 0 until the labels are learned, and then 1.
    weights = _descend(
        np.zeros((inputs.shape[1], labels.shape[1]), np.float32), inputs, labels, _FIRST_STEPS
    )
    chosen, history = np.zeros(labels.shape, bool), []
    for _ in range(_EPOCHS):
        # Equation 3.3: the last epoch's choice sits this one out.
        chosen = (random.random(labels.shape) < chances(inputs @ weights, queried)) & ~chosen
        weights = _descend(weights, inputs, labels + queried * chosen, _STEPS)
        history.append(weights)
    # The choice never stops changing, so what converges is the mean.
    return TagClassifiers(np.mean(history[_EPOCHS // 2 :], 0))


def chances(odds: Vectors, queried: Signs) -> Vectors:
    """Equation 3.4: (1 - λ) b / 2, for belief b in the queried class and its accuracy λ."""
    beliefs, found = sigmoid(odds * queried), np.zeros(odds.shape, np.float32)
    for members in (queried > 0, queried < 0):
        accuracy = (members & (beliefs > 0.5)).sum(0) / np.maximum(members.sum(0), 1)
        found += members * (1 - accuracy) * beliefs / 2
    return found


def _descend(weights: Vectors, inputs: Vectors, signs: Signs, steps: int) -> Vectors:
    """Gradient descent on the logistic loss, with both classes counting alike."""
    shares = np.zeros(signs.shape, np.float32)
    for members in (signs > 0, signs < 0):
        shares += members / np.maximum(2 * members.sum(0), 1)
    decay = (_DECAY / np.sqrt(np.maximum(np.abs(signs).sum(0), 1))).astype(np.float32)
    velocity = np.zeros_like(weights)
    for _ in range(steps):
        errors = shares * (sigmoid(inputs @ weights) - (signs > 0))
        velocity = _MOMENTUM * velocity + inputs.T @ errors + decay * weights
        weights = weights - _RATE * velocity
    return weights
