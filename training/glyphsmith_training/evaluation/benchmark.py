"""The paper's protocol from end to end. What does not depend on the model is made only once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from glyphsmith.engine import Progress, Tune, no_progress
from glyphsmith.errors import InputError
from glyphsmith.imaging.canvas import Images, Script
from glyphsmith.model.engine import LocalEngine
from glyphsmith.storage import Store, checksum
from glyphsmith_training.datasets.manifest import read_manifest
from glyphsmith_training.datasets.provenance import font_files
from glyphsmith_training.evaluation import contestants, pictures
from glyphsmith_training.evaluation.contestants import Contestant
from glyphsmith_training.evaluation.judges import Judges
from glyphsmith_training.evaluation.metrics import Panel, Row
from glyphsmith_training.evaluation.suite import Candidate, Suite, choose_suite, unseen_faces
from glyphsmith_training.evaluation.tables import Table
from glyphsmith_training.evaluation.trials import Task, Trial, plan_trials

# Raise the number when a change to the protocol would change anything stored under it.
_CACHE = "cache/v1"
_SHEET_GLYPHS = 8


@dataclass(frozen=True)
class Protocol:
    # Folders of test fonts, and those that the dataset was built from.
    fonts: Sequence[Path]
    library: Sequence[Path]
    styles: int
    draws: int
    classifier_steps: int


@dataclass(frozen=True)
class Entry:
    """A model under one way of tuning, which makes one row."""

    name: str
    engine: LocalEngine
    tune: Tune


class Benchmark:
    def __init__(
        self, dataset: Store, protocol: Protocol, output: Store, progress: Progress = no_progress
    ) -> None:
        manifest = read_manifest(dataset)
        self._trained = [shard for shard in manifest.shards if shard.split == "train"]
        self._protocol, self._progress = protocol, progress
        # A training face under another family's name is not unseen.
        copies = tuple(f"/{left.file}" for left in manifest.rejected if "duplicate" in left.reason)
        found = (path.resolve() for _, path in font_files(protocol.fonts))
        self._paths = sorted({path for path in found if not path.as_posix().endswith(copies)})
        stamps = [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in self._paths]
        shards = [shard.checksum for shard in self._trained]
        key = _key(stamps, shards, protocol.styles, protocol.classifier_steps)
        self._cache = output.under(f"{_CACHE}/{key}")

    def suite(self, script: Script) -> Suite:
        def choose() -> bytes:
            suite = choose_suite(script, self._faces, self._trained, self._protocol.styles)
            return suite.model_dump_json().encode()

        return Suite.model_validate_json(self._cached(f"{script}.json", choose))

    def table(self, task: Task, entries: Sequence[Entry], sheets: Store) -> Table:
        """Also writes a sheet of the last entry's glyphs."""
        styles, contents = self.suite(task.shown), self.suite(task.asked)
        nearest = contestants.NearestTrainingFont(self._trained, self._protocol.library, task.shown)
        if not nearest.files:
            raise InputError(f"no {task.shown} font of the dataset was found; name its --library")
        panel = Panel(self._judges(styles), self._judges(contents))
        trials = plan_trials(task, styles, contents, self._protocol.draws)

        def baseline(name: str, contestant: Contestant) -> Row:
            def score() -> bytes:
                row = panel.score(name, trials, self._answers(name, contestant, trials))
                return row.model_dump_json().encode()

            key = _key(name, self._protocol.draws, sorted(nearest.files))
            return Row.model_validate_json(self._cached(f"{task}/{key}.json", score))

        rows = [] if task.is_cross_lingual else [baseline("Real glyphs", contestants.real_glyphs)]
        rows += [
            baseline("Untouched source", contestants.untouched_source),
            baseline("Fitted source", contestants.fitted_source),
            baseline("Nearest training font", nearest),
        ]
        for entry in entries:
            contestant = contestants.model(entry.engine, entry.tune, contents.chars)
            drawn = self._answers(entry.name, contestant, trials)
            rows.append(panel.score(entry.name, trials, drawn))
            sheets.write(f"{task}.png", self._sheet(trials, drawn))
        return Table.of(task, styles, contents, self._protocol.draws, rows)

    @cached_property
    def _faces(self) -> list[Candidate]:
        return unseen_faces(self._paths, self._trained)

    def _judges(self, suite: Suite) -> Judges:
        def train() -> bytes:
            self._progress(f"{suite.script} classifiers", 0, 1)
            judges = Judges.trained(suite, self._protocol.classifier_steps)
            self._progress(f"{suite.script} classifiers", 1, 1)
            return judges.to_bytes()

        return Judges.from_bytes(suite, self._cached(f"{suite.script}.safetensors", train))

    def _answers(self, name: str, contestant: Contestant, trials: list[Trial]) -> list[Images]:
        answers = []
        for trial in trials:
            answers.append(contestant(trial))
            self._progress(f"{trial.task}: {name}", len(answers), len(trials))
        return answers

    def _sheet(self, trials: list[Trial], drawn: list[Images]) -> bytes:
        """For each face's first draw: the references, the model's glyphs, and the designer's."""
        rows = []
        for trial, images in list(zip(trials, drawn, strict=True))[:: self._protocol.draws]:
            shown = pictures.of_font(trial.specimen.font, trial.references)
            parts = [shown, pictures.BLANK[None], images[:_SHEET_GLYPHS]]
            if not trial.task.is_cross_lingual:
                parts += [pictures.BLANK[None], contestants.real_glyphs(trial)[:_SHEET_GLYPHS]]
            rows.append((trial.specimen.name, np.concatenate(parts)))
        return pictures.sheet(rows)

    def _cached(self, key: str, make: Callable[[], bytes]) -> bytes:
        if not self._cache.exists(key):
            self._cache.write(key, make())
        return self._cache.read(key)


def _key(*parts: object) -> str:
    return checksum(ascii(parts).encode())[:16]
