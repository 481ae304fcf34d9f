"""A store in any S3 service, found through the usual AWS variables.

S3 shows an object only once all of it has arrived, and the checksum travels in the same request as
metadata, so writes are atomic without further work. The client's errors cannot be pickled and name
the endpoint, so none of them leaves this module.
"""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import certifi
import urllib3
from minio import Minio
from minio.credentials import providers as credentials
from minio.error import MinioException, S3Error
from minio.helpers import check_bucket_name

from glyphsmith.storage.store import (
    DamagedObjectError,
    MissingObjectError,
    ObjectInfo,
    Store,
    StoreError,
    StoreUnavailableError,
    checked_key,
    checksum,
)

_CHECKSUM_HEADER = "x-amz-meta-sha256"
_PASSING_CODES = {"SlowDown", "RequestTimeout"}


class S3Store(Store):
    def __init__(self, bucket: str, prefix: str = "", client: Minio | None = None) -> None:
        try:
            check_bucket_name(bucket)
            self._client = client or _connect()
        except ValueError as error:
            raise StoreError(f"cannot open s3://{bucket}: {error}") from None
        self._bucket = bucket
        self._prefix = f"{checked_key(prefix)}/" if prefix else ""

    def __reduce__(self) -> tuple[Any, ...]:
        # Credentials stay behind: the receiving process uses its own environment.
        return S3Store, (self._bucket, self._prefix.removesuffix("/"))

    @property
    def uri(self) -> str:
        return f"s3://{self._bucket}/{self._prefix}".removesuffix("/")

    def read(self, key: str) -> bytes:
        with _translated_errors("read", key):
            response = self._client.get_object(self._bucket, self._name(key))
            try:
                data = response.read()
            finally:
                response.release_conn()
        if response.headers.get(_CHECKSUM_HEADER) not in (None, checksum(data)):
            raise DamagedObjectError(f"{key!r} does not match its checksum")
        return data

    def write(self, key: str, data: bytes) -> None:
        with _translated_errors("write", key):
            self._client.put_object(
                self._bucket,
                self._name(key),
                io.BytesIO(data),
                len(data),
                # So that a link to a proof opens it.
                content_type="text/html" if key.endswith(".html") else "application/octet-stream",
                metadata={_CHECKSUM_HEADER: checksum(data)},
            )

    def size(self, key: str) -> int:
        with _translated_errors("look for", key):
            return self._client.stat_object(self._bucket, self._name(key)).size or 0

    def delete(self, key: str) -> None:
        with _translated_errors("delete", key):
            self._client.remove_object(self._bucket, self._name(key))

    def objects(self) -> Iterator[ObjectInfo]:
        with _translated_errors("list", "*"):
            for entry in self._client.list_objects(self._bucket, self._prefix, recursive=True):
                # Consoles store an empty object ending in a slash to stand for a folder.
                if entry.object_name and not entry.is_dir:
                    yield ObjectInfo(entry.object_name.removeprefix(self._prefix), entry.size or 0)

    def under(self, prefix: str) -> "S3Store":
        return S3Store(self._bucket, self._name(prefix), self._client)

    def _name(self, key: str) -> str:
        return self._prefix + checked_key(key)


def _connect() -> Minio:
    endpoint = urllib3.util.parse_url(
        os.environ.get("AWS_ENDPOINT_URL") or "https://s3.amazonaws.com"
    )
    # The client's own pool waits five minutes for a store that has stopped.
    pool = urllib3.PoolManager(
        timeout=urllib3.Timeout(connect=3, read=20),
        retries=urllib3.Retry(total=2, backoff_factor=0.2, status_forcelist=(500, 502, 503, 504)),
        maxsize=32,
        ca_certs=os.environ.get("AWS_CA_BUNDLE") or certifi.where(),
    )
    providers: list[credentials.Provider] = [
        credentials.EnvAWSProvider(),
        credentials.AWSConfigProvider(),
    ]
    if os.environ.get("AWS_EC2_METADATA_DISABLED", "").lower() == "false":
        providers.append(credentials.IamAwsProvider())
    return Minio(
        endpoint.netloc or "",
        secure=endpoint.scheme != "http",
        region=os.environ.get("AWS_REGION"),
        http_client=pool,
        credentials=credentials.ChainedProvider(providers),
    )


@contextmanager
def _translated_errors(verb: str, key: str) -> Iterator[None]:
    failure = f"cannot {verb} {key!r}"
    try:
        yield
    except S3Error as error:
        if error.code == "NoSuchKey":
            raise MissingObjectError(f"{key!r} is not in the store") from None
        is_passing = error.code in _PASSING_CODES or error.response.status >= 500
        kind = StoreUnavailableError if is_passing else StoreError
        raise kind(f"{failure}: the store answered {error.code}") from None
    except (MinioException, urllib3.exceptions.HTTPError, OSError):
        raise StoreUnavailableError(f"{failure}: the store is not answering") from None
    except ValueError:
        # Names were checked before, so this is the chain of credentials coming up empty.
        raise StoreError(f"{failure}: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY") from None
