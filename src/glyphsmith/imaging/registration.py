"""Moving a source glyph's strokes to where another glyph has them.

A flow is a smooth field of offsets, in canvas pixels, on a coarse grid: the warped image at p shows
the source at p + flow(p). It carries a font's layout and leaves its stroke style behind.
"""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from glyphsmith.imaging.canvas import SIZE

FLOW_SIZE = 32
_WORKING_SIZE = 48
_MOST_SQUEEZE = 3.5
# (image blur, window, steps), coarse to fine, in working pixels.
_LEVELS = ((3.0, 6.0, 4), (2.0, 4.0, 3), (1.0, 3.0, 3), (0.6, 2.0, 3))


def blur(images: Tensor, sigma: float) -> Tensor:
    matrix = _gaussian(images.shape[-1], sigma, images.device)
    return matrix @ images @ matrix.T


def warp(images: Tensor, flow: Tensor) -> Tensor:
    size = images.shape[-1]
    if flow.shape[-1] != size:
        flow = functional.interpolate(flow.contiguous(), size, mode="bilinear")
    grid = _identity(size, flow.device) + flow * (2 / SIZE)
    return functional.grid_sample(images, grid.permute(0, 2, 3, 1), align_corners=False)


@torch.no_grad()
def register(sources: Tensor, targets: Tensor) -> Tensor:
    """Coarse-to-fine Lucas-Kanade flow for stacks of shape (N, 1, SIZE, SIZE)."""
    source, target = _resample(sources, _WORKING_SIZE), _resample(targets, _WORKING_SIZE)
    # With equal ink, the flow moves strokes instead of fattening them.
    source = source * _ink(target) / _ink(source)
    flow = source.new_zeros(len(source), 2, _WORKING_SIZE, _WORKING_SIZE)
    for image_blur, window, steps in _LEVELS:
        moving, fixed = blur(source, image_blur), blur(target, image_blur)
        for _ in range(steps):
            flow = blur(flow + _step(warp(moving, flow), fixed, window), window / 3)
    return _resample(flow, FLOW_SIZE)


def overlap(a: Tensor, b: Tensor) -> Tensor:
    """Intersection over union of each pair of grey images."""
    return torch.minimum(a, b).sum((1, 2, 3)) / torch.maximum(a, b).sum((1, 2, 3)).clamp_min(1)


def crushes(flow: Tensor, warped: Tensor) -> Tensor:
    """For each glyph, whether its flow folds a stroke over or squeezes it to a sliver."""
    (x_by_y, y_by_y), (x_by_x, y_by_x) = (
        slope.unbind(1) for slope in torch.gradient(flow * (FLOW_SIZE / SIZE), dim=(2, 3))
    )
    area = (1 + x_by_x) * (1 + y_by_y) - x_by_y * y_by_x
    inked = functional.max_pool2d(warped, SIZE // FLOW_SIZE)[:, 0] > 0.1
    return (((area < 0) | (area > _MOST_SQUEEZE)) & inked).sum((1, 2)) > 2


def _step(moved: Tensor, fixed: Tensor, window: float) -> Tensor:
    mean, error = (moved + fixed) / 2, fixed - moved
    slope = _difference(_WORKING_SIZE, mean.device)
    dx, dy = mean @ slope.T, slope @ mean
    products = torch.cat([dx * dx, dx * dy, dy * dy, dx * error, dy * error], 1)
    xx, xy, yy, xe, ye = blur(products, window).unbind(1)
    damping = 0.1 * (xx + yy).mean((1, 2), keepdim=True) + 1e-7
    xx, yy = xx + damping, yy + damping
    step = torch.stack([yy * xe - xy * ye, xx * ye - xy * xe], 1) / (xx * yy - xy * xy)[:, None]
    return step.clamp(-1.5, 1.5) * (SIZE / _WORKING_SIZE)


def _ink(images: Tensor) -> Tensor:
    return images.sum((1, 2, 3), keepdim=True).clamp_min(1e-3)


def _resample(images: Tensor, size: int) -> Tensor:
    return functional.interpolate(images, size, mode="bilinear", antialias=True)


@cache
def _gaussian(size: int, sigma: float, device: torch.device) -> Tensor:
    distance = (torch.arange(size)[:, None] - torch.arange(size)) / sigma
    # The tails are cut because denormal numbers make a matrix product many times slower.
    weights = torch.exp(-(distance**2) / 2) * (distance.abs() < 4)
    return (weights / weights.sum(1, keepdim=True)).to(device)


@cache
def _difference(size: int, device: torch.device) -> Tensor:
    half = torch.full((size - 1,), 0.5, device=device)
    return torch.diag(half, 1) - torch.diag(half, -1)


@cache
def _identity(size: int, device: torch.device) -> Tensor:
    centres = (torch.arange(size, device=device) + 0.5) * (2 / size) - 1
    return torch.stack(torch.meshgrid(centres, centres, indexing="xy"))[None]
