"""A web server for one person on one machine.

Any site that the person visits can aim requests at loopback, and so can other users of the machine.
So every path begins with a token that only the printed address holds, and a request that names
another host or comes from another origin is turned away.
"""

import json
import os
import secrets
import sys
import traceback
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from importlib.resources.abc import Traversable
from socketserver import ThreadingTCPServer
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from glyphsmith.cluster import LOOPBACK
from glyphsmith.errors import GlyphsmithError, InputError

# Takes the request's JSON body and returns what to answer with, as JSON.
Call = Callable[[bytes], object]
Request = TypeVar("Request", bound=BaseModel)

_LARGEST_BODY = 1 << 16
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Answer(NamedTuple):
    status: HTTPStatus
    body: bytes
    media_type: str = "application/json"


class LoopbackServer(ThreadingTCPServer):
    """Holds its port from the start, so that a taken one is refused before any long work."""

    daemon_threads = True
    request_queue_size = 64
    # On Windows this would let a second program listen on the same port.
    allow_reuse_address = os.name != "nt"

    def __init__(self, port: int = 0) -> None:
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {error.strerror}") from error
        port = self.server_address[1]
        self.token = secrets.token_urlsafe(24)
        self.url = f"http://{LOOPBACK}:{port}/{self.token}/"
        # Browsers leave out the default port.
        self.hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}
        self.files: dict[str, _Answer] = {}
        self.calls: Mapping[str, Call] = {}

    def offer(self, folder: Traversable, calls: Mapping[str, Call]) -> None:
        """GET reads the page's files, which are in `folder`, and POST makes a call."""
        for file in (*(files(__package__) / "common").iterdir(), *folder.iterdir()):
            if media_type := _MEDIA_TYPES.get(file.name.rpartition(".")[2]):
                self.files[file.name] = _Answer(HTTPStatus.OK, file.read_bytes(), media_type)
        self.calls = calls

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A tab that is closed mid-answer is no fault.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: LoopbackServer
    timeout = 60

    def do_GET(self) -> None:
        self._respond(self._file)

    def do_POST(self) -> None:
        self._respond(self._call)

    def log_message(self, format: str, *args: Any) -> None:
        """Silent, as every request line holds the token."""

    def _respond(self, answer: Callable[[str], _Answer]) -> None:
        token, _, name = self.path.removeprefix("/").partition("/")
        host, origin = self.headers["Host"], self.headers["Origin"]
        if host not in self.server.hosts or origin not in (None, f"http://{host}"):
            reply = _refusal(HTTPStatus.FORBIDDEN, "this page answers only to itself")
        elif not secrets.compare_digest(token.encode(), self.server.token.encode()):
            reply = _refusal(HTTPStatus.FORBIDDEN, "open the address that the command printed")
        else:
            reply = answer(name)
        self.send_response(reply.status)
        self.send_header("Content-Type", f"{reply.media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(reply.body)))
        for header, value in _HEADERS.items():
            self.send_header(header, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def _file(self, name: str) -> _Answer:
        found = self.server.files.get(name or "index.html")
        return found or _refusal(HTTPStatus.NOT_FOUND, "there is no such file")

    def _call(self, name: str) -> _Answer:
        length = self.headers["Content-Length"] or "0"
        if not length.isdecimal() or int(length) > _LARGEST_BODY:
            return _refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "the request is too large")
        body = self.rfile.read(int(length))
        if name not in self.server.calls:
            return _refusal(HTTPStatus.NOT_FOUND, "there is no such call")
        try:
            return _Answer(HTTPStatus.OK, json.dumps(self.server.calls[name](body)).encode())
        except ValidationError:
            return _refusal(HTTPStatus.BAD_REQUEST, "the request is malformed")
        except InputError as error:
            return _refusal(HTTPStatus.BAD_REQUEST, str(error))
        except Exception as error:
            return _refusal(HTTPStatus.INTERNAL_SERVER_ERROR, explained(error))


def calls_of(request: type[Request], *methods: Callable[[Request], object]) -> dict[str, Call]:
    """Each method under its own name, taking a body that has been parsed."""

    def parsing(method: Callable[[Request], object]) -> Call:
        return lambda body: method(request.model_validate_json(body))

    return {method.__name__: parsing(method) for method in methods}


def explained(error: Exception) -> str:
    """One line for the page. An error that we did not raise on purpose is also printed whole."""
    if isinstance(error, GlyphsmithError):
        return str(error)
    traceback.print_exception(error)
    return "something went wrong; the terminal has the details"


def _refusal(status: HTTPStatus, reason: str) -> _Answer:
    return _Answer(status, json.dumps({"error": reason}).encode())
