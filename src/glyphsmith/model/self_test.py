"""The self-test: making some of the font's own glyphs as if it lacked them.

They go the whole way that a new glyph goes: assembled or drawn, checked, traced and spaced. They
were kept out of tuning, and neither recall nor assembly may see them.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from glyphsmith.assembly.paths import Path
from glyphsmith.engine import SelfTest
from glyphsmith.glyph import Failure, NewGlyph
from glyphsmith.imaging.canvas import Images
from glyphsmith.model.drawing import Drawer
from glyphsmith.model.network import MXFont
from glyphsmith.model.references import References
from glyphsmith.model.style import ScriptStyle, Style, Usual
from glyphsmith.model.tuning import Exercise

# Until the test has run. A glyph's confidence is then this to the power of its doubt.
UNTESTED = 0.1
_AT_ONCE = 8


class _Outcome(NamedTuple):
    overlap: float
    doubt: float


class _Rehearsal(Drawer):
    def __init__(self, network: MXFont, style: Style, exercise: Exercise) -> None:
        self._exercise = exercise
        self._read(style)
        # With too few glyphs to spare any, all are tested, with a pen that was not tuned on them.
        self._take_pens(network, style.group("pen") if exercise.first else {})

    def withhold(self, chars: Sequence[str], own: ScriptStyle) -> None:
        if library := self._libraries.get(own.source.script):
            self._libraries[own.source.script] = library.without(chars)

    def redraw(self, chars: Sequence[str], own: ScriptStyle) -> Iterator[NewGlyph | Failure]:
        lesson, layout, recalled, _ = self._exercise
        for start in range(0, len(chars), _AT_ONCE):
            rows = slice(start, min(start + _AT_ONCE, len(chars)))
            yield from self._draw_batch(
                list(chars[rows]), lesson.sources[rows], layout.rows(rows), recalled.rows(rows), own
            )


@torch.no_grad()
def self_test(
    network: MXFont, style: Style, references: References, exercise: Exercise
) -> tuple[SelfTest, ScriptStyle]:
    """Also returns the script's style, with what the test showed."""
    script, chars = references.script, references.chars[: exercise.first or None]
    own, rehearsal = style.description.scripts[script], _Rehearsal(network, style, exercise)
    rehearsal.withhold(chars, own)
    truths = dict(zip(chars, exercise.lesson.targets[:, 0].numpy(), strict=False))

    def outcome(glyph: NewGlyph | Failure) -> _Outcome:
        if isinstance(glyph, Failure):
            return _Outcome(0, 1)
        to_canvas = own.frame.to_canvas(script, style.upem, glyph.advance)
        image = Path.of(glyph.outline).transformed(to_canvas).image()
        return _Outcome(
            _overlap(image, truths[glyph.char]), math.log(glyph.confidence + 1e-99, UNTESTED)
        )

    drawn = {glyph.char: outcome(glyph) for glyph in rehearsal.redraw(chars, own)}
    whole = {char: outcome(glyph) for char in chars if (glyph := rehearsal.assembled(char, own))}
    likeness, doubt = _usual([*drawn.values()])
    assembled = _usual([*whole.values()]) if whole else None
    own = own.model_copy(update={"likeness": likeness, "doubt": doubt, "assembled": assembled})
    made = drawn | whole if own.assembles else drawn
    return SelfTest(script.value, len(made), _usual([*made.values()]).likeness), own


def _overlap(a: Images, b: Images) -> float:
    return float(np.minimum(a, b).sum() / max(1, np.maximum(a, b).sum()))


def _usual(outcomes: list[_Outcome]) -> Usual:
    return Usual(*np.mean(outcomes, 0).round(3).tolist())
