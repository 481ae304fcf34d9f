"""A task, cut into trials: four glyphs of one face are shown, and others are asked for."""

import random
from dataclasses import dataclass
from functools import cached_property

import uharfbuzz as hb

from glyphsmith.errors import InputError
from glyphsmith.imaging.canvas import Script, script_of
from glyphsmith_training.evaluation.suite import REFERENCES, Specimen, Suite

_ASKED = 12


@dataclass(frozen=True)
class Task:
    shown: Script
    asked: Script

    @classmethod
    def parse(cls, text: str) -> "Task":
        """`han`, or `han:hangul` for Han references and Hangul output."""
        shown, _, asked = text.partition(":")
        try:
            return cls(Script(shown), Script(asked or shown))
        except ValueError:
            scripts = ", ".join(Script)
            raise InputError(f"{text!r} is no task; name one of {scripts}, or two as A:B") from None

    @property
    def is_cross_lingual(self) -> bool:
        return self.shown is not self.asked

    def __str__(self) -> str:
        return f"{self.shown}-to-{self.asked}" if self.is_cross_lingual else str(self.shown)


@dataclass(frozen=True)
class Trial:
    task: Task
    specimen: Specimen
    references: str
    chars: str

    @cached_property
    def font(self) -> bytes:
        """The face with nothing left but the references."""
        plan = hb.SubsetInput()
        plan.unicode_set.update(set(map(ord, self.references)))
        plan.layout_feature_tag_set.clear()
        data: bytes = hb.subset(self.specimen.face.shaper.face, plan).blob.data
        return data


def plan_trials(task: Task, styles: Suite, contents: Suite, draws: int) -> list[Trial]:
    """One for each face and draw. A draw has its own references and its own characters."""
    trials = []
    for number, specimen in enumerate(styles.specimens):
        pool = [char for char in specimen.others if script_of(char) is task.shown]
        pool = pool if len(pool) >= REFERENCES else list(specimen.practice)
        scored = contents.chars if task.is_cross_lingual else specimen.scored
        count = min(_ASKED, len(scored))
        for draw in range(draws):
            references = random.Random(f"{specimen.name} {draw}").sample(pool, REFERENCES)
            start = (
                (number + draw * len(styles.specimens)) * count
                if task.is_cross_lingual
                else draw * count
            )
            chars = (scored[(start + i) % len(scored)] for i in range(count))
            trials.append(Trial(task, specimen, "".join(references), "".join(chars)))
    return trials
