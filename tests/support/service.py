"""`glyphsmith serve` as its own process, for tests and benchmarks."""

import json
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import grpc
import psutil
from grpc_health.v1 import health_pb2, health_pb2_grpc

from glyphsmith.client import Client
from tests.support.servers import free_port, running, wait_for

GLYPHSMITH = (sys.executable, "-m", "glyphsmith")


def descendants(pid):
    return [root := psutil.Process(pid), *root.children(recursive=True)]


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@dataclass(frozen=True)
class Service:
    pid: int
    port: int
    metrics_port: int
    token: str
    folder: Path

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    @property
    def metadata(self):
        return (("authorization", f"Bearer {self.token}"),)

    def client(self, **options):
        return Client(self.address, **{"token": self.token, "patience": 200} | options)

    def channel(self):
        return grpc.insecure_channel(self.address, [("grpc.enable_http_proxy", 0)])

    def is_healthy(self, name=""):
        with self.channel() as channel:
            request = health_pb2.HealthCheckRequest(service=name)
            response = health_pb2_grpc.HealthStub(channel).Check(request, wait_for_ready=True)
        return response.status == health_pb2.HealthCheckResponse.SERVING

    def processes(self, title):
        found = []
        for process in descendants(self.pid):
            with suppress(psutil.Error):
                if title in " ".join(process.cmdline()):
                    found.append(process)
        return found

    def replicas(self, deployment):
        return self.processes(f"ServeReplica:glyphsmith:{deployment}")

    def log_records(self):
        texts = [path.read_text() for path in (self.folder / "logs").glob("*.log")]
        # The last line may be half written.
        return [json.loads(line) for text in texts for line in text.split("\n")[:-1]]


@contextmanager
def serving(folder, store, *options, token="", environment=None):
    port, metrics_port, output = free_port(), free_port(), folder / "serve.log"
    command = [*GLYPHSMITH, "serve", "--port", port, "--metrics-port", metrics_port]
    command += ["--store", store, "--logs", folder / "logs", *options]
    with running(command, output, {"GLYPHSMITH_TOKEN": token} | (environment or {})) as process:

        def is_up():
            assert process.poll() is None, output.read_text()
            return "Serving on" in output.read_text()

        wait_for(is_up, "the server", seconds=900)
        yield Service(process.pid, port, metrics_port, token, folder)
