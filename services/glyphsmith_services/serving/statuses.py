"""Every failure as a canonical gRPC code and one line that is safe to send."""

import logging

from grpc import StatusCode
from ray.exceptions import RayError, RayTaskError
from ray.serve.exceptions import BackPressureError, RayServeException

from glyphsmith.errors import GlyphsmithError, InputError, ModelError
from glyphsmith.storage import (
    DamagedObjectError,
    MissingObjectError,
    StoreError,
    StoreUnavailableError,
)

# Serve gives this logger its format, its file and each request's id.
log = logging.getLogger("ray.serve")

BUSY = "the server is busy; try again shortly"
RESTARTING = "part of the server is starting or was lost; try again shortly"
INTERNAL_PREFIX = "internal error: "


class BusyError(GlyphsmithError):
    """No room is left for this kind of work."""


class RolloutError(GlyphsmithError):
    """Replicas with different models met in one call."""


class ReusedRequestIdError(InputError):
    """The id came before with a different request."""


# The first that matches counts.
_CODES: dict[type[GlyphsmithError], StatusCode] = {
    BusyError: StatusCode.RESOURCE_EXHAUSTED,
    RolloutError: StatusCode.UNAVAILABLE,
    StoreUnavailableError: StatusCode.UNAVAILABLE,
    # The server's own bucket or keys are wrong, which is no fault of the caller's.
    StoreError: StatusCode.UNAVAILABLE,
    DamagedObjectError: StatusCode.DATA_LOSS,
    MissingObjectError: StatusCode.NOT_FOUND,
    ReusedRequestIdError: StatusCode.ALREADY_EXISTS,
    ModelError: StatusCode.FAILED_PRECONDITION,
    InputError: StatusCode.INVALID_ARGUMENT,
}


def original(error: BaseException) -> BaseException:
    """What a replica raised, without the traceback that Ray adds at each hop."""
    while isinstance(error, RayTaskError):
        error = error.cause
    return error


def status_of(failure: BaseException) -> tuple[StatusCode, str]:
    error = original(failure)
    if isinstance(error, BackPressureError):
        return StatusCode.RESOURCE_EXHAUSTED, BUSY
    if isinstance(error, RayError | RayServeException):
        return StatusCode.UNAVAILABLE, RESTARTING
    for kind, code in _CODES.items():
        if isinstance(error, kind):
            return code, str(error)[:500]
    log.error("a call failed", exc_info=failure)
    cause = str(error) if isinstance(error, GlyphsmithError) else "the server's log has the details"
    return StatusCode.INTERNAL, INTERNAL_PREFIX + cause[:500]
