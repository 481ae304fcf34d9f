"""The one replica that decides who does what: it grants leases, and runs batch jobs.

A lease keeps two replicas from making the same object at once, as when a caller retries while its
first try is still running. It lapses unless renewed, so a dead holder blocks nobody for long. If
this replica restarts, its leases are forgotten, and at worst some work is done twice.
"""

import threading
import time

from glyphsmith_services.serving.runner import JobRunner
from glyphsmith_services.serving.settings import Settings

LEASE_SECONDS = 15


class Leases:
    def __init__(self) -> None:
        self._held: dict[str, tuple[str, float]] = {}

    async def acquire(self, key: str, holder: str) -> bool:
        now = time.monotonic()
        self._held = {name: lease for name, lease in self._held.items() if lease[1] > now}
        self._held.setdefault(key, (holder, now + LEASE_SECONDS))
        return self._holds(key, holder)

    async def renew(self, key: str, holder: str) -> None:
        if self._holds(key, holder):
            self._held[key] = (holder, time.monotonic() + LEASE_SECONDS)

    async def release(self, key: str, holder: str) -> None:
        if self._holds(key, holder):
            del self._held[key]

    def _holds(self, key: str, holder: str) -> bool:
        return key in self._held and self._held[key][0] == holder


class Coordinator(Leases):
    def __init__(self) -> None:
        super().__init__()
        threading.Thread(target=JobRunner(Settings.load()).run_forever, daemon=True).start()
