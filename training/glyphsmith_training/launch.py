"""Where the loop runs: in this process, on an embedded Ray, or on a cluster."""

import os

import torch

from glyphsmith.cluster import ray_cluster
from glyphsmith.errors import InputError
from glyphsmith_training.loop import Job, describe, train

# Ray Train logs the first every few seconds where there is no dashboard, and the second always.
_FALSE_ALARMS = "State API may be temporarily unavailable|class name: 'PreemptionWatcher'"


def here(job: Job, gpu: bool) -> None:
    _require_gpus(int(gpu))
    train(job, lambda metrics: print(describe(metrics), flush=True), 0, "cuda" if gpu else "cpu")


def on_ray(job: Job, gpu: bool, address: str | None) -> None:
    workers = job.settings.workers
    if address is None:
        _require_gpus(workers * gpu)
    os.environ.setdefault("RAY_DEDUP_LOGS_SKIP_REGEX", _FALSE_ALARMS)
    with ray_cluster(address, show_logs=True, num_cpus=workers):
        from glyphsmith_training.ray_train import fit

        fit(job, gpu)


def _require_gpus(count: int) -> None:
    if count and (found := torch.cuda.device_count()) < count:
        raise InputError(f"--gpu needs {count} CUDA device(s), and this machine has {found}")
