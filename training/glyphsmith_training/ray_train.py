"""The loop as a Ray Train job. A lost worker or node is replaced, and the run resumes."""

import sys
import tempfile
import uuid
from dataclasses import dataclass
from functools import partial
from typing import Any

import ray
import ray.train
import torch
from ray.train.backend import Backend
from ray.train.torch import TorchConfig, TorchTrainer, get_device

from glyphsmith.cluster import is_loopback
from glyphsmith.errors import GlyphsmithError, InputError
from glyphsmith.storage import open_store
from glyphsmith_training.loop import Job, describe, train
from glyphsmith_training.run import Run

_RESTARTS = 5


def fit(job: Job, gpu: bool) -> None:
    workers = job.settings.workers
    nodes = ray.nodes()  # type: ignore[no-untyped-call]
    one_machine = all(is_loopback(node["NodeManagerAddress"]) for node in nodes)
    with tempfile.TemporaryDirectory() as scratch:
        trainer = TorchTrainer(
            partial(_work, job),
            torch_config=_FileRendezvous(folder=scratch, gpu=gpu) if one_machine else TorchConfig(),
            scaling_config=ray.train.ScalingConfig(num_workers=workers, use_gpu=gpu),
            # Checkpoints go to the run's own store. Ray would silently resume a repeated name.
            run_config=ray.train.RunConfig(
                name=uuid.uuid4().hex,
                storage_path=scratch,
                failure_config=ray.train.FailureConfig(max_failures=_RESTARTS),
            ),
        )
        try:
            trainer.fit()
        except ray.train.TrainingFailedError as error:
            for cause in getattr(error, "worker_failures", {}).values():
                if isinstance(cause, GlyphsmithError):
                    raise cause from None
            raise GlyphsmithError(f"training failed: {str(error).splitlines()[-1]}") from error


def _work(job: Job) -> None:
    rank = ray.train.get_context().get_world_rank()
    # Otherwise the model would be left on a worker's own disk.
    if Run(open_store(job.run)).settings() != job.settings:
        raise InputError(f"a worker cannot see {job.run}; use S3 or a folder that all nodes share")

    def report(metrics: dict[str, float]) -> None:
        if rank == 0:
            # Ray Train patches `print` to log as well, which would show each line twice.
            sys.stdout.write(f"{describe(metrics)}\n")
            sys.stdout.flush()

    train(job, report, rank, str(get_device()))


class _FileBackend(Backend):
    share_cuda_visible_devices = True

    def on_start(self, worker_group: Any, backend_config: Any) -> None:
        # A restart must not find the file that the lost workers met at.
        place = f"file://{backend_config.folder}/{uuid.uuid4().hex}"
        join = partial(
            torch.distributed.init_process_group,
            "nccl" if backend_config.gpu else "gloo",
            place,
            world_size=len(worker_group),
        )
        ranks = range(len(worker_group))
        ray.get([worker_group.execute_single_async(r, lambda r=r: join(rank=r)) for r in ranks])


@dataclass
class _FileRendezvous(TorchConfig):
    """On one machine, workers meet at a file: PyTorch's TCP store listens on every interface."""

    folder: str = ""
    gpu: bool = False

    @property
    def backend_cls(self) -> type[Backend]:
        return _FileBackend
