"""A dataset's table of contents. It is written last, so a dataset that has one is whole."""

from typing import Literal

from pydantic import BaseModel, ValidationError

from glyphsmith.errors import InputError
from glyphsmith.imaging.canvas import Frame, Script
from glyphsmith.imaging.sources import Source
from glyphsmith.storage import MissingObjectError, Store

MANIFEST_KEY = "manifest.json"
Split = Literal["train", "test"]


class ShardEntry(BaseModel, frozen=True):
    """One face's glyphs of one script."""

    key: str
    checksum: str
    file: str
    face: str
    family: str
    licence: str
    split: Split
    script: Script
    chars: str
    source: Source
    frame: Frame
    # Each tag, and who or what made it.
    tags: dict[str, str] = {}


class Rejection(BaseModel, frozen=True):
    file: str
    reason: str


class Manifest(BaseModel, frozen=True):
    format_version: Literal[1] = 1
    shards: tuple[ShardEntry, ...]
    components: dict[str, tuple[str, ...]]
    rejected: tuple[Rejection, ...]


def read_manifest(store: Store) -> Manifest:
    try:
        return Manifest.model_validate_json(store.read(MANIFEST_KEY))
    except MissingObjectError:
        raise InputError(f"{store.uri} is not a dataset: it has no {MANIFEST_KEY}") from None
    except ValidationError as error:
        raise InputError(f"the manifest in {store.uri} is damaged or of a newer format") from error
