"""The whole service on a cluster of its own, as `glyphsmith serve` runs it."""

import logging
import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import grpc

from glyphsmith.client.messages import MAX_MESSAGE_BYTES
from glyphsmith.cluster import LOOPBACK, join_address, ray_cluster
from glyphsmith.errors import GlyphsmithError, InputError
from glyphsmith.model.bundle import Bundle
from glyphsmith.storage import open_store
from glyphsmith_services.serving.settings import Settings

_SERVE_ENVIRONMENT = {
    "RAY_SERVE_GRPC_MAX_MESSAGE_SIZE": str(MAX_MESSAGE_BYTES),
    # On a busy machine Serve would otherwise give up on a proxy that is only slow.
    "RAY_SERVE_PROXY_READY_CHECK_TIMEOUT_S": "60",
    "RAY_SERVE_PROXY_HEALTH_CHECK_TIMEOUT_S": "30",
    # At ten times a second, these loops keep an idle server busy.
    "RAY_SERVE_CONTROL_LOOP_INTERVAL_S": "0.5",
    "RAY_SERVE_METRICS_EXPORT_INTERVAL_MS": "1000",
    # Only the dashboard, which is off, reads these events.
    "RAY_task_events_report_interval_ms": "0",
}
_DEFAULT_CONFIG = {
    "grpc_options": {"grpc_servicer_functions": [f"{__package__}.proxy.add_services"]},
    "logging_config": {"encoding": "JSON", "enable_access_log": False},
    "applications": [{"name": "glyphsmith", "import_path": f"{__package__}.application:build"}],
}


@contextmanager
def serving(
    settings: Settings, port: int, metrics_port: int | None, logs: Path, config_file: Path | None
) -> Iterator[str]:
    """Yields the server's address once it is ready. Port 0 takes any that is free."""
    host = settings.grpc_host
    port = _bindable(host, port)
    if metrics_port:
        _bindable(LOOPBACK, metrics_port)
    # Refused now, in one line, rather than by each replica.
    Bundle.read(settings.model)
    store = open_store(settings.store)
    store.write("service/v1/format", b"1\n")
    os.environ.update(
        GLYPHSMITH_STORE=store.uri,
        GLYPHSMITH_MODEL=open_store(settings.model).uri if settings.model else "",
        GLYPHSMITH_DEVICE=settings.device,
        **_SERVE_ENVIRONMENT,
    )
    with ray_cluster(None, settings.device, host, _metrics_export_port=metrics_port):
        from ray import serve

        logging.getLogger("ray.serve").setLevel(logging.ERROR)
        _deploy(config := _config(config_file, port, logs))
        _await_health({"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host), port)
        try:
            yield join_address(host, port)
        finally:
            # Calls in flight get time to end.
            for application in config.applications:
                serve.delete(application.name)


def _bindable(host: str, port: int) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise InputError(f"cannot listen on {join_address(host, port)}: {cause}") from None


def _config(path: Path | None, port: int, logs: Path) -> Any:
    import yaml
    from ray.serve.schema import LoggingConfig, ServeDeploySchema

    try:
        config = ServeDeploySchema.model_validate(
            yaml.safe_load(path.read_bytes()) if path else _DEFAULT_CONFIG
        )
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise InputError(f"{path} is not a Serve config: {' '.join(str(error).split())}") from None
    config.grpc_options.port = port
    # Serve's own would replace ours, which asks for the token.
    config.grpc_options.enable_reflection = False
    # Serve always has an HTTP port too, which nobody needs here.
    config.http_options.host, config.http_options.port = LOOPBACK, _bindable(LOOPBACK, 0)
    config.logging_config = config.logging_config or LoggingConfig()
    config.logging_config.logs_dir = str(logs)
    return config


def _deploy(config: Any) -> None:
    """What `serve run CONFIG` does; Serve has no public call that takes a config."""
    from ray import serve
    from ray.serve.context import _get_global_client

    serve.start(
        proxy_location=config.proxy_location,
        http_options=config.http_options.model_dump(),
        grpc_options=config.grpc_options.model_dump(),
        logging_config=config.logging_config,
    )
    client: Any = _get_global_client()
    client.deploy_apps(config)
    while True:
        applications = serve.status().applications.values()
        if applications and all(app.status == "RUNNING" for app in applications):
            return
        for app in applications:
            if app.status == "DEPLOY_FAILED":
                messages = [app.message, *(part.message for part in app.deployments.values())]
                cause = max(messages, key=len).strip().splitlines()[-1]
                raise GlyphsmithError(f"the service did not start: {cause}")
        time.sleep(2)


def _await_health(host: str, port: int) -> None:
    """The proxy learns a moment after the controller that every model has loaded."""
    from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
    from grpc_health.v1.health_pb2_grpc import HealthStub

    with grpc.insecure_channel(
        join_address(host, port), [("grpc.enable_http_proxy", 0)]
    ) as channel:
        for response in HealthStub(channel).Watch(HealthCheckRequest(), wait_for_ready=True):
            if response.status == HealthCheckResponse.SERVING:
                return
