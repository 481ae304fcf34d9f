"""The ways of answering a trial: the model's, and those that it has to beat."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from glyphsmith.charsets.han_forms import han_form
from glyphsmith.engine import StyleRequest, Tune
from glyphsmith.errors import FontError
from glyphsmith.glyph import NewGlyph
from glyphsmith.imaging.canvas import Frame, Images, Script
from glyphsmith.imaging.fitting import fit_source
from glyphsmith.imaging.rasteriser import Rasteriser
from glyphsmith.imaging.registration import overlap
from glyphsmith.imaging.sources import Source
from glyphsmith.model.engine import LocalEngine
from glyphsmith.outlines.tracing import trace
from glyphsmith_training.datasets.manifest import ShardEntry
from glyphsmith_training.evaluation import pictures
from glyphsmith_training.evaluation.suite import faces_in
from glyphsmith_training.evaluation.trials import Trial

# One image for each character asked for, blank where there is no answer.
Contestant = Callable[[Trial], Images]


def real_glyphs(trial: Trial) -> Images:
    return pictures.of_font(trial.specimen.font, trial.chars)


def untouched_source(trial: Trial) -> Images:
    return np.stack([_placed(Source(trial.task.asked), Frame(), char) for char in trial.chars])


def fitted_source(trial: Trial) -> Images:
    """The nearest Noto face and weight, at the references' size, slant and position."""
    form = han_form((), frozenset(trial.references))
    fit = fit_source(trial.specimen.font, trial.task.shown, trial.references, form)
    source = fit.source
    if trial.task.is_cross_lingual:
        source = Source(trial.task.asked, source.serif, weight=source.weight)
    return np.stack([_placed(source, fit.frame, char) for char in trial.chars])


def model(engine: LocalEngine, tune: Tune, wanted: str) -> Contestant:
    """The product's own drawing stage, tuned for as long as a request for `wanted` would be."""

    def answer(trial: Trial) -> Images:
        try:
            style = engine.encode_style(StyleRequest(trial.font, chars=wanted, tune=tune))
        except FontError:
            return blanks(trial)
        return np.stack(
            [
                pictures.of_outline(glyph.outline, style.upem, glyph.advance)
                if isinstance(glyph, NewGlyph)
                else pictures.BLANK
                for glyph in engine.generate(style, trial.chars)
            ]
        )

    return answer


class NearestTrainingFont:
    """Answers from the training face that best overlaps the references, as rote learning would.

    Shards lack the test characters, so the faces are read from the folders that they came from.
    """

    def __init__(self, trained: Sequence[ShardEntry], folders: Sequence[Path], script: Script):
        self.files = {
            (path, shard.face)
            for shard in trained
            for folder in folders
            if shard.script is script and (path := folder / shard.file).is_file()
        }

    def __call__(self, trial: Trial) -> Images:
        shown = torch.from_numpy(pictures.of_font(trial.specimen.font, trial.references))[:, None]

        def likeness(font: Rasteriser) -> float:
            own = torch.from_numpy(pictures.of_font(font, trial.references))[:, None]
            return float(overlap(own, shown).mean())

        able = [
            font for font in self._fonts if all(map(font.draws, trial.chars + trial.references))
        ]
        return pictures.of_font(max(able, key=likeness), trial.chars) if able else blanks(trial)

    @cached_property
    def _fonts(self) -> list[Rasteriser]:
        return [
            Rasteriser(face.sfnt, face.index)
            for path in sorted({path for path, _ in self.files})
            for face in faces_in(path)
            if (path, f"{face.family} {face.style}") in self.files
        ]


def blanks(trial: Trial) -> Images:
    return np.stack([pictures.BLANK] * len(trial.chars))


def _placed(source: Source, frame: Frame, char: str) -> Images:
    """Traced, as the model's drawings are, so that the edges give neither an advantage."""
    to_ems = frame.to_canvas(source.script, 1, 0).inverse()
    return pictures.of_outline(trace(source.render(char)).transformed(to_ems))
