"""MX-Font's losses on the experts (Park et al., 2021, equations 1 to 6) and its GAN losses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from torch import Tensor
from torch.nn import functional

from glyphsmith.model.network import Factors

ON_EXPERTS = ("font", "component", "style_entropy", "content_entropy", "expert_hsic", "factor_hsic")


class Guesses(NamedTuple):
    """The classifiers' logits, each of shape (glyph, expert, class)."""

    font_from_style: Tensor
    component_from_content: Tensor
    # These two should be no better than chance.
    component_from_style: Tensor
    font_from_content: Tensor


def on_experts(
    factors: Factors,
    experts: int,
    guesses: Guesses,
    fonts: Tensor,
    components: Sequence[Sequence[int]],
) -> dict[str, Tensor]:
    """The terms of the experts' loss in equation 7."""
    features, style, content = (
        pooled(maps, experts)
        for maps in (factors.features, factors.style.coarse, factors.content.coarse)
    )
    terms = (
        font_loss(guesses.font_from_style, fonts),
        component_loss(guesses.component_from_content, components),
        certainty(guesses.component_from_style),
        certainty(guesses.font_from_content),
        expert_dependence(features),
        factor_dependence(style, content),
    )
    return dict(zip(ON_EXPERTS, terms, strict=True))


def pooled(maps: Tensor, experts: int) -> Tensor:
    """Spatial means, of shape (glyph, expert, channel)."""
    return maps.float().mean((2, 3)).reshape(len(maps), experts, -1)


def allocate(probabilities: NDArray[np.floating]) -> NDArray[np.bool_]:
    """Equation 1, exactly: the best max(k, m) pairs that use all k experts and all m components.

    Each member of the larger side gets one partner. The smaller side is tiled so that its members
    can be chosen again, and a bonus on the first copy makes sure that each is chosen once.
    """
    rows, columns = probabilities.shape
    if rows < columns:
        return allocate(probabilities.T).T
    tiled = np.tile(probabilities.astype(np.float64), rows - columns + 1)
    tiled[:, :columns] += rows + 1
    row, column = linear_sum_assignment(tiled, maximize=True)
    chosen = np.zeros((rows, columns), bool)
    chosen[row, column % columns] = True
    return chosen


def component_loss(logits: Tensor, labels: Sequence[Sequence[int]]) -> Tensor:
    """Equation 2, for logits of shape (glyph, expert, component)."""
    log_p = logits.float().log_softmax(-1)
    probabilities = log_p.detach().exp().cpu().numpy()
    weights = np.zeros_like(probabilities)
    for glyph, own in enumerate(map(list, labels)):
        chosen = allocate(probabilities[glyph][:, own])
        weights[glyph][:, own] = chosen / chosen.sum()
    return -(torch.from_numpy(weights).to(log_p) * log_p).sum() / len(logits)


def font_loss(logits: Tensor, fonts: Tensor) -> Tensor:
    """The first term of equation 4, for logits of shape (glyph, expert, font)."""
    return functional.cross_entropy(logits.transpose(1, 2), fonts[:, None].expand(logits.shape[:2]))


def certainty(logits: Tensor) -> Tensor:
    """The entropy terms of equations 4 and 5, as log n - H, which is zero for a uniform guess."""
    log_p = logits.float().log_softmax(-1)
    return (log_p.exp() * log_p).sum(-1).mean() + float(np.log(logits.shape[-1]))


def hsic(x: Tensor, y: Tensor) -> Tensor:
    """Unbiased HSIC between every expert of x and of y, each of shape (glyph, expert, channel)."""
    n = len(x)
    if n < 4:
        raise ValueError("unbiased HSIC needs at least four samples")
    # It is a small difference of large sums, which half precision would lose.
    with torch.autocast(x.device.type, enabled=False):
        a, b = _kernel(x), _kernel(y)
        rows_a, rows_b = a.sum(2), b.sum(2)
        totals = torch.outer(rows_a.sum(1), rows_b.sum(1)) / ((n - 1) * (n - 2))
        joint = a.flatten(1) @ b.flatten(1).T
        return (joint + totals - 2 / (n - 2) * rows_a @ rows_b.T) / (n * (n - 3))


def expert_dependence(features: Tensor) -> Tensor:
    """Equation 3, as a mean over the experts."""
    pairs = hsic(features, features)
    return (pairs.sum() - pairs.trace()) / len(pairs)


def factor_dependence(style: Tensor, content: Tensor) -> Tensor:
    """Equation 6, as a mean over the experts."""
    return hsic(style, content).diagonal().mean()


def adversarial(
    real: Tensor, fake: Tensor, real_features: Sequence[Tensor], fake_features: Sequence[Tensor]
) -> dict[str, Tensor]:
    """The hinge losses of both players, and feature matching."""
    pairs = zip(real_features, fake_features, strict=True)
    return {
        "adversarial": -fake.mean(),
        "feature_matching": torch.stack(
            [functional.l1_loss(f, r.detach()) for r, f in pairs]
        ).mean(),
        "discriminator": functional.relu(1 - real).mean() + functional.relu(1 + fake).mean(),
    }


def _kernel(x: Tensor) -> Tensor:
    """Gaussian with a zero diagonal. A fixed bandwidth would vanish as features spread."""
    points = x.float().transpose(0, 1)
    distances = (points[:, :, None] - points[:, None]).square().sum(-1)
    apart = ~torch.eye(len(x), dtype=torch.bool, device=x.device)
    median = distances.detach()[:, apart].median(1).values.clamp_min(1e-12)
    return torch.exp(-distances / median[:, None, None]) * apart
