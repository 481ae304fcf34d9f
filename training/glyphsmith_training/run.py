"""A training run's folder: its settings, its newest checkpoint, its model so far, and logs."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import safetensors.torch
import torch
from pydantic import BaseModel, ValidationError

from glyphsmith.errors import InputError
from glyphsmith.imaging.canvas import Script
from glyphsmith.model.bundle import CARD, RELEASED, Bundle, Description
from glyphsmith.model.config import NetworkConfig, PublishedConfig
from glyphsmith.storage import Store
from glyphsmith_training.board import write_events
from glyphsmith_training.learner import Learner
from glyphsmith_training.presets import PresetName, VariantName

_SETTINGS, _CHECKPOINT = "run.json", "checkpoint.safetensors"
MODEL_FOLDER = "model"
_BOARD_FOLDER = "tensorboard"


class Settings(BaseModel, frozen=True):
    """Everything that decides the weights. Its version also covers the checkpoint beside it."""

    format_version: Literal[1] = 1
    # A checksum of the training shards, so a dataset may move but not change.
    dataset: str
    preset: PresetName
    # The version of the bundle that the run started from, if any.
    init: str | None
    steps: int
    fonts_per_batch: int
    learning_rate: float
    seed: int
    workers: int
    without: tuple[Script, ...] = ()
    variant: VariantName = "full"


class Run:
    def __init__(self, store: Store) -> None:
        self._store = store

    def settings(self) -> Settings | None:
        """None until the run has begun."""
        if not self._store.exists(_SETTINGS):
            return None
        try:
            return Settings.model_validate_json(self._store.read(_SETTINGS))
        except ValidationError as error:
            raise InputError(f"the run in {self._store.uri} is damaged or newer") from error

    def begin(self, settings: Settings) -> None:
        """Starts the run, or makes sure that it is the same one being resumed."""
        if (before := self.settings()) is None:
            self._store.write(_SETTINGS, settings.model_dump_json(indent=2).encode())
            return
        if changed := [name for name, value in settings if getattr(before, name) != value]:
            raise InputError(
                f"the run in {self._store.uri} has other settings ({', '.join(changed)}); "
                "repeat them to resume it, or choose another place"
            )

    def starting_model(self, uri: str | None) -> Bundle:
        """With no `uri`, the bundled model: for a run that has begun, the one bundled then."""
        before = self.settings()
        return Bundle.read(uri or RELEASED.get(before.init or "" if before else ""))

    def network_config(self) -> NetworkConfig | PublishedConfig | None:
        """The sizes of the network in the checkpoint, if there is one."""
        if not self._store.exists(_CHECKPOINT):
            return None
        return Description.model_validate_json(self._store.read(f"{MODEL_FOLDER}/{CARD}")).network

    def log(self, step: int, metrics: Mapping[str, float], samples: Sequence[torch.Tensor]) -> None:
        write_events(self._store.under(_BOARD_FOLDER), step, metrics, samples)

    def restore(self, trainer: Learner[Any, Any]) -> int:
        """Returns the number of steps already taken."""
        if not self._store.exists(_CHECKPOINT):
            return 0
        saved = safetensors.torch.load(self._store.read(_CHECKPOINT))
        for name, tensor in trainer.state().items():
            tensor.copy_(saved[name])
        return int(saved["step"])

    def save(self, trainer: Learner[Any, Any], step: int, glyphs_seen: int) -> None:
        state = {name: tensor.cpu().contiguous() for name, tensor in trainer.state().items()}
        if not all(tensor.isfinite().all() for tensor in state.values()):
            raise InputError(f"training diverged by step {step}; lower the learning rate")
        # The model goes first: a checkpoint of the last step means that the run is finished.
        Bundle.of(trainer.average, glyphs_seen).write(self._store.under(MODEL_FOLDER))
        self._store.write(_CHECKPOINT, safetensors.torch.save(state | {"step": torch.tensor(step)}))
