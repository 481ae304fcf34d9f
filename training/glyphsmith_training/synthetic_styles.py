"""Real families are few, so training makes more: one random change to all of a font's glyphs."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from glyphsmith.imaging.canvas import SIZE
from glyphsmith.imaging.registration import FLOW_SIZE, blur, warp


def restyle(glyphs: Tensor, random: np.random.Generator) -> Tensor:
    if random.random() < 0.6:
        glyphs = warp(glyphs, _layout(random).expand(len(glyphs), -1, -1, -1))
        # Resampling softens edges, and the model should learn crisp ones.
        glyphs = ((glyphs - 0.5) * 1.3 + 0.5).clamp(0, 1)
    if random.random() < 0.2:
        glyphs = _widen_pen(glyphs, random)
    if random.random() < 0.15:
        glyphs = _narrow_pen(glyphs, random)
    if random.random() < 0.25:
        glyphs = _round(glyphs, random)
    return glyphs


def _layout(random: np.random.Generator) -> Tensor:
    """A change of width, height and slant, and a gentle bend that moves the waist or columns."""
    places = np.linspace(-SIZE / 2, SIZE / 2, 4)
    # Most fonts keep their strokes level, upright and straight, and so do most of these changes.
    tilt = 0.04 * (random.random() < 0.35)
    linear = random.normal(0, [[0.03, tilt], [tilt, 0.03]])
    linear = np.tensordot(linear, np.meshgrid(places, places), 1)
    bend = random.normal(0, max(0, random.uniform(-3, 1.5)), (2, 4, 4))
    bend[0] += random.normal(0, 1.2, (1, 4))
    bend[1] += random.normal(0, 1.8, (4, 1))
    coarse = torch.from_numpy(linear + bend).float()[None]
    return functional.interpolate(coarse, FLOW_SIZE, mode="bicubic", align_corners=True)


def _widen_pen(glyphs: Tensor, random: np.random.Generator) -> Tensor:
    """A broad nib held level, upright or askew, which changes both weight and contrast."""
    down, across = ((0, 1), (1, 0), (1, 1), (1, -1))[random.integers(4)]
    for sign in (1, -1)[: random.integers(1, 3)]:
        glyphs = torch.maximum(glyphs, glyphs.roll((sign * down, sign * across), (2, 3)))
    return glyphs


def _narrow_pen(glyphs: Tensor, random: np.random.Generator) -> Tensor:
    """Takes ink from one side of every stroke, unless the strokes have none to spare."""
    step = ((0, 1), (1, 0), (1, 1), (1, -1))[random.integers(4)]
    shifted = [glyphs.roll((k * step[0], k * step[1]), (2, 3)) for k in (1, -1, 2)]
    core = torch.stack([glyphs, *shifted]).amin(0)
    if (core.sum((1, 2, 3)) < 0.55 * glyphs.sum((1, 2, 3))).any():
        return glyphs
    return torch.stack([glyphs, *shifted[:2]]).amin(0)


def _round(glyphs: Tensor, random: np.random.Generator) -> Tensor:
    radius = float(random.choice([1.0, 1.5, 2.0, 2.5]))
    rounded = ((blur(glyphs, radius) - random.uniform(0.38, 0.55)) * 2.5 * radius + 0.5).clamp(0, 1)
    # Too large a radius erases hairlines or fills counters, and that is no style to learn.
    changed = (rounded - glyphs).abs() > 0.9
    return glyphs if changed.sum() > 0.02 * glyphs.sum() else rounded
