"""Inside Serve's gRPC proxy: tokens, admission, metrics, the call log, health and reflection.

Serve has no interceptors. It does call `add_services` with its server, which has a factory for the
handler of each method that is added afterwards, so that factory is wrapped. This leans on the
internals of the pinned Ray.
"""

import asyncio
import hmac
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from typing import Any

from grpc import StatusCode
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc
from ray.serve import metrics
from ray.serve.context import _get_serve_request_context

from glyphsmith.v1 import fonts_pb2_grpc, generator_pb2_grpc, jobs_pb2_grpc, style_encoder_pb2_grpc
from glyphsmith_services.serving import statuses
from glyphsmith_services.serving.readiness import NEEDS, follow_readiness
from glyphsmith_services.serving.settings import Settings

_LATENCY_BUCKETS = [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300]
# The event loop keeps only weak references to its tasks.
_tasks: list[asyncio.Task[Any]] = []


def add_services(servicer: Any, server: Any) -> None:
    guard = Guard(Settings.load(), server.service_handler_factory)
    server.service_handler_factory = guard.handler
    fonts_pb2_grpc.add_FontsServicer_to_server(servicer, server)
    style_encoder_pb2_grpc.add_StyleEncoderServicer_to_server(servicer, server)
    generator_pb2_grpc.add_GeneratorServicer_to_server(servicer, server)
    jobs_pb2_grpc.add_JobsServicer_to_server(servicer, server)

    # Probes cannot carry a token, so health alone is open.
    checks = health.aio.HealthServicer()
    server.add_passthrough_service(health.SERVICE_NAME)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    _tasks.append(asyncio.create_task(follow_readiness(checks)))

    names = [*filter(None, NEEDS), health.SERVICE_NAME, reflection.SERVICE_NAME]
    catalogue = reflection.aio.ReflectionServicer(names)
    catalogue.ServerReflectionInfo = guard.streaming("Reflection", catalogue.ServerReflectionInfo)
    server.add_passthrough_service(reflection.SERVICE_NAME)
    reflection_pb2_grpc.add_ServerReflectionServicer_to_server(catalogue, server)


class Guard:
    def __init__(self, settings: Settings, make_handler: Callable[..., Any]) -> None:
        self._tokens = [token.encode() for token in settings.tokens]
        self._places = settings.calls_per_method
        self._open: Counter[str] = Counter()
        self._make_handler = make_handler
        self._calls = metrics.Counter("glyphsmith_calls", "Calls that ended", ("method", "code"))  # type: ignore[arg-type]
        self._seconds = metrics.Histogram(
            "glyphsmith_call_seconds",
            "How long successful calls took",
            _LATENCY_BUCKETS,
            ("method",),
        )

    def handler(self, service_method: str, streaming_type: Any) -> Any:
        inner = self._make_handler(service_method=service_method, streaming_type=streaming_type)
        wrap = self.streaming if streaming_type.name.endswith("_STREAM") else self._unary
        return wrap(service_method.rpartition("/")[2], inner)

    def streaming(self, method: str, inner: Any) -> Any:
        async def handle(request: Any, context: Any) -> AsyncIterator[Any]:
            with self._recorded(method, request, context):
                if self._admits(method, context):
                    async for response in inner(request, context):
                        yield response

        return handle

    def _unary(self, method: str, inner: Any) -> Any:
        async def handle(request: Any, context: Any) -> Any:
            with self._recorded(method, request, context):
                return await inner(request, context) if self._admits(method, context) else b""

        return handle

    def _admits(self, method: str, context: Any) -> bool:
        if not self._is_authorised(context):
            _set_status(context, StatusCode.UNAUTHENTICATED, "the bearer token is missing or wrong")
            return False
        # Serve's own refusal costs so much that, under a flood, calls pile up in front of it.
        if self._open[method] > self._places:
            _set_status(context, StatusCode.RESOURCE_EXHAUSTED, statuses.BUSY)
            return False
        return True

    def _is_authorised(self, context: Any) -> bool:
        header = dict(context.invocation_metadata()).get("authorization", "")
        scheme, _, token = header.encode().partition(b" ")
        matches = [hmac.compare_digest(token, known) for known in self._tokens]
        return not self._tokens or (scheme.lower() == b"bearer" and any(matches))

    @contextmanager
    def _recorded(self, method: str, request: Any, context: Any) -> Iterator[None]:
        started = time.monotonic()
        code, request_id = StatusCode.CANCELLED, ""
        self._open[method] += 1
        try:
            yield
            code = _canonical_code(context)
            if request_id := _get_serve_request_context().request_id:
                context.set_trailing_metadata((("request_id", request_id),))
        finally:
            self._open[method] -= 1
            seconds = time.monotonic() - started
            self._calls.inc(1, {"method": method, "code": code.name})
            if code is StatusCode.OK:
                self._seconds.observe(seconds, {"method": method})
            facts = {"method": method, "code": code.name, "seconds": round(seconds, 4)}
            facts["caller_request_id"] = getattr(request, "request_id", "")[:128]
            statuses.log.info("%s %s", method, code.name, extra=facts)


def _canonical_code(context: Any) -> StatusCode:
    """Rewrites the statuses that Serve makes up itself, which can hold paths and addresses."""
    code, details = context.code() or StatusCode.OK, context.details() or ""
    is_lost_gateway = code is StatusCode.INTERNAL and not details.startswith(
        statuses.INTERNAL_PREFIX
    )
    is_undeployed = code is StatusCode.NOT_FOUND and "RayServeAPIService" in details
    if is_lost_gateway or is_undeployed:
        return _set_status(context, StatusCode.UNAVAILABLE, statuses.RESTARTING)
    if code is StatusCode.RESOURCE_EXHAUSTED:
        return _set_status(context, code, statuses.BUSY)
    return code


def _set_status(context: Any, code: StatusCode, details: str) -> StatusCode:
    context.set_code(code)
    context.set_details(details)
    return code
