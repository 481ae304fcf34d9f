"""What every store promises.

An object is bytes under a key such as `styles/ab12`. A write is atomic: a reader sees the old
object or the new one, even if the writer is killed. A write also records a SHA-256 that each read
checks. Objects that other programs put there have none, and are read as they are.
"""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

from glyphsmith.errors import GlyphsmithError, InputError

RESERVED_NAME = ".glyphsmith"
_LONGEST_KEY, _LONGEST_NAME = 900, 255


class StoreError(InputError):
    """The store cannot be used as named: no such bucket, no permission, a file in the way."""


class MissingObjectError(InputError):
    """Nothing is stored under the key."""


class DamagedObjectError(GlyphsmithError):
    """The object is not what was written."""


class StoreUnavailableError(GlyphsmithError):
    """The store did not answer. Trying again later may work."""


@dataclass(frozen=True)
class ObjectInfo:
    key: str
    size: int


class Store(ABC):
    """Stores can be pickled and shared between threads."""

    @property
    @abstractmethod
    def uri(self) -> str:
        """What `open_store` takes to open this store again, from any folder."""

    @abstractmethod
    def read(self, key: str) -> bytes: ...

    @abstractmethod
    def write(self, key: str, data: bytes) -> None: ...

    @abstractmethod
    def size(self, key: str) -> int: ...

    @abstractmethod
    def delete(self, key: str) -> None:
        """Deleting what is not there is no error."""

    @abstractmethod
    def objects(self) -> Iterator[ObjectInfo]:
        """Every object, lazily. Those of one folder come in the order of their keys."""

    @abstractmethod
    def under(self, prefix: str) -> "Store":
        """The part of this store whose keys begin with `prefix/`."""

    def exists(self, key: str) -> bool:
        try:
            self.size(key)
        except MissingObjectError:
            return False
        return True


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def checked_key(key: str) -> str:
    """The key itself, provided that it cannot name anything outside a store."""
    try:
        encoded = key.encode()
    except UnicodeEncodeError:
        raise InputError(f"the name {key!a} is not Unicode text") from None
    names = encoded.split(b"/")
    if len(encoded) > _LONGEST_KEY or max(map(len, names)) > _LONGEST_NAME:
        raise InputError(f"the name {key[:40]!r}... is too long")
    if (
        {b"", b".", b"..", RESERVED_NAME.encode()}.intersection(names)
        or "\\" in key
        or min(encoded) < ord(" ")
    ):
        raise InputError(f"{key!r} is not the name of something inside the store")
    return key
