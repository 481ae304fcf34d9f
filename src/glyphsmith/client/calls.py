"""Making a call: its credentials and deadline, retries, and its failure as one of our errors."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import grpc

from glyphsmith.errors import GlyphsmithError, InputError, ModelError

T = TypeVar("T")

RETRYABLE = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.RESOURCE_EXHAUSTED)
_CALLERS_FAULTS: dict[grpc.StatusCode, type[InputError]] = {
    grpc.StatusCode.INVALID_ARGUMENT: InputError,
    grpc.StatusCode.NOT_FOUND: InputError,
    grpc.StatusCode.ALREADY_EXISTS: InputError,
    grpc.StatusCode.UNAUTHENTICATED: InputError,
    grpc.StatusCode.FAILED_PRECONDITION: ModelError,
}


class ServerError(GlyphsmithError):
    """The call failed through no fault of its own."""

    def __init__(self, message: str, code: grpc.StatusCode = grpc.StatusCode.UNKNOWN) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True, repr=False)
class Caller:
    address: str
    metadata: tuple[tuple[str, str], ...]
    # Seconds for each attempt, and seconds for which to go on retrying.
    timeout: float | None
    patience: float

    def unary(self, method: Callable[..., T], request: object) -> T:
        return method(request, timeout=self.timeout, metadata=self.metadata)

    @contextmanager
    def stream(self, method: Callable[..., Iterator[T]], request: object) -> Iterator[Iterator[T]]:
        """Leaving the block early cancels the work on the server."""
        call: Any = self.unary(method, request)
        try:
            yield call
        finally:
            call.cancel()

    def attempts(self) -> Iterator[AbstractContextManager[None]]:
        """`for attempt in attempts(): with attempt: ...` runs the block until it gets through."""
        is_done = False
        waited, pause = 0.0, 0.1

        @contextmanager
        def attempt() -> Iterator[None]:
            nonlocal is_done
            try:
                yield
                is_done = True
            except grpc.RpcError as error:
                if error.code() not in RETRYABLE or waited >= self.patience:
                    raise self._translated(error) from None

        while True:
            yield attempt()
            if is_done:
                return
            time.sleep(pause * random.uniform(0.5, 1.5))
            waited, pause = waited + pause, min(2 * pause, 2.0)

    def retried(self, method: Callable[..., T], request: object) -> T:
        for attempt in self.attempts():
            with attempt:
                response = self.unary(method, request)
        return response

    def _translated(self, error: grpc.RpcError) -> GlyphsmithError:
        code, details = error.code(), " ".join((error.details() or "").split())
        if code in _CALLERS_FAULTS:
            return _CALLERS_FAULTS[code](details)
        return ServerError(f"the call to {self.address} ended with {code.name}: {details}", code)
