"""Muon for convolution kernels and Adam for the rest.

Muon (Jordan et al., 2024) orthogonalises each kernel's momentum, so every direction learns at one
pace. PyTorch's own takes only matrices and works in bfloat16, which most processors emulate slowly.
"""

from collections.abc import Callable, Iterable, Sequence

import torch
from torch import Tensor

_MOMENTUM, _VARIANCE_DECAY = 0.9, 0.99
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
# Odd, so that kernels and their biases, which alternate, are spread evenly.
_GROUPS = 5
Mapper = Callable[[Callable[[int], None], Iterable[int]], Iterable[None]]


class Optimiser:
    def __init__(self, parameters: Sequence[Tensor], weight_decay: float = 0) -> None:
        self.parameters = list(parameters)
        self._weight_decay = weight_decay
        self._steps = torch.zeros(())
        self._means = [torch.zeros_like(p) for p in self.parameters]
        self._variances = {
            i: torch.zeros_like(p) for i, p in enumerate(self.parameters) if not _is_kernel(p)
        }

    def state(self) -> dict[str, Tensor]:
        """The live tensors: copy into them to resume."""
        means = {f"mean.{i}": mean for i, mean in enumerate(self._means)}
        variances = {f"variance.{i}": variance for i, variance in self._variances.items()}
        return {"steps": self._steps} | means | variances

    def step(self, gradients: Sequence[Tensor], rate: float, each: Mapper = map) -> None:
        """`each` may spread the work over threads."""
        steps = int(self._steps.add_(1))

        @torch.no_grad()
        def update(group: int) -> None:
            for i in range(group, len(self.parameters), _GROUPS):
                self._update(i, gradients[i], rate, steps)

        list(each(update, range(_GROUPS)))

    def _update(self, i: int, gradient: Tensor, rate: float, steps: int) -> None:
        parameter, mean = self.parameters[i], self._means[i].lerp_(gradient, 1 - _MOMENTUM)
        if i in self._variances:
            variance = self._variances[i].lerp_(gradient.square(), 1 - _VARIANCE_DECAY)
            spread = (variance / (1 - _VARIANCE_DECAY**steps)).sqrt_().add_(1e-8)
            parameter.addcdiv_(mean, spread, value=-rate / (1 - _MOMENTUM**steps))
        else:
            update = _orthogonalised(gradient.lerp(mean, _MOMENTUM))
            parameter.mul_(1 - rate * self._weight_decay).add_(update, alpha=-rate)


def _is_kernel(parameter: Tensor) -> bool:
    return parameter.ndim > 1 and min(len(parameter), parameter[0].numel()) > 16


def _orthogonalised(kernel: Tensor) -> Tensor:
    """Scaled to the size of an Adam update, so that both share one learning rate."""
    matrix = kernel.flatten(1)
    tall = len(matrix) > matrix.shape[1]
    x = (matrix.T if tall else matrix) / (matrix.norm() + 1e-12)
    a, b, c = _NEWTON_SCHULZ
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    update: Tensor = (x.T if tall else x).reshape(kernel.shape) * (0.2 * x.shape[1] ** 0.5)
    return update
