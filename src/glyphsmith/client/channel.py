"""The connection to a server. It is encrypted unless it stays on this machine."""

from pathlib import Path
from typing import Any

import grpc
from pydantic import SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from glyphsmith.cluster import is_loopback
from glyphsmith.errors import InputError


class ConnectionSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GLYPHSMITH_", env_ignore_empty=True)

    token: SecretStr | None = None
    tls: bool | None = None
    ca_file: Path | None = None

    @classmethod
    def overridden_by(cls, **arguments: Any) -> "ConnectionSettings":
        try:
            return cls(**{name: value for name, value in arguments.items() if value is not None})
        except ValidationError:
            raise InputError("GLYPHSMITH_TLS must be on or off") from None

    def authorization(self) -> tuple[tuple[str, str], ...]:
        token = self.token.get_secret_value().strip() if self.token else ""
        if not (token.isascii() and token.isprintable()):
            raise InputError("the token must be one line of ASCII")
        return (("authorization", f"Bearer {token}"),) if token else ()


def uses_tls(host: str, settings: ConnectionSettings) -> bool:
    if settings.tls is not None:
        return settings.tls
    return settings.ca_file is not None or not is_loopback(host)


def open_channel(address: str, settings: ConnectionSettings) -> grpc.Channel:
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) > 65535:
        raise InputError(f"the server must be HOST:PORT, not {address!r}")
    options = [
        ("grpc.enable_http_proxy", not is_loopback(host)),
        # The default grows to two minutes, long after a restarted server is back.
        ("grpc.max_reconnect_backoff_ms", 2000),
    ]
    if not uses_tls(host, settings):
        return grpc.insecure_channel(address, options)
    try:
        authorities = settings.ca_file.read_bytes() if settings.ca_file else None
    except OSError as error:
        raise InputError(f"cannot read {settings.ca_file}: {error.strerror}") from None
    return grpc.secure_channel(address, grpc.ssl_channel_credentials(authorities), options)
