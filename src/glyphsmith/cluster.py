"""The Ray cluster that a command runs on: its own, or one that is already there.

Left alone, Ray posts usage reports, probes cloud metadata addresses, aims a socket at a public
resolver and listens on every interface. Everything that prevents this is here, because it leans on
the internals of the pinned Ray. Ray reads some settings as it is imported, so whatever imports it
comes inside:

    with ray_cluster(address):
        from glyphsmith_training.ray_train import fit
"""

import ipaddress
import logging
import os
import secrets
import signal
import site
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from glyphsmith.errors import GlyphsmithError, InputError

LOOPBACK = "127.0.0.1"
_PUBLIC_HOST_VARIABLE = "GLYPHSMITH_GRPC_HOST"
_OBJECT_STORE_BYTES = 512 * 2**20
_TRIES = 3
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
def ray_cluster(
    address: str | None,
    device: str = "cpu",
    grpc_host: str | None = None,
    show_logs: bool = False,
    **embedded_options: Any,
) -> Iterator[None]:
    """Joins the cluster at `address`, or starts one with `embedded_options` for `ray.init`."""
    with ExitStack() as stack:
        if address is None:
            settings = stack.enter_context(embedded_ray_settings(grpc_host)) | embedded_options
        else:
            os.environ.update(QUIET_ENVIRONMENT)
            settings = {"address": address}
        try:
            import ray
        except ModuleNotFoundError:
            raise GlyphsmithError("this needs Ray: install the `serve` or `train` extra") from None
        stack.callback(ray.shutdown)
        settings |= {"log_to_driver": show_logs, "logging_level": logging.ERROR}
        if address is None:
            _start(settings)
        else:
            try:
                ray.init(**settings)
            except Exception as error:
                raise InputError(f"cannot join Ray at {address}: {_first_line(error)}") from error
        # Work that needs a GPU would wait for ever; only a cluster of the user's own can grow one.
        if address is None and device != "cpu" and not ray.cluster_resources().get("GPU"):
            raise InputError("this machine has no GPU that Ray can use")
        # Ray's own handler exits at once, which would leave the cluster's processes behind.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        try:
            yield
        except (ray.exceptions.RayError, TimeoutError) as error:
            raise GlyphsmithError(f"Ray failed: {_first_line(error)}") from None


@contextmanager
def embedded_ray_settings(grpc_host: str | None = None) -> Iterator[dict[str, Any]]:
    """Sets the environment and yields the arguments for `ray.init`. Shut Ray down before leaving.

    A cluster for Serve must name `grpc_host`, on which only Serve's gRPC port will listen.
    HOME is private inside, so expand `~` first.
    """
    constants = sys.modules.get("ray._private.ray_constants")
    if constants is not None and constants.ENABLE_RAY_CLUSTER:
        raise GlyphsmithError("Ray was imported before its settings, so it would listen publicly")
    with tempfile.TemporaryDirectory(prefix="glyphsmith-", ignore_cleanup_errors=True) as home:
        # The head probes cloud metadata addresses unless this file exists in its HOME.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        overrides = {"HOME": home, _PUBLIC_HOST_VARIABLE: grpc_host or LOOPBACK}
        # With a hook, Ray cannot use the workers that it has started beforehand.
        hook = {"worker_process_setup_hook": f"{__name__}.confine_grpc_servers"}
        with _environment(
            _unless_chosen() | QUIET_ENVIRONMENT | _SINGLE_MACHINE_ENVIRONMENT | overrides
        ):
            yield {
                "address": "local",
                "include_dashboard": False,
                "object_store_memory": _OBJECT_STORE_BYTES,
                "runtime_env": hook if grpc_host else None,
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


def _start(settings: dict[str, Any]) -> None:
    """Ray gives its own agent a fixed 15 s to start, which a busy machine can miss."""
    import psutil
    import ray

    others = set(psutil.Process().children())
    for tries_left in reversed(range(_TRIES)):
        try:
            ray.init(**settings)
            return
        except Exception as error:
            for leftover in set(psutil.Process().children()) - others:
                leftover.kill()
            if not tries_left:
                raise GlyphsmithError(f"Ray did not start: {_first_line(error)}") from error


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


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
