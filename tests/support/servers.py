"""Real servers for tests and benchmarks, each started on loopback and stopped by its own id."""

import os
import shutil
import signal
import socket
import subprocess
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import urllib3
from minio import Minio

ROOT = Path(__file__).parents[2]


def program(name):
    """Its path. Without it the test is skipped, except in CI, where that would hide a gap."""
    path = shutil.which(name, path=ROOT / ".tools" / "bin") or shutil.which(name)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"{name} is not installed; .ci/install-servers installs it")
    return path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=300):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return value


def answers(url, **options):
    try:
        with urllib3.PoolManager(retries=False, timeout=10, **options) as pool:
            return pool.request("GET", url).status == 200
    except urllib3.exceptions.HTTPError:
        return False


@contextmanager
def running(command, log, environment=None):
    """A process in its own group, so that nothing it started outlives the block."""
    with Path(log).open("ab") as output:
        process = subprocess.Popen(
            [str(word) for word in command],
            env=os.environ | (environment or {}),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            process_group=0,
        )
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(60)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class S3Server:
    """MinIO. It can be stopped and started again with its data and port."""

    KEY, SECRET = "glyphsmith", "only-for-tests"

    def __init__(self, folder):
        self._folder = Path(folder)
        self._address = f"127.0.0.1:{free_port()}"
        self.client = Minio(self._address, self.KEY, self.SECRET, secure=False)
        self.environment = {
            "AWS_ENDPOINT_URL": f"http://{self._address}",
            "AWS_ACCESS_KEY_ID": self.KEY,
            "AWS_SECRET_ACCESS_KEY": self.SECRET,
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    @contextmanager
    def running(self):
        command = [program("minio"), "server", self._folder / "data", "--address", self._address]
        command += ["--certs-dir", self._folder / "certs", "--quiet"]
        environment = {
            "MINIO_UPDATE": "off",
            "MINIO_CALLHOME_ENABLE": "off",
            "MINIO_BROWSER": "off",
            "MINIO_ROOT_USER": self.KEY,
            "MINIO_ROOT_PASSWORD": self.SECRET,
        }
        with running(command, self._folder / "minio.log", environment):
            wait_for(lambda: answers(f"http://{self._address}/minio/health/cluster"), "MinIO")
            yield self

    def new_bucket(self):
        self.client.make_bucket(name := f"test-{uuid.uuid4().hex}")
        return name
