"""Runs a batch on the Ray cluster that this process is connected to.

Each font is a task, so one that crashes its worker takes no other along. Only a few tasks are in
flight at a time, and fonts travel between the stores and the workers, never through the driver.
"""

from collections.abc import Callable
from itertools import islice
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from glyphsmith.model.engine import LocalEngine
from glyphsmith_services.batch import worker
from glyphsmith_services.batch.library import check_batch, library_files
from glyphsmith_services.batch.outcome import Counts, Outcome
from glyphsmith_services.batch.summary import Summary
from glyphsmith_services.batch.worker import Batch

# Called about every second with what has just ended. An exception that it raises cancels the batch.
Watcher = Callable[[Counts, list[Outcome]], None]

# Without max_calls, a worker on a GPU would exit after each font and load the model again.
_complete_file: Any = ray.remote(max_retries=1, max_calls=0)(worker.complete_file)


def run_batch(batch: Batch, watch: Watcher) -> Counts:
    check_batch(batch)
    version = LocalEngine(batch.model).model_version
    summary = Summary(batch.destination, sum(1 for _ in library_files(batch)), version)
    files = library_files(batch)
    task = _complete_file.options(num_gpus=int(batch.device != "cpu"))
    running: dict[Any, str] = {}
    try:
        while True:
            # Twice the cluster's size keeps it busy, and shows an autoscaler that there is more.
            room = 2 * int(ray.cluster_resources().get("CPU", 1)) + 1 - len(running)
            for entry in islice(files, max(room, 0)):
                running[task.remote(batch, version, entry)] = entry.key
            if not running:
                break
            ended, _ = ray.wait(list(running), timeout=1)
            outcomes = [_outcome(batch, running.pop(ref), ref) for ref in ended]
            for outcome in outcomes:
                summary.add(outcome)
            watch(summary.counts, outcomes)
    finally:
        for ref in running:
            ray.cancel(ref, force=True)
    summary.finish()
    return summary.counts


def _outcome(batch: Batch, key: str, ref: Any) -> Outcome:
    try:
        outcome: Outcome = ray.get(ref)
    except RayError as error:
        if isinstance(error, RayTaskError):
            raise error.cause from None
        reason = "its worker crashed, or ran out of memory or time, twice"
        return worker.failure(batch.destination, key, reason)
    return outcome
