"""From a style to finished glyphs: assemble or draw, check, redraw, outline, and space."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from glyphsmith.assembly.assembling import Assembled, assemble, assemble_into
from glyphsmith.assembly.library import Library
from glyphsmith.glyph import Failure, Method, NewGlyph
from glyphsmith.imaging.canvas import SIZE, Images, Script, script_of
from glyphsmith.imaging.registration import blur, crushes, warp
from glyphsmith.model.attempts import Attempt, is_crisp, judged
from glyphsmith.model.network import Layout, MXFont, StyleCode
from glyphsmith.model.pen import Pen
from glyphsmith.model.placing import place
from glyphsmith.model.recall import Memory, Recall, Recollection, without_ink
from glyphsmith.model.spacing import Span
from glyphsmith.model.style import ScriptStyle, Style
from glyphsmith.model.threads import Threads
from glyphsmith.outlines.tracing import trace

# Kernels are chosen by batch size, so batches have fixed sizes, padded if need be, and a glyph has
# the same bits whatever it is drawn with. Redrawing goes one glyph at a time.
RECALLED_AT_ONCE, _BATCH = 8, 2
# In flow cells. A flow this smooth keeps the font's proportions and cannot fold a stroke away.
_GENTLE_BLURS = (2.5, 7.0)


class Drawer:
    """Draws in one style, from any number of threads."""

    def __init__(self, network: MXFont, style: Style, threads: Threads) -> None:
        self._network, studied = network, self._read(style)
        self._untuned, self._pen = Pen(network.restyler), Pen(network.restyler)
        if tuned := style.group("pen"):
            self._pen.load_state_dict(tuned)
        self._codes = {
            script: StyleCode(
                **{name: t.to(network.device) for name, t in style.group(f"code.{script}").items()}
            )
            for script in studied
        }
        self._recalls = {s: Recall(Memory(**style.group(f"memory.{s}")), threads) for s in studied}

    def _read(self, style: Style) -> set[Script]:
        """Takes what needs no network, and returns the scripts that the style was learned from."""
        self._description = style.description
        studied = {own.learned_from for own in self._description.scripts.values()}
        self._libraries = {s: Library.from_arrays(style.arrays, f"parts.{s}.") for s in studied}
        return studied

    @torch.no_grad()
    def draw(self, chars: Sequence[str]) -> list[NewGlyph | Failure]:
        results: dict[str, NewGlyph | Failure] = {}
        for script, own in self._description.scripts.items():
            mine = [c for c in chars if script_of(c) is script and own.source.draws(c)]
            if library := self._libraries.get(script):
                for char in mine:
                    if whole := assemble(library, char):
                        results[char] = self._assembled(char, whole, own, own.likeness)
                mine = [char for char in mine if char not in results]
            for start in range(0, len(mine), RECALLED_AT_ONCE):
                group = mine[start : start + RECALLED_AT_ONCE]
                results.update(zip(group, self._draw_group(group, own), strict=True))
        return [results.get(char) or Failure(char, self._why_not(char)) for char in chars]

    def _why_not(self, char: str) -> str:
        if (script := script_of(char)) is None:
            return "the model does not draw its script"
        if script not in self._description.scripts:
            return "the style was learned for other scripts"
        return "no source face has it"

    def _draw_group(self, chars: list[str], own: ScriptStyle) -> Iterator[NewGlyph | Failure]:
        sources = torch.zeros(RECALLED_AT_ONCE, 1, SIZE, SIZE)
        sources[: len(chars), 0] = torch.from_numpy(np.stack([*map(own.source.render, chars)]))
        batches = [slice(start, start + _BATCH) for start in range(0, len(chars), _BATCH)]
        layout = self._lay_out(sources, batches, self._codes[own.learned_from])
        if own.learned_from is own.source.script:
            padded = "".join(chars).ljust(RECALLED_AT_ONCE)
            recalled = self._recalls[own.learned_from](padded, sources, layout)
        else:
            recalled = without_ink(layout.flow)
        for rows in batches:
            yield from self._draw_batch(
                chars[rows], sources[rows], layout.rows(rows), recalled.rows(rows), own
            )

    def _lay_out(self, sources: Tensor, batches: list[slice], code: StyleCode) -> Layout:
        found = [self._network.lay_out_sources(sources[rows], code) for rows in batches]
        return Layout.joined(found + found[:1] * (len(sources) // _BATCH - len(found)))

    def _draw_batch(
        self,
        chars: list[str],
        sources: Tensor,
        layout: Layout,
        recalled: Recollection,
        own: ScriptStyle,
    ) -> Iterator[NewGlyph | Failure]:
        _, context, style = layout
        warped = warp(sources, recalled.flow)
        drawn = self._pen(warped, recalled.hint(warped), context, style).sigmoid()
        crushed, ink = crushes(recalled.flow, warped), recalled.full_size_ink()

        def attempts(i: int) -> Iterator[Attempt]:
            """Ever more cautious."""
            row, blank = slice(i, i + 1), torch.zeros_like(warped[:1])
            if recalled.trust[i].all() and is_crisp(ink[row]):
                yield judged(drawn[row], ink[row], own, 1)
            if not crushed[i]:
                yield judged(drawn[row], warped[row], own, 1)
            if not crushed[i] and recalled.trust[i].any():
                redrawn = self._pen(warped[row], blank, context[row], style).sigmoid()
                yield judged(redrawn, warped[row], own, 0.85)
            for pen, faithfulness in ((self._pen, 0.7), (self._untuned, 0.5)):
                for smoothing in _GENTLE_BLURS:
                    gentle = warp(sources[row], blur(recalled.flow[row], smoothing))
                    redrawn = pen(gentle, blank, context[row], style).sigmoid()
                    yield judged(redrawn, gentle, own, faithfulness)
            yield judged(sources[row], sources[row], own, 0.35)

        for i, char in enumerate(chars):
            yield self._finish(char, sources[i, 0].numpy(), attempts(i), own)

    def _finish(
        self, char: str, source: Images, attempts: Iterator[Attempt], own: ScriptStyle
    ) -> NewGlyph | Failure:
        if max(source[[0, -1]].max(), source[:, [0, -1]].max()) > 0.5:
            return Failure(char, "it is too large for the model to draw")
        for image, verdict, faithfulness in attempts:
            if verdict.passed and (outline := trace(image, own.rules)):
                confidence = own.likeness * faithfulness * verdict.score
                library = self._libraries.get(own.source.script)
                if library and (
                    mixed := assemble_into(library, char, outline, own.source.han_form)
                ):
                    return self._assembled(char, mixed, own, confidence)
                outline, advance = place(
                    char, outline, Span.of(image), source, own, self._description
                )
                return NewGlyph(char, outline, advance, Method.GENERATE, confidence)
        return Failure(char, "every drawing of it was blank or broken")

    def _assembled(
        self, char: str, made: Assembled, own: ScriptStyle, confidence: float
    ) -> NewGlyph:
        box, source = made.outline.bounds, own.source.render(char)
        ink = Span(SIZE / 2 - box.left, box.right - SIZE / 2)
        outline, advance = place(char, made.outline, ink, source, own, self._description)
        return NewGlyph(char, outline, advance, Method.ASSEMBLE, confidence * made.score)
