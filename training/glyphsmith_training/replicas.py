"""What makes several workers one: they average their gradients, and so keep equal weights."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, distributed


def mean_gradients(loss: Tensor, parameters: Sequence[Tensor]) -> list[Tensor]:
    """Averaged over the workers, if there are several."""
    found = torch.autograd.grad(loss, parameters, retain_graph=True, materialize_grads=True)
    if not distributed.is_initialized():
        return list(found)
    flat = torch.cat([gradient.flatten() for gradient in found]) / distributed.get_world_size()
    distributed.all_reduce(flat)
    parts = flat.split([gradient.numel() for gradient in found])
    return [part.view(like.shape) for part, like in zip(parts, found, strict=True)]


@torch.no_grad()
def follow_first(tensors: Iterable[Tensor], device: str) -> float:
    """Gives every worker the first one's values, and returns the most that any had differed by.

    That is zero on like machines. Unlike processors round differently, and would drift apart.
    """
    if not distributed.is_initialized():
        return 0.0
    drift = torch.zeros((), device=device)
    for tensor in tensors:
        first = tensor.to(device, copy=True).contiguous()
        distributed.broadcast(first, 0)
        drift = torch.maximum(drift, (first - tensor.to(device)).abs().max())
        tensor.copy_(first)
    distributed.all_reduce(drift, distributed.ReduceOp.MAX)
    return float(drift)
