"""Where rendering runs: on this machine's cores, or on Ray.

Either way results come back in order, and work runs only a little ahead of the reader. So the
outcome is the same however many workers there are, and results never pile up in memory.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from glyphsmith.cluster import ray_cluster
from glyphsmith.cores import spread

Piece = TypeVar("Piece")
Result = TypeVar("Result")


class Workers(Protocol):
    def __call__(
        self, work: Callable[[Sequence[Piece]], Iterable[Result]], items: Sequence[Piece], size: int
    ) -> Iterator[Result]:
        """What `work` gives for each `size` items."""


@contextmanager
def workers(ray: bool, address: str | None) -> Iterator[Workers]:
    """An address implies Ray. Without one, Ray is embedded."""
    if not ray and address is None:
        yield spread
        return
    with ray_cluster(address):
        yield _on_ray


def _on_ray(
    work: Callable[[Sequence[Piece]], Iterable[Result]], items: Sequence[Piece], size: int
) -> Iterator[Result]:
    import ray

    def task(piece: Sequence[Piece]) -> list[Result]:
        return list(work(piece))

    remote, pending = ray.remote(task), deque[Any]()
    for start in range(0, len(items), size):
        pending.append(remote.remote(items[start : start + size]))
        # Asked each time, as a cluster may grow.
        if len(pending) > 2 * ray.cluster_resources().get("CPU", 1):
            yield from ray.get(pending.popleft())
    while pending:
        yield from ray.get(pending.popleft())
