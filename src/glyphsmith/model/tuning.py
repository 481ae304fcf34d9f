"""Tuning: a short training run on the font's own glyphs, which is the largest gain in likeness."""

import copy
import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor

from glyphsmith.model.network import MXFont, StyleCode
from glyphsmith.model.optimiser import Optimiser
from glyphsmith.model.reconstruction import INK_WEIGHT, Lesson, flow_loss, ink_loss
from glyphsmith.model.threads import Threads

# A step is this many pieces, each on a thread of its own.
_PIECES, _GLYPHS_PER_PIECE = 2, 8
_MOST_AUTO_STEPS = 400
_RATE = 0.002


def auto_steps(references: int, wanted: int | None) -> int:
    """More glyphs hold more to learn, and a short request deserves a short wait.

    `wanted` is None when any number may be asked for.
    """
    worth = min(_MOST_AUTO_STEPS, 12 * math.sqrt(references))
    return round(worth * min(1, math.sqrt((wanted or 100) / 100) + 0.15))


def tune(
    network: MXFont,
    lessons: Sequence[tuple[Lesson, StyleCode]],
    steps: int,
    threads: Threads,
    on_step: Callable[[int], None],
) -> MXFont:
    """A tuned copy. `lessons` has one entry for each script."""
    tuned = copy.deepcopy(network)
    # The style factors have done their work: the codes are fixed from here on.
    tuned.experts.style.requires_grad_(False)
    optimiser = Optimiser([p for p in tuned.parameters() if p.requires_grad])
    random = np.random.default_rng(0)
    rows = _rows([len(lesson.trust) for lesson, _ in lessons], steps * _PIECES, random)

    def gradients(piece: tuple[int, Tensor], reliance: float) -> tuple[Tensor, ...]:
        lesson, code = lessons[piece[0]]
        loss = _loss(tuned, lesson.rows(piece[1], tuned.device), code, reliance)
        return torch.autograd.grad(loss, optimiser.parameters)

    for step in range(steps):
        pieces = rows[step * _PIECES : (step + 1) * _PIECES]
        found = list(threads.map(partial(gradients, reliance=step / steps), pieces))
        rate = _RATE * min((step + 1) / 5, 1, 1.5 * (1 - step / steps))
        optimiser.step(threads.submit(_summed, found).result(), rate, threads.map)
        on_step(step + 1)
    return tuned


def _loss(network: MXFont, lesson: Lesson, code: StyleCode, reliance: float) -> Tensor:
    drawn = network(lesson.sources, network.experts(lesson.sources).content, code, lesson.flow)
    return flow_loss(drawn.flow, lesson) + INK_WEIGHT * ink_loss(drawn.logits, lesson)


def _summed(gradients: Sequence[Sequence[Tensor]]) -> list[Tensor]:
    return [sum(parts[1:], parts[0]) for parts in zip(*gradients, strict=True)]


def _rows(
    sizes: Sequence[int], pieces: int, random: np.random.Generator
) -> list[tuple[int, Tensor]]:
    """Each piece's script and glyphs. A script goes through all of its glyphs before it repeats."""
    shares = np.sqrt(sizes) / np.sqrt(sizes).sum()
    rows = []
    for script, (size, share) in enumerate(zip(sizes, shares, strict=True)):
        count = math.ceil(pieces * share)
        rounds = math.ceil(count * _GLYPHS_PER_PIECE / size)
        order = torch.from_numpy(np.concatenate([random.permutation(size) for _ in range(rounds)]))
        chosen = order.split(_GLYPHS_PER_PIECE)[:count]
        rows += [((turn + 0.5) / count, script, glyphs) for turn, glyphs in enumerate(chosen)]
    return [(script, glyphs) for _, script, glyphs in sorted(rows, key=lambda row: row[:2])]
