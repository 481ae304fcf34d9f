"""The Serve application. A Serve config names `build`, and may override how each part scales."""

from typing import Any

from ray import serve

from glyphsmith.cores import core_count
from glyphsmith_services.serving.coordinator import Coordinator
from glyphsmith_services.serving.encoder import Encoder
from glyphsmith_services.serving.gateway import Gateway
from glyphsmith_services.serving.generator import Generator
from glyphsmith_services.serving.settings import Settings

_MOST_REPLICAS = 2


def build(arguments: dict[str, Any]) -> serve.Application:
    settings = Settings.load()
    for_models = {
        "num_cpus": settings.replica_cpus,
        "num_gpus": 0 if settings.device == "cpu" else settings.replica_gpus,
    }
    # Calls are refused at the proxy or the Gateway. The limits behind are no lower, so that a
    # stream that has begun is not turned away half-way.
    coordinator = _deployment(Coordinator, ongoing=1000).bind()
    encoder = _deployment(Encoder, ongoing=64, target=2, resources=for_models).bind(coordinator)
    # A replica streams from one core: threads that run Python would only take turns.
    generator = _deployment(
        Generator, ongoing=64, target=8, queued=512, resources=for_models, least=core_count()
    )
    gateway = _deployment(Gateway, ongoing=64, target=32, queued=16)
    application: serve.Application = gateway.bind(encoder, generator.bind(encoder, coordinator))
    return application


def _deployment(
    replica: type,
    ongoing: int,
    target: int | None = None,
    queued: int = 128,
    resources: dict[str, float] | None = None,
    least: int = 1,
) -> Any:
    """`target` is the number of calls on each replica that autoscaling aims for."""
    options: dict[str, Any] = {
        "max_ongoing_requests": ongoing,
        "max_queued_requests": queued,
        "ray_actor_options": resources or {"num_cpus": 0},
        "health_check_period_s": 2,
    }
    if target:
        options["autoscaling_config"] = {
            "min_replicas": min(least, _MOST_REPLICAS),
            "max_replicas": _MOST_REPLICAS,
            "target_ongoing_requests": target,
        }
    return serve.deployment(**options)(replica)
