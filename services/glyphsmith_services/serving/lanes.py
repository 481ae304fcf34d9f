"""Keeping slow work from stalling quick work.

Each kind of work has a lane: its own threads and its own bounded queue. However many callers are
tuning, they fill only the tuning lane, and the next one is refused at once.
"""

import asyncio
import contextvars
import threading
import uuid
from collections.abc import AsyncGenerator, Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from ray.serve import metrics

from glyphsmith.engine import Progress
from glyphsmith.storage import Store
from glyphsmith.v1 import common_pb2
from glyphsmith_services.serving.statuses import BUSY, BusyError

TICK_SECONDS = 1.0


class Admission:
    """Counts the calls of one kind that a replica has taken on."""

    def __init__(self, name: str, places: int) -> None:
        self._places = places
        self._taken = 0
        self._gauge = metrics.Gauge("glyphsmith_lane_depth", "Calls running or waiting", ("lane",))
        self._gauge.set_default_tags({"lane": name})
        self._gauge.set(0)

    @contextmanager
    def place(self) -> Iterator[None]:
        if self._taken >= self._places:
            raise BusyError(BUSY)
        self._count(+1)
        try:
            yield
        finally:
            self._count(-1)

    def _count(self, change: int) -> None:
        self._taken += change
        self._gauge.set(self._taken)


class Lane:
    def __init__(self, name: str, threads: int, places: int, store: Store, leases: Any) -> None:
        self._admission = Admission(name, places)
        self._threads = ThreadPoolExecutor(threads, name)
        self._store = store
        self._leases = leases

    async def produce(
        self, key: str, work: Callable[[Progress], None]
    ) -> AsyncGenerator[common_pb2.Progress, None]:
        """Has `work` write the object `key`, unless it is there or some replica is writing it."""
        if await asyncio.to_thread(self._store.exists, key):
            return
        holder = uuid.uuid4().hex
        latest = common_pb2.Progress(stage="waiting")
        abandoned = threading.Event()

        def progress(stage: str, done: int, total: int) -> None:
            nonlocal latest
            # A thread cannot be cancelled from outside.
            if abandoned.is_set():
                raise CancelledError
            latest = common_pb2.Progress(stage=stage, done=done, total=total)

        def work_unless_done() -> None:
            if not self._store.exists(key):
                work(progress)

        with self._admission.place():
            working = None
            try:
                while not await self._leases.acquire.remote(key, holder):
                    yield latest
                    await asyncio.sleep(TICK_SECONDS)
                working = asyncio.get_running_loop().run_in_executor(
                    self._threads, contextvars.copy_context().run, work_unless_done
                )
                while not (await asyncio.wait([working], timeout=TICK_SECONDS))[0]:
                    self._leases.renew.remote(key, holder)
                    yield latest
                working.result()
            finally:
                abandoned.set()
                if working:
                    working.cancel()
                # Outside the request's context, or Serve would cancel it along with the request.
                contextvars.Context().run(self._leases.release.remote, key, holder)
