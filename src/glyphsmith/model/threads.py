"""Threads for the model's arithmetic.

PyTorch's own parallelism sums in an order that depends on the number of cores, and it collapses
when anything else is running. So work is cut into fixed pieces, and each piece runs on one thread.
The same input then gives the same bits on one core or on many.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import torch

_MOST_THREADS = 8
Piece = TypeVar("Piece")
Result = TypeVar("Result")


class Threads(ThreadPoolExecutor):
    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._count = min(cores or 1, _MOST_THREADS)
        super().__init__(self._count, "glyphsmith", _prepare)

    def stream(self, work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
        """Like `map`, but only a little ahead of the reader, who may stop at any time."""
        pending: deque[Future[Result]] = deque()
        for piece in pieces:
            pending.append(self.submit(work, piece))
            if len(pending) > 2 * self._count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _prepare() -> None:
    # A thread reads the process-wide default once, at first use; that must come before our choice.
    torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
