"""Tuning: a short training run of the pen on the font's own glyphs."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from glyphsmith.imaging.registration import FLOW_SIZE, warp
from glyphsmith.model.network import Layout
from glyphsmith.model.optimiser import Optimiser
from glyphsmith.model.pen import Pen
from glyphsmith.model.recall import Recollection, by_row
from glyphsmith.model.reconstruction import Lesson, ink_loss
from glyphsmith.model.threads import Threads

# A step is this many pieces, each on a thread of its own.
_PIECES, _GLYPHS_PER_PIECE = 2, 8
_MOST_AUTO_STEPS, _MOST_GENTLE_STEPS = 400, 30
# With few references the full rate learns their accidents, which shows as bumps on new glyphs.
_RATE, _GENTLE_RATE, _PLENTY = 0.002, 0.0005, 150
# How often recalled ink is withheld, half or whole,
# so that the pen can still draw from the source alone.
_FORGETTING = 0.1
# How far the pen is asked to straighten a stroke, in pixels. Asked for more, it would fade strokes.
_STRAIGHTENING = 0.6


class Exercise(NamedTuple):
    """One script's references, and what the model would make of each if it were missing."""

    lesson: Lesson
    layout: Layout
    recalled: Recollection
    # References before this row are kept out, to measure likeness on.
    first: int


class _Piece(NamedTuple):
    script: int
    rows: Tensor
    remembered: Tensor
    shift: tuple[int, ...]


def auto_steps(references: int, wanted: int | None) -> int:
    """More glyphs hold more to learn, and a short request deserves a short wait.

    `wanted` is None when any number may be asked for.
    """
    most = _MOST_AUTO_STEPS if references >= _PLENTY else _MOST_GENTLE_STEPS
    worth = min(most, 10 * math.sqrt(references))
    return round(worth * min(1, math.sqrt((wanted or 100) / 100) + 0.15))


def tune(
    pen: Pen,
    exercises: Sequence[Exercise],
    steps: int,
    threads: Threads,
    on_step: Callable[[int], None],
) -> None:
    optimiser = Optimiser(list(pen.parameters()))
    pieces = _pieces(exercises, steps * _PIECES)
    plenty = sum(len(exercise.lesson.trust) for exercise in exercises) >= _PLENTY
    peak, straightening = (_RATE, _STRAIGHTENING) if plenty else (_GENTLE_RATE, 0)

    def gradients(piece: _Piece) -> tuple[Tensor, ...]:
        loss = _loss(pen, exercises[piece.script], piece, straightening)
        return torch.autograd.grad(loss, optimiser.parameters)

    for step in range(steps):
        found = list(threads.map(gradients, pieces[step * _PIECES : (step + 1) * _PIECES]))
        rate = peak * min((step + 1) / 5, 1, 1.5 * (1 - step / steps))
        optimiser.step(threads.submit(_summed, found).result(), rate, threads.map)
        on_step(step + 1)


def _loss(pen: Pen, exercise: Exercise, piece: _Piece, straightening: float) -> Tensor:
    lesson, recalled = exercise.lesson.rows(piece.rows), exercise.recalled.rows(piece.rows)
    recalled = recalled._replace(trust=recalled.trust * piece.remembered)
    # Recalled ink shows where the strokes belong. Without it, they are put there beforehand.
    placed = lesson.flow + (recalled.flow - lesson.flow).clamp(-straightening, straightening)
    shown = by_row((recalled.trust > 0).float(), FLOW_SIZE)
    warped = warp(lesson.sources, torch.lerp(placed, recalled.flow, shown))
    warped, hint, targets = (
        image.roll(piece.shift, (2, 3)) for image in (warped, recalled.hint(warped), lesson.targets)
    )
    logits = pen(warped, hint, exercise.layout.context[piece.rows], exercise.layout.style)
    return ink_loss(logits, lesson._replace(targets=targets))


def _summed(gradients: Sequence[Sequence[Tensor]]) -> list[Tensor]:
    return [sum(parts[1:], parts[0]) for parts in zip(*gradients, strict=True)]


def _pieces(exercises: Sequence[Exercise], total: int) -> list[_Piece]:
    """Scripts take turns, and each goes through all of its glyphs before it repeats one."""
    random = np.random.default_rng(0)
    sizes = [len(exercise.lesson.trust) - exercise.first for exercise in exercises]
    shares, timed = np.sqrt(sizes) / np.sqrt(sizes).sum(), []
    for script, (size, share) in enumerate(zip(sizes, shares, strict=True)):
        count = math.ceil(total * share)
        rounds = math.ceil(count * _GLYPHS_PER_PIECE / size)
        order = np.concatenate([random.permutation(size) for _ in range(rounds)])
        for turn in range(count):
            rows = order[turn * _GLYPHS_PER_PIECE :][:_GLYPHS_PER_PIECE] + exercises[script].first
            remembered = random.random((len(rows), 2)) > _FORGETTING
            remembered &= random.random((len(rows), 1)) > _FORGETTING
            # Shifting keeps a few references from being learned by their place on the pixel grid.
            shift = tuple(random.integers(-2, 3, 2).tolist())
            piece = _Piece(script, torch.from_numpy(rows), torch.from_numpy(remembered), shift)
            timed.append(((turn + 0.5) / count, piece))
    return [piece for _, piece in sorted(timed, key=lambda entry: entry[0])]
