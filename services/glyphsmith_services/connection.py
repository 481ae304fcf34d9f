"""The Ray cluster that a command runs on: its own, or one that is already there."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from glyphsmith.cluster import LOOPBACK, QUIET_ENVIRONMENT, embedded_ray_settings
from glyphsmith.errors import GlyphsmithError, InputError

_TRIES = 3


@contextmanager
def ray_cluster(
    address: str | None, device: str, grpc_host: str = LOOPBACK, **embedded_options: Any
) -> Iterator[None]:
    """Modules that import Ray must first be imported inside."""
    with ExitStack() as stack:
        if address is None:
            settings = stack.enter_context(embedded_ray_settings(grpc_host)) | embedded_options
        else:
            os.environ.update(QUIET_ENVIRONMENT)
            settings = {"address": address}
        try:
            import ray
        except ModuleNotFoundError:
            raise GlyphsmithError("this needs Ray: install Glyphsmith with [serve]") from None
        stack.callback(ray.shutdown)
        settings |= {"log_to_driver": False, "logging_level": logging.ERROR}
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
