"""Standard gRPC health. A replica runs only once its model has loaded, so health counts those."""

import asyncio
from typing import Any, NoReturn

from grpc_health.v1.health_pb2 import HealthCheckResponse
from ray import serve

from glyphsmith_services.serving.statuses import log

_EVERYTHING = {"Gateway", "Encoder", "Generator", "Coordinator"}
NEEDS = {
    "": _EVERYTHING,
    "glyphsmith.v1.Fonts": {"Gateway"},
    "glyphsmith.v1.StyleEncoder": {"Gateway", "Encoder", "Coordinator"},
    "glyphsmith.v1.Generator": {"Gateway", "Generator"},
    "glyphsmith.v1.Jobs": {"Gateway", "Coordinator"},
}


async def follow_readiness(checks: Any) -> NoReturn:
    running: set[str] = set()
    while True:
        for service, needed in NEEDS.items():
            await checks.set(
                service,
                HealthCheckResponse.SERVING
                if needed <= running
                else HealthCheckResponse.NOT_SERVING,
            )
        await asyncio.sleep(2)
        try:
            running = await asyncio.to_thread(_running_deployments)
        except Exception as error:
            # Replicas go on serving without the controller, so the last answer stands.
            log.warning("Serve's status is unknown: %s", type(error).__name__)


def _running_deployments() -> set[str]:
    return {
        name
        for application in serve.status().applications.values()
        for name, deployment in application.deployments.items()
        if deployment.replica_states.get("RUNNING")  # type: ignore[call-overload]
    }
