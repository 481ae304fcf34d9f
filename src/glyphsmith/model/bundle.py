"""A trained model on disk: `model.json` describes and checksums `weights.safetensors`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, ValidationError

from glyphsmith.errors import ModelError
from glyphsmith.model.config import NetworkConfig, PublishedConfig
from glyphsmith.storage import DamagedObjectError, MissingObjectError, Store, checksum, open_store

if TYPE_CHECKING:
    from glyphsmith.model.network import MXFont
    from glyphsmith.model.published import PublishedNetwork
    from glyphsmith.model.weights import Network

# Every model that was ever bundled, by version: a stored style can only be drawn by its own.
RELEASED = {path.name: path for path in Path(__file__).with_name("bundled").iterdir()}
BUNDLED = RELEASED["23a5673f35b932d8"]
CARD, _WEIGHTS = "model.json", "weights.safetensors"


class Description(BaseModel, frozen=True):
    format_version: Literal[1] = 1
    network: NetworkConfig | PublishedConfig
    checksum: str
    glyphs_seen: int


@dataclass(frozen=True)
class Bundle:
    """Checked bytes. PyTorch, which takes seconds to import, is only needed for `network`."""

    description: Description
    weights: bytes

    @classmethod
    def of(cls, network: "Network", glyphs_seen: int) -> "Bundle":
        weights = network.weights()
        return cls(
            Description(
                network=network.config, checksum=checksum(weights), glyphs_seen=glyphs_seen
            ),
            weights,
        )

    @classmethod
    def read(cls, uri: str | Path | None = None) -> "Bundle":
        store = open_store(uri or BUNDLED)
        try:
            bundle = cls(Description.model_validate_json(store.read(CARD)), store.read(_WEIGHTS))
        except (MissingObjectError, DamagedObjectError) as error:
            raise ModelError(f"{store.uri} is not a whole model bundle: {error}") from error
        except ValidationError as error:
            raise ModelError(f"{CARD} in {store.uri} is damaged or of a newer format") from error
        if checksum(bundle.weights) != bundle.description.checksum:
            raise ModelError(f"the weights in {store.uri} do not match their checksum")
        return bundle

    @property
    def version(self) -> str:
        return self.description.checksum[:16]

    def write(self, store: Store) -> None:
        store.write(_WEIGHTS, self.weights)
        store.write(CARD, self.description.model_dump_json(indent=2).encode() + b"\n")

    def network(self) -> "MXFont | PublishedNetwork":
        return untrained(self.description.network).with_weights(self.weights)


def untrained(config: NetworkConfig | PublishedConfig) -> "MXFont | PublishedNetwork":
    from glyphsmith.model.network import MXFont
    from glyphsmith.model.published import PublishedNetwork

    return PublishedNetwork(config) if isinstance(config, PublishedConfig) else MXFont(config)
