"""A server's settings. Every process of the cluster reads them from its environment."""

from typing import Any, Literal, Self

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from glyphsmith.cluster import is_loopback
from glyphsmith.errors import InputError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GLYPHSMITH_", env_ignore_empty=True, frozen=True)

    store: str
    model: str | None = None
    device: Literal["cpu", "cuda"] = "cpu"
    # Several, between commas, while one replaces another.
    token: SecretStr = SecretStr("")
    # Only an embedded cluster can narrow it: Serve itself listens everywhere.
    grpc_host: str = "::"
    # What each Encoder and Generator replica reserves. The share of a GPU applies off the CPU.
    replica_cpus: float = Field(0, ge=0)
    replica_gpus: float = Field(0.25, gt=0, le=1)
    cached_styles: int = Field(16, ge=1)
    # In flight through one proxy. Counting by method keeps slow calls from shutting out quick ones.
    calls_per_method: int = Field(48, ge=1)

    @classmethod
    def load(cls, **overrides: Any) -> Self:
        try:
            settings = cls(**{name: value for name, value in overrides.items() if value})
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"GLYPHSMITH_{str(fault['loc'][0]).upper()}: {fault['msg']}") from None
        if not settings.tokens and not is_loopback(settings.grpc_host):
            raise InputError(f"listening on {settings.grpc_host} needs GLYPHSMITH_TOKEN to be set")
        return settings

    @property
    def tokens(self) -> list[str]:
        return self.token.get_secret_value().replace(",", " ").split()
