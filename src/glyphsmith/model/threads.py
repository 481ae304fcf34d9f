"""Threads for the model's arithmetic.

PyTorch's own parallelism sums in an order that depends on the number of cores, and it collapses
when anything else is running. So work is cut into fixed pieces, and each piece runs on one thread.
The same input then gives the same bits on one core or on many.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import torch
from threadpoolctl import ThreadpoolController

from glyphsmith import cores
from glyphsmith.cores import Piece, Result


class Threads(ThreadPoolExecutor):
    """Close it when a stage ends: while its threads live, the process cannot fork."""

    def __init__(self) -> None:
        super().__init__(cores.core_count(), "glyphsmith", keep_to_one_core)
        # After each product, NumPy's idle threads spin on the cores that these threads need.
        self._limit = _libraries().limit(limits=1, user_api="blas")

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait, cancel_futures=cancel_futures)
        self._limit.restore_original_limits()

    def stream(self, work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
        return cores.stream(self, work, pieces)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def keep_to_one_core() -> None:
    # A thread reads the process-wide default once, at first use; that must come before our choice.
    torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
