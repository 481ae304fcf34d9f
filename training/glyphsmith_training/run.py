"""A training run's folder: its settings, its newest checkpoint, and its model so far."""

from typing import Literal

import safetensors.torch
import torch
from pydantic import BaseModel, ValidationError

from glyphsmith.errors import InputError
from glyphsmith.model.bundle import Bundle
from glyphsmith.storage import Store
from glyphsmith_training.trainer import Trainer

_SETTINGS, _CHECKPOINT = "run.json", "checkpoint.safetensors"
MODEL_FOLDER = "model"


class Settings(BaseModel, frozen=True):
    """Everything that decides the weights. Its version also covers the checkpoint beside it."""

    format_version: Literal[1] = 1
    # A checksum of the training shards, so a dataset may move but not change.
    dataset: str
    preset: Literal["compact", "tiny"]
    # The version of the bundle that the run started from, if any.
    init: str | None
    steps: int
    fonts_per_batch: int
    learning_rate: float
    seed: int
    workers: int


class Run:
    def __init__(self, store: Store) -> None:
        self._store = store

    def begin(self, settings: Settings) -> None:
        """Starts the run, or makes sure that it is the same one being resumed."""
        if not self._store.exists(_SETTINGS):
            self._store.write(_SETTINGS, settings.model_dump_json(indent=2).encode())
            return
        try:
            before = Settings.model_validate_json(self._store.read(_SETTINGS))
        except ValidationError as error:
            raise InputError(f"the run in {self._store.uri} is damaged or newer") from error
        if changed := [name for name, value in settings if getattr(before, name) != value]:
            raise InputError(
                f"the run in {self._store.uri} has other settings ({', '.join(changed)}); "
                "repeat them to resume it, or choose another place"
            )

    def restore(self, trainer: Trainer) -> int:
        """Returns the number of steps already taken."""
        if not self._store.exists(_CHECKPOINT):
            return 0
        saved = safetensors.torch.load(self._store.read(_CHECKPOINT))
        for name, tensor in trainer.state().items():
            tensor.copy_(saved[name])
        return int(saved["step"])

    def save(self, trainer: Trainer, step: int, glyphs_seen: int) -> None:
        # The model goes first: a checkpoint of the last step means that the run is finished.
        Bundle.of(trainer.average, glyphs_seen).write(self._store.under(MODEL_FOLDER))
        state = {name: tensor.cpu().contiguous() for name, tensor in trainer.state().items()}
        self._store.write(_CHECKPOINT, safetensors.torch.save(state | {"step": torch.tensor(step)}))
