"""Fitting one letter onto another by moving whole rows and whole columns.

Such a warp changes widths, heights and the thickness of stems, bars and serifs, but keeps level
edges level and upright ones upright. Points that it moves still make a well-drawn outline.
"""

import torch
from torch import Tensor

from glyphsmith.imaging.registration import blur, overlap

SIDE = 48
_KNOTS = 25
# The blur of each Gauss-Newton step, coarse to fine, in pixels.
_BLURS = (4.0, 4.0, 2.5, 2.5, 1.5, 1.5, 1.5, 0.8, 0.8, 0.8)
# What stretching and bending cost, against the squared error in ink.
_STRETCHING, _BENDING = 0.05, 0.1
_LEAST_GAP = 0.25


def fit_warps(sources: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """Where each source's columns and rows lie in its target, as (N, 2, SIDE), and the overlaps."""
    pixels, knots = torch.arange(float(SIDE)), torch.linspace(0, SIDE - 1, _KNOTS)
    basis = _tents(pixels / knots[1], _KNOTS)
    first, second = (torch.eye(_KNOTS).diff(n, 0) for n in (1, 2))
    stiffness = _STRETCHING * first.T @ first + _BENDING * second.T @ second
    shifts = torch.zeros(len(sources), 2, _KNOTS)
    for sigma in _BLURS:
        moved, fixed = (
            blur(_pulled(targets, pixels + shifts @ basis.T), sigma),
            blur(sources, sigma),
        )
        rise, run = torch.gradient((moved + fixed) / 2, dim=(1, 2))
        error = fixed - moved
        energy = torch.stack([run.square().sum(1), rise.square().sum(2)], 1)
        pull = torch.stack([(run * error).sum(1), (rise * error).sum(2)], 1)
        normal = (basis.T * energy[:, :, None]) @ basis + stiffness + 0.01 * torch.eye(_KNOTS)
        step = torch.linalg.solve(normal, pull @ basis - shifts @ stiffness)
        places = knots + shifts + step.clamp(-sigma, sigma)
        # Rows never cross.
        floor = _LEAST_GAP * knots
        shifts = (places - floor).cummax(2).values + floor - knots
    places = pixels + shifts @ basis.T
    return places, overlap(_pulled(targets, places)[:, None], sources[:, None])


def _pulled(images: Tensor, places: Tensor) -> Tensor:
    columns, rows = _tents(places, SIDE).unbind(1)
    return rows @ images @ columns.mT


def _tents(places: Tensor, count: int) -> Tensor:
    """The weights of linear interpolation between `count` whole numbers."""
    return (1 - (places[..., None] - torch.arange(float(count))).abs_()).clamp_min_(0)
