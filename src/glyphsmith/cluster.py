"""Settings for a Ray cluster that lives inside one command and keeps to this machine.

Left alone, Ray posts usage reports, probes cloud metadata addresses, aims a socket at a public
resolver and listens on every interface. Everything that prevents this is here, because it leans on
the internals of the pinned Ray. Ray reads some settings as it is imported, so this module never
imports it:

    with embedded_ray_settings() as settings:
        import ray

        ray.init(**settings)
"""

import ipaddress
import os
import secrets
import site
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from glyphsmith.errors import GlyphsmithError

LOOPBACK = "127.0.0.1"
_PUBLIC_HOST_VARIABLE = "GLYPHSMITH_GRPC_HOST"
_OBJECT_STORE_BYTES = 512 * 2**20
# Ray caches the first token that a process sees, so all of this process's clusters share one.
_CLUSTER_TOKEN = secrets.token_hex(32)

QUIET_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "disabled://",
    "RAY_GRAFANA_HOST": "DISABLED",
}
_SINGLE_MACHINE_ENVIRONMENT = {
    # Despite its name, on every system this binds Ray to loopback and skips the address probe.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Under `uv run`, Ray would upload the working folder and install the project again.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
}


@contextmanager
def embedded_ray_settings(grpc_host: str = LOOPBACK) -> Iterator[dict[str, Any]]:
    """Sets the environment and yields the arguments for `ray.init`. Shut Ray down before leaving.

    Only Serve's gRPC port listens on `grpc_host`. HOME is private inside, so expand `~` first.
    """
    constants = sys.modules.get("ray._private.ray_constants")
    if constants is not None and constants.ENABLE_RAY_CLUSTER:
        raise GlyphsmithError("Ray was imported before its settings, so it would listen publicly")
    with tempfile.TemporaryDirectory(prefix="glyphsmith-", ignore_cleanup_errors=True) as home:
        # The head probes cloud metadata addresses unless this file exists in its HOME.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        overrides = {"HOME": home, _PUBLIC_HOST_VARIABLE: grpc_host}
        with _environment(
            _unless_chosen() | QUIET_ENVIRONMENT | _SINGLE_MACHINE_ENVIRONMENT | overrides
        ):
            yield {
                "address": "local",
                "include_dashboard": False,
                "object_store_memory": _OBJECT_STORE_BYTES,
                "runtime_env": {"worker_process_setup_hook": f"{__name__}.confine_grpc_servers"},
            }


def confine_grpc_servers() -> None:
    """Runs as each worker starts: Serve hard-codes `[::]` for its proxy and in every replica."""
    server_class: Any = import_module("grpc.aio._server").Server
    add_port = server_class.add_insecure_port

    def add_confined_port(server: Any, address: str) -> Any:
        if address.startswith("[::]:"):
            port = address.removeprefix("[::]:")
            # Replicas ask for any free port; only the proxy names one.
            host = LOOPBACK if port == "0" else os.environ[_PUBLIC_HOST_VARIABLE]
            address = join_address(host, int(port))
        return add_port(server, address)

    server_class.add_insecure_port = add_confined_port


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _unless_chosen() -> dict[str, str]:
    """Defaults that the user's own environment may override."""
    defaults = {
        "AWS_EC2_METADATA_DISABLED": "true",
        # At Ray's own 15, any other busy process on the machine starves the workers.
        "RAY_worker_niceness": "0",
        # There, too, Ray would kill workers that are slow to start, and start more.
        "RAY_worker_register_timeout_seconds": "600",
        # These three would otherwise move into the private HOME.
        "AWS_SHARED_CREDENTIALS_FILE": str(Path.home() / ".aws" / "credentials"),
        "XDG_CACHE_HOME": str(Path.home() / ".cache"),
        "PYTHONUSERBASE": site.getuserbase(),
    }
    if "RAY_AUTH_TOKEN_PATH" not in os.environ:
        defaults["RAY_AUTH_TOKEN"] = _CLUSTER_TOKEN
    return {name: value for name, value in defaults.items() if name not in os.environ}


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)
