"""What the service keeps in its store.

Fonts, styles and completions are each one object, named by a hash of everything that decides its
content. Two writers of one key therefore write the same thing, and no conditional put is needed.
"""

import io
import re
import zipfile
from collections.abc import Mapping

from google.protobuf.message import Message

from glyphsmith.errors import InputError
from glyphsmith.fonts import limits
from glyphsmith.storage import DamagedObjectError, MissingObjectError, Store, checksum
from glyphsmith.v1 import common_pb2
from glyphsmith_services.serving.statuses import ReusedRequestIdError

MAX_FONT_BYTES = 256 * 2**20
_OWN = "service"
_FONTS, _STYLES, _COMPLETIONS, _REQUESTS, JOBS = (
    f"{_OWN}/v1/{kind}" for kind in ("fonts", "styles", "completions", "requests", "jobs")
)
# A job may not write over these, nor treat them as a library.
_RESERVED = (_OWN, "models", "datasets", "checkpoints")
_LONGEST_REQUEST_ID = 128


def fingerprint(request: Message, *more: str) -> str:
    return checksum(request.SerializeToString(deterministic=True) + "\n".join(more).encode())


def checked_id(text: str, noun: str) -> str:
    if not re.fullmatch("[0-9a-f]{32}", text):
        raise InputError(f"a {noun} id is 32 hexadecimal digits")
    return text


def style_key(style_id: str) -> str:
    return f"{_STYLES}/{checked_id(style_id, 'style')}"


def completion_key(completion_id: str) -> str:
    return f"{_COMPLETIONS}/{completion_id}.zip"


class Archive:
    def __init__(self, store: Store) -> None:
        self.store = store

    def library(self, prefix: str) -> Store:
        if prefix.partition("/")[0].casefold() in _RESERVED:
            raise InputError(f"{prefix!r} is reserved, like all under {', '.join(_RESERVED)}")
        return self.store.under(prefix.removesuffix("/"))

    def put_font(self, data: bytes) -> common_pb2.FontSource:
        key = f"{_FONTS}/{checksum(data)}"
        if not self.store.exists(key):
            self.store.write(key, data)
        return common_pb2.FontSource(key=key)

    def pinned(self, font: common_pb2.FontSource) -> common_pb2.FontSource:
        """The same font under a key whose content cannot change."""
        if not font.WhichOneof("source"):
            raise InputError("the request has no font")
        if font.HasField("data"):
            return self.put_font(font.data)
        limits.check_size("the font", self.store.size(font.key), MAX_FONT_BYTES)
        if font.key.startswith(f"{_FONTS}/"):
            return common_pb2.FontSource(key=font.key)
        return self.put_font(self.store.read(font.key))

    def read(self, key: str) -> bytes:
        """One of the service's own objects. A damaged one is dropped, so that it is made again."""
        try:
            return self.store.read(key)
        except DamagedObjectError:
            self.store.delete(key)
            raise

    def put_files(self, key: str, files: Mapping[str, bytes]) -> None:
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as bundle:
            for name, data in files.items():
                bundle.writestr(zipfile.ZipInfo(name), data)
        self.store.write(key, buffer.getvalue())

    def read_files(self, key: str) -> dict[str, bytes]:
        with zipfile.ZipFile(io.BytesIO(self.read(key))) as bundle:
            return {name: bundle.read(name) for name in bundle.namelist()}

    def bind_request_id(self, request_id: str, request: Message) -> None:
        """Refuses an id that has stood for a different request."""
        if not request_id:
            return
        if len(request_id) > _LONGEST_REQUEST_ID:
            raise InputError(f"a request id has at most {_LONGEST_REQUEST_ID} characters")
        key = f"{_REQUESTS}/{checksum(request_id.encode())}"
        content = fingerprint(request, request.DESCRIPTOR.name).encode()
        try:
            if self.read(key) != content:
                raise ReusedRequestIdError("this request id was used for a different request")
        except MissingObjectError:
            self.store.write(key, content)
