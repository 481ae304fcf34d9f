"""Where the loop runs: in this process, on an embedded Ray, or on a cluster."""

import os
from contextlib import nullcontext

import torch

from glyphsmith.cluster import QUIET_ENVIRONMENT, embedded_ray_settings
from glyphsmith.errors import InputError
from glyphsmith_training.loop import Job, describe, train


def here(job: Job, gpu: bool) -> None:
    _require_gpus(int(gpu))
    train(job, lambda metrics: print(describe(metrics), flush=True), 0, "cuda" if gpu else "cpu")


def on_ray(job: Job, gpu: bool, address: str | None) -> None:
    if address:
        os.environ.update(QUIET_ENVIRONMENT)
    else:
        _require_gpus(job.settings.workers * gpu)
    with nullcontext({"address": address}) if address else embedded_ray_settings() as settings:
        # Ray reads its environment as it is imported.
        from glyphsmith_training.ray_train import fit

        fit(job, gpu, settings, embedded=address is None)


def _require_gpus(count: int) -> None:
    if count and (found := torch.cuda.device_count()) < count:
        raise InputError(f"--gpu needs {count} CUDA device(s), and this machine has {found}")
