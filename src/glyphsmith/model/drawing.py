"""From a style to finished glyphs: assemble or draw, check, redraw, outline, and space."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np
import torch
from torch import Tensor

from glyphsmith.assembly.assembling import assemble, assemble_into
from glyphsmith.assembly.library import Library
from glyphsmith.glyph import Failure, Method, NewGlyph
from glyphsmith.imaging.canvas import SIZE, Images, Script, script_of
from glyphsmith.imaging.registration import blur, crushes, warp
from glyphsmith.model.attempts import Attempt, is_crisp, judged
from glyphsmith.model.confidence import AssemblySigns, DrawingSigns, doubt
from glyphsmith.model.network import Layout, MXFont, StyleCode
from glyphsmith.model.pen import Pen
from glyphsmith.model.placing import place, place_syllable
from glyphsmith.model.recall import Memory, Recall, Recollection, without_ink
from glyphsmith.model.spacing import Span
from glyphsmith.model.style import ScriptStyle, Style, Usual
from glyphsmith.model.threads import Threads
from glyphsmith.outlines.tracing import trace

# Kernels are chosen by batch size, so batches have fixed sizes, padded if need be, and a glyph has
# the same bits whatever it is drawn with. Redrawing goes one glyph at a time.
RECALLED_AT_ONCE, _BATCH = 8, 4
# In flow cells. A flow this smooth keeps the font's proportions and cannot fold a stroke away.
_GENTLE_BLURS = (2.5, 7.0)
_Results = list[NewGlyph | Failure]
_Mapper = Callable[[Callable[[list[str]], _Results], Iterable[list[str]]], Iterable[_Results]]


class Drawer:
    """Draws in one style, from any number of threads."""

    def __init__(self, network: MXFont, style: Style, threads: Threads) -> None:
        self._network, studied = network, self._read(style)
        self._take_pens(network, style.group("pen"))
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
        self._libraries = {
            script: Library.from_arrays(style.arrays, f"parts.{script}.", own.source.han_form)
            for script, own in self._description.scripts.items()
        }
        return studied

    def _take_pens(self, network: MXFont, tuned: dict[str, Tensor]) -> None:
        self._untuned, self._pen = Pen(network.restyler), Pen(network.restyler)
        if tuned:
            self._pen.load_state_dict(tuned)

    def draw(self, chars: Sequence[str], each: _Mapper = map) -> _Results:
        """`each` may spread the network's work over threads. Assembly is Python, and stays here."""
        results: dict[str, NewGlyph | Failure] = {}

        def to_draw(script: Script, own: ScriptStyle) -> Iterator[str]:
            for char in (char for char in chars if script_of(char) is script):
                if own.assembles and (glyph := self.assembled(char, own)):
                    results[char] = glyph
                elif own.source.draws(char):
                    yield char

        @torch.no_grad()
        def drawn(own: ScriptStyle, group: list[str]) -> _Results:
            return list(self._draw_group(group, own))

        for script, own in self._description.scripts.items():
            for found in each(partial(drawn, own), _groups(to_draw(script, own))):
                results.update((result.char, result) for result in found)
        return [results.get(char) or Failure(char, self._why_not(char)) for char in chars]

    def assembled(self, char: str, own: ScriptStyle) -> NewGlyph | None:
        """A syllable made wholly from the font's parts, which needs no drawing."""
        library = self._libraries.get(own.source.script)
        if not library or not (whole := assemble(library, char)):
            return None
        if whole.advance:
            to_font, advance = place_syllable(char, whole.advance, own, self._description)
        elif own.source.draws(char):
            ink, source = Span.of(whole.path.image()), own.source.render(char)
            to_font, advance = place(char, ink, source, own, self._description)
        else:
            return None
        usual = own.assembled or Usual(own.likeness, own.doubt)
        confidence = usual.confidence(doubt(AssemblySigns.of(library, whole)))
        outline = whole.path.transformed(to_font).outline()
        return NewGlyph(char, outline, advance, Method.ASSEMBLE, confidence)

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
        library = self._libraries.get(own.source.script)
        for attempt in attempts:
            if not (attempt.verdict.passed and (outline := trace(attempt.image, own.rules))):
                continue
            mixed = assemble_into(library, char, outline, own.source.han_form) if library else None
            usual, signs = Usual(own.likeness, own.doubt), DrawingSigns.of(attempt, mixed)
            # A cautious or soft drawing deserves a look, however well the font is imitated.
            confidence = usual.confidence(doubt(signs)) * attempt.faithfulness
            to_font, advance = place(char, Span.of(attempt.image), source, own, self._description)
            if mixed:
                outline = mixed.path.transformed(to_font).outline()
                return NewGlyph(char, outline, advance, Method.ASSEMBLE, confidence)
            return NewGlyph(
                char, outline.transformed(to_font), advance, Method.GENERATE, confidence
            )
        return Failure(char, "every drawing of it was blank or broken")


def _groups(chars: Iterator[str]) -> Iterator[list[str]]:
    while group := list(islice(chars, RECALLED_AT_ONCE)):
        yield group
