"""Two workers: first in plain processes, then on two Ray nodes that fail, with a real S3 server."""

import json
import pickle
import re
import sys
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest
import safetensors.numpy

from glyphsmith.cluster import embedded_ray_settings
from glyphsmith.model.bundle import Bundle
from glyphsmith.storage import open_store
from tests.support.runs import job
from tests.support.servers import S3Server, running, wait_for

STEPS, EVERY = 60, 6
WORKER = """
import json, pickle, sys, torch
from glyphsmith_training.loop import train
rank, folder, reports = int(sys.argv[1]), sys.argv[2], []
torch.distributed.init_process_group("gloo", f"file://{folder}/meeting", rank=rank, world_size=2)
train(pickle.load(open(f"{folder}/job", "rb")), reports.append, rank)
json.dump(reports, open(f"{folder}/{rank}.json", "w"))
"""
ONE_THREAD = {"OMP_NUM_THREADS": "1"}


@pytest.fixture(scope="module")
def unbroken(dataset, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    (folder / "job").write_bytes(pickle.dumps(job(dataset, folder, EVERY, steps=STEPS, workers=2)))
    with embedded_ray_settings(), ExitStack() as stack:
        commands = ([sys.executable, "-c", WORKER, rank, folder] for rank in range(2))
        workers = [stack.enter_context(running(c, folder / "log", ONE_THREAD)) for c in commands]
        assert [worker.wait(400) for worker in workers] == [0, 0], (folder / "log").read_text()
    return folder


def test_replicas_stay_equal_though_their_batches_differ(unbroken):
    first, second = (json.loads((unbroken / f"{rank}.json").read_text()) for rank in range(2))
    assert len(first) == STEPS // EVERY
    for ours, theirs in zip(first, second, strict=True):
        assert ours["ink"] != theirs["ink"]
        assert ours["replica_drift"] == theirs["replica_drift"] == 0


@contextmanager
def two_nodes():
    with embedded_ray_settings() as settings:
        from ray.cluster_utils import Cluster

        node = {"num_cpus": 1, "object_store_memory": settings["object_store_memory"] // 4}
        cluster = Cluster(shutdown_at_exit=False)
        try:
            cluster.add_node(include_dashboard=False, **node)
            yield cluster, cluster.add_node(**node), node
        finally:
            cluster.shutdown()


def processes_of(node):
    (raylet,) = node.all_processes["raylet"]
    return psutil.Process(raylet.process.pid).children(recursive=True)


def workers_of(node):
    found = []
    for process in processes_of(node):
        with suppress(psutil.NoSuchProcess):
            found += [process] * ("RayTrainWorker" in " ".join(process.cmdline()))
    return found


def test_a_run_outlives_a_worker_and_then_a_node(dataset, unbroken, tmp_path, monkeypatch):
    s3, log = S3Server(tmp_path), tmp_path / "log"
    # Fewer helper processes and shorter waits.
    quick = {
        "RAY_TRAIN_ENABLE_PREEMPTION_WATCHER": "0",
        "RAY_TRAIN_ENABLE_STATE_ACTOR_RECONCILIATION": "0",
        "RAY_prestart_worker_first_driver": "0",
        "RAY_enable_worker_prestart": "0",
        "RAY_task_events_report_interval_ms": "0",
        "RAY_TRAIN_HEALTH_CHECK_INTERVAL_S": "0.5",
        "RAY_TRAIN_WORKER_GROUP_START_TIMEOUT_S": "300",
    }
    for name, value in (s3.environment | ONE_THREAD | quick).items():
        monkeypatch.setenv(name, value)
    with s3.running(), two_nodes() as (cluster, second, node):
        bucket = open_store(f"s3://{s3.new_bucket()}")
        data, local = bucket.under("data"), open_store(dataset)
        for entry in local.objects():
            data.write(entry.key, local.read(entry.key))
        run = bucket.under("run")
        command = [sys.executable, "-m", "glyphsmith", "train", data.uri, "-o", run.uri]
        command += ["--preset=tiny", f"--steps={STEPS}", f"--checkpoint-every={EVERY}"]
        command += ["--fonts-per-batch=1", "--learning-rate=0.004", "--workers=2"]

        def step():
            if not run.exists("checkpoint.safetensors"):
                return 0
            return int(safetensors.numpy.load(run.read("checkpoint.safetensors"))["step"])

        def wait_past(taken):
            wait_for(lambda: step() > taken or driver.poll() is not None, "a checkpoint", 900)
            assert step() < STEPS and driver.poll() is None, log.read_text()

        with running([*command, "--address", cluster.address], log) as driver:
            wait_past(0)
            (first,), (other,) = workers_of(cluster.head_node), workers_of(second)
            listening = {
                connection.laddr.ip.removeprefix("::ffff:")
                for worker in (first, other)
                for connection in worker.net_connections()
                if connection.status == "LISTEN"
            }
            first.kill()
            wait_for(lambda: set(workers_of(second)) - {other}, "new workers", 900)
            wait_past(step())

            doomed = processes_of(second)
            cluster.remove_node(second, allow_graceful=False)
            for process in doomed:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            assert step() < STEPS
            cluster.add_node(**node)
            assert driver.wait(900) == 0, log.read_text()

        assert listening == {"127.0.0.1"}
        assert Bundle.read(run.under("model").uri) == Bundle.read(unbroken / "model")
        assert len(list(run.under("tensorboard").objects())) == STEPS // EVERY
        # It went on from its checkpoints, and did not start again.
        assert len(re.findall(rf"step {EVERY} ", log.read_text())) <= 1
