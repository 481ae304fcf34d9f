"""Drawing with the `paper` preset. It has no layout to recall and no pen to tune."""

from collections.abc import Iterator

import torch
from torch import Tensor

from glyphsmith.engine import SelfTest
from glyphsmith.glyph import Failure, NewGlyph
from glyphsmith.imaging.registration import crushes, overlap, warp
from glyphsmith.model.attempts import Attempt, judged
from glyphsmith.model.drawing import Drawer
from glyphsmith.model.network import Levels
from glyphsmith.model.published import PublishedNetwork
from glyphsmith.model.reconstruction import Lesson
from glyphsmith.model.references import References
from glyphsmith.model.style import Arrays, ScriptStyle, Style, as_arrays

# A glyph costs fifty times what it does in the compact network.
_ENCODED, _TESTED = 8, 4


@torch.no_grad()
def study(network: PublishedNetwork, references: References) -> tuple[Arrays, SelfTest]:
    """The style term, and a test on references that it leaves out if there are any to spare."""
    lesson = references.lesson
    term = network.encode_style(lesson.targets[:_ENCODED].to(network.device))
    stored = Levels(*(level.half() for level in term))
    test = lesson.rows(slice(-_TESTED, None))
    drawn = network(test.sources.to(network.device), term).cpu()
    likeness = round(float(overlap(drawn, test.targets).mean()), 3)
    return (
        as_arrays(f"code.{references.script}", stored._asdict()),
        SelfTest(references.script.value, len(drawn), likeness),
    )


class PublishedDrawer(Drawer):
    def __init__(self, network: PublishedNetwork, style: Style) -> None:
        self._published = network
        self._terms = {
            script: Levels(
                **{
                    name: level.to(network.device, torch.float32)
                    for name, level in style.group(f"code.{script}").items()
                }
            )
            for script in self._read(style)
        }

    def _draw_group(self, chars: list[str], own: ScriptStyle) -> Iterator[NewGlyph | Failure]:
        for char in chars:
            source = own.source.render(char)
            attempts = self._attempts(torch.from_numpy(source)[None, None], own)
            yield self._finish(char, source, attempts, own)

    def _attempts(self, source: Tensor, own: ScriptStyle) -> Iterator[Attempt]:
        term = self._terms[own.learned_from]
        drawn = self._published(source.to(self._published.device), term).cpu()
        # The decoder does not say where it moved the strokes, so registration has to find them.
        flow = Lesson.of(source, drawn).flow
        if not crushes(flow, expected := warp(source, flow)):
            yield judged(drawn, expected, own, 1)
        yield judged(source, source, own, 0.35)
