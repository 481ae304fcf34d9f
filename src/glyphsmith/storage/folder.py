"""A store that is a plain folder, so that its fonts and proofs open like any other files.

Checksums live in a hidden folder beside the files. A file and its checksum cannot be replaced in
one step, so the checksum goes first and names both the old and the new content: wherever a writer
is killed, the file on disk is one of the two.
"""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from glyphsmith.storage.store import (
    RESERVED_NAME,
    DamagedObjectError,
    MissingObjectError,
    ObjectInfo,
    Store,
    StoreError,
    StoreUnavailableError,
    checked_key,
    checksum,
)

_ABSENT = (FileNotFoundError, NotADirectoryError, IsADirectoryError)


class FolderStore(Store):
    def __init__(self, root: Path) -> None:
        self._root = root.expanduser().resolve()

    @property
    def uri(self) -> str:
        return str(self._root)

    def read(self, key: str) -> bytes:
        path = self._path(key)
        with _translated_errors(f"read {key!r}"):
            try:
                data = path.read_bytes()
                if not _is_intact(path, data):
                    # Writers may have passed between the two reads.
                    with _lock(path):
                        if not _is_intact(path, data := path.read_bytes()):
                            raise DamagedObjectError(f"{key!r} does not match its checksum")
            except _ABSENT:
                raise MissingObjectError(f"{key!r} is not in the store") from None
        return data

    def write(self, key: str, data: bytes) -> None:
        path = self._path(key)
        with _translated_errors(f"write {key!r}"):
            record = _checksum_path(path)
            record.parent.mkdir(parents=True, exist_ok=True)
            with _staged(record.parent, data) as staged, _lock(path):
                accepted = [checksum(data)]
                with suppress(FileNotFoundError):
                    accepted.append(checksum(path.read_bytes()))
                with _staged(record.parent, "\n".join(accepted).encode()) as staged_record:
                    staged_record.replace(record)
                staged.replace(path)

    def size(self, key: str) -> int:
        path = self._path(key)
        with _translated_errors(f"look for {key!r}"), suppress(*_ABSENT):
            if path.is_file():
                return path.stat().st_size
        raise MissingObjectError(f"{key!r} is not in the store")

    def delete(self, key: str) -> None:
        path = self._path(key)
        with _translated_errors(f"delete {key!r}"), suppress(*_ABSENT):
            path.unlink()
            _checksum_path(path).unlink()

    def objects(self) -> Iterator[ObjectInfo]:
        with _translated_errors("list the folder"):
            if self._root.is_dir():
                yield from _walk(self._root, "")

    def under(self, prefix: str) -> "FolderStore":
        return FolderStore(self._path(prefix))

    def _path(self, key: str) -> Path:
        return self._root / checked_key(key)


def _walk(folder: Path, prefix: str) -> Iterator[ObjectInfo]:
    # A folder sorts with its slash, as its keys do. Linked folders are skipped: they can loop.
    with os.scandir(folder) as entries:
        names = [entry.name + "/" * entry.is_dir(follow_symlinks=False) for entry in entries]
    for name in sorted(names):
        path = folder / name
        if name.endswith("/"):
            if path.name != RESERVED_NAME:
                yield from _walk(path, prefix + name)
        elif path.is_file():
            with suppress(FileNotFoundError):
                yield ObjectInfo(prefix + name, path.stat().st_size)


def _checksum_path(path: Path) -> Path:
    return path.parent / RESERVED_NAME / "sha256-v1" / path.name


def _lock(path: Path) -> FileLock:
    return FileLock(path.parent / RESERVED_NAME / "lock")


def _is_intact(path: Path, data: bytes) -> bool:
    try:
        return checksum(data).encode() in _checksum_path(path).read_bytes().split()
    except FileNotFoundError:
        return True


@contextmanager
def _staged(folder: Path, data: bytes) -> Iterator[Path]:
    """The data, safely on disk under a temporary name."""
    path = folder / f"{uuid.uuid4().hex}.partial"
    try:
        with path.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield path
    finally:
        path.unlink(missing_ok=True)


@contextmanager
def _translated_errors(action: str) -> Iterator[None]:
    """Messages reach remote callers, so they name the key and never the path."""
    try:
        yield
    except (PermissionError, FileExistsError, *_ABSENT) as error:
        raise StoreError(f"cannot {action}: {error.strerror}") from None
    except OSError as error:
        raise StoreUnavailableError(f"cannot {action}: {error.strerror}") from None
