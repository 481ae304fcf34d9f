"""Tags to offer for a face: half from the Boltzmann machine, half from its neighbours (3.3.2)."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain, zip_longest
from math import log

import numpy as np

from glyphsmith_training.curation.boltzmann import Machine
from glyphsmith_training.curation.gallery import Gallery, TagLabels, vocabulary
from glyphsmith_training.curation.pseudolabels import Signs, sigmoid

SUGGESTIONS = 15
# The weight falls so slowly that over a whole library the commonest tags would always win.
_REACH = 6
# A rarer tag waits, so that slips and one-offs do not fill the machine.
_FEWEST_TICKS = 3
# Ticked or crossed.
Said = Mapping[str, bool]


class Suggester:
    """What has been learned from the labels at one moment."""

    def __init__(self, gallery: Gallery, labels: TagLabels, seed: int = 0) -> None:
        self._tags, self._machine = vocabulary(labels), None
        signs = gallery.signs(labels, self._tags)
        odds = gallery.learn(signs, self._tags, seed).odds(gallery.features)
        # The pseudolabels are features of the machine, and speak for the tags that it leaves out.
        self._beliefs = sigmoid(odds)
        self._features = np.hstack([gallery.features, 2 * self._beliefs - 1])
        self._common = (signs > 0).sum(0) >= _FEWEST_TICKS
        tagged = (signs > 0).any(1)
        self._rates = ((signs > 0).sum(0) / max(tagged.sum(), 1)).astype(np.float32)
        if self._common.any():
            self._machine = Machine(signs[tagged][:, self._common], self._features[tagged], seed)

    def ranked(self, position: int, said: Said) -> list[str]:
        """Every tag, the likeliest first."""
        chances = self._beliefs[position] * self._rates
        if self._machine:
            known: Signs = np.array([2 * said.get(t, 0.5) - 1 for t in self._tags], np.int8)
            features = self._features[position]
            chances[self._common] = self._machine.chances(known[self._common], features)
        return [self._tags[column] for column in np.argsort(-chances, kind="stable")]


def neighbourhood(position: int, faces: int, reach: int = _REACH) -> list[int]:
    near = range(max(0, position - reach), min(faces, position + reach + 1))
    return [other for other in near if other != position]


def local(position: int, neighbours: Mapping[int, Said]) -> list[str]:
    """Equation 3.1: ticks count for a tag and crosses against it, by 1 / log(distance + 1)."""
    weights: dict[str, float] = {}
    for other, said in neighbours.items():
        for tag, holds in said.items():
            weights[tag] = weights.get(tag, 0) + (1 if holds else -1) / log(
                abs(position - other) + 1
            )
    return sorted((tag for tag in weights if weights[tag] > 0), key=lambda t: (-weights[t], t))


def mixed(
    position: int, learned: Sequence[str], nearby: Sequence[str], said: Collection[str]
) -> list[str]:
    """The two take turns, and take turns to go first. When one runs out the other goes on."""
    lists = [[tag for tag in tags if tag not in said] for tags in (learned, nearby)]
    turns = chain.from_iterable(zip_longest(*lists[:: 1 if position % 2 else -1]))
    return list(dict.fromkeys(filter(None, turns)))[:SUGGESTIONS]


def completions(text: str, tags: Sequence[str]) -> list[str]:
    """The tags that hold the text: itself first, then those that begin with it."""
    return sorted((t for t in tags if text in t), key=lambda t: (t != text, not t.startswith(text)))
