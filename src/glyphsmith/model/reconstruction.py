"""The losses that make a drawing match its target, shared by training and by tuning."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from glyphsmith.imaging.canvas import SIZE
from glyphsmith.imaging.registration import FLOW_SIZE, blur, overlap, register, warp

# Ink loss is a mean over mostly blank paper; this brings it level with the flow loss in pixels.
INK_WEIGHT = 25.0


class Lesson(NamedTuple):
    """Pairs of a source and the font's glyph, with what registration found between them."""

    sources: Tensor
    targets: Tensor
    flow: Tensor
    # Near zero where registration failed, as for a cursive form or a wrong glyph in the slot.
    trust: Tensor

    @classmethod
    def of(cls, sources: Tensor, targets: Tensor) -> "Lesson":
        # Left sharp, the flow would draw the serifs that the restyler has to learn.
        flow = blur(register(sources, targets), 1.0)
        trust = ((overlap(warp(sources, flow), targets) - 0.3) / 0.25).clamp(0.02, 1)
        return cls(sources, targets, flow, trust)

    @classmethod
    def joined(cls, lessons: Sequence["Lesson"]) -> "Lesson":
        return cls(*map(torch.cat, zip(*lessons, strict=True)))

    def rows(self, rows: Tensor | slice, device: torch.device | str = "cpu") -> "Lesson":
        return Lesson(*(part[rows].to(device) for part in self))


def flow_loss(flow: Tensor, lesson: Lesson) -> Tensor:
    error = functional.smooth_l1_loss(flow, lesson.flow, reduction="none", beta=0.2)
    return _over_body(error, lesson)


def shear_loss(flow: Tensor, lesson: Lesson) -> Tensor:
    """Straight strokes bend unless the flow is also right in how it changes along them."""
    across, down = (flow - lesson.flow).split(1, 1)
    shears = functional.pad(across.diff(dim=2), (0, 0, 0, 1)), functional.pad(down.diff(), (0, 1))
    return _over_body(torch.cat(shears, 1).abs(), lesson)


def ink_loss(logits: Tensor, lesson: Lesson) -> Tensor:
    error = functional.binary_cross_entropy_with_logits(logits, lesson.targets, reduction="none")
    return torch.mean(lesson.trust * error.mean((1, 2, 3)))


def _over_body(error: Tensor, lesson: Lesson) -> Tensor:
    """The mean over the glyph's body: on blank paper the flow means little.

    The weight ignores the target. Weighted by the target's ink, the best guess everywhere would be
    to point at the nearest source stroke, and that fattens every stroke.
    """
    near = (
        blur(functional.avg_pool2d(lesson.sources, SIZE // FLOW_SIZE), 2.0).clamp(max=0.1) + 0.005
    )
    return torch.mean(lesson.trust * (error * near).mean((1, 2, 3)) / near.mean((1, 2, 3)))
