"""Spreading Python-bound work over the cores.

Threads that run Python take turns, and lose more to the handover than they gain. A forked process
starts in milliseconds with the font, the style and the model already in its memory. Forking is
safe only while no other thread could hold a lock, so a server or any other threaded program gets
the same results from one core.
"""

import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from itertools import chain
from typing import Any, TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")

_MOST_CORES = 8
_PR_SET_PDEATHSIG = 1
# In a worker: what it was forked to do.
_task: Callable[[int], Any]


def core_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_CORES)


def collect_garbage_rarely() -> None:
    """For a process of our own. Modules and outlines are millions of objects, and no garbage."""
    gc.set_threshold(200_000)


def release_freed_memory() -> None:
    """glibc keeps what each thread has freed, for that thread alone."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def is_worth_forking(items: int, size: int) -> bool:
    """A few pieces are not."""
    alone = threading.active_count() == 1 and multiprocessing.parent_process() is None
    return items > 3 * size and alone and sys.platform == "linux" and core_count() > 1


def spread(
    work: Callable[[Sequence[Piece]], Iterable[Result]], items: Sequence[Piece], size: int
) -> Iterator[Result]:
    """What `work` gives for each `size` items, in order. Only the results are pickled.

    `size` should make a piece last about a tenth of a second.
    """
    starts = range(0, len(items), size)

    def task(start: int) -> list[Result]:
        return list(work(items[start : start + size]))

    if not is_worth_forking(len(items), size):
        yield from chain.from_iterable(map(task, starts))
        return
    # Or each worker would copy those pages in order to reuse them.
    release_freed_memory()
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(core_count(), context, _adopt, (task,)) as pool:
        yield from chain.from_iterable(stream(pool, _perform, starts))


def stream(
    pool: Executor, work: Callable[[Piece], Result], pieces: Iterable[Piece]
) -> Iterator[Result]:
    """Like `pool.map`, but only a little ahead of the reader, who may stop at any time."""
    pending: deque[Future[Result]] = deque()
    for piece in pieces:
        pending.append(pool.submit(work, piece))
        if len(pending) > 2 * core_count():
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _adopt(task: Callable[[int], Any]) -> None:
    from threadpoolctl import threadpool_limits

    global _task
    _task = task
    threadpool_limits(1)
    # A collection writes to every object, and so would copy the parent's pages.
    gc.freeze()
    # The parent answers Ctrl-C. If it is killed, its workers must not wait for it for ever.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _perform(start: int) -> Any:
    return _task(start)
