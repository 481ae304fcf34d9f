"""One interface to stored objects, over a local folder or any S3 service."""

from pathlib import Path

from glyphsmith.errors import InputError
from glyphsmith.storage.folder import FolderStore
from glyphsmith.storage.store import (
    DamagedObjectError,
    MissingObjectError,
    ObjectInfo,
    Store,
    StoreError,
    StoreUnavailableError,
    checksum,
)

__all__ = [
    "DamagedObjectError",
    "MissingObjectError",
    "ObjectInfo",
    "Store",
    "StoreError",
    "StoreUnavailableError",
    "checksum",
    "open_store",
]


def open_store(uri: str | Path) -> Store:
    """The store at a folder's path or at `s3://bucket/prefix`. Nothing is contacted yet."""
    scheme, separator, location = str(uri).partition("://")
    if not separator:
        return FolderStore(Path(uri))
    if scheme != "s3":
        raise InputError(f"{uri} is neither a folder nor an s3:// prefix")
    from glyphsmith.storage.s3 import S3Store

    bucket, _, prefix = location.partition("/")
    return S3Store(bucket, prefix.strip("/"))
