"""From a style to finished glyphs: draw, check, redraw what fails, outline, and space."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from glyphsmith.glyph import Failure, Method, NewGlyph
from glyphsmith.imaging.canvas import SIZE, Images, script_of
from glyphsmith.imaging.registration import blur
from glyphsmith.model.network import MXFont, StyleCode
from glyphsmith.model.placing import place
from glyphsmith.model.style import ScriptStyle, Style
from glyphsmith.outlines.tracing import trace
from glyphsmith.structure.check import check_structure

# Kernels are chosen by batch size, so every batch is padded to this one to give the same bits.
BATCH = 4
# In flow cells. A flow this smooth keeps the font's proportions and cannot fold a stroke away.
_GENTLE_BLUR = 3.0


class Drawer:
    """Draws in one style, from any number of threads."""

    def __init__(self, untuned: MXFont, style: Style) -> None:
        self._description = style.description
        self._network = untuned
        if "tuned" in style.arrays:
            weights = style.arrays["tuned"].tobytes()
            self._network = MXFont.with_weights(untuned.config, weights).to(untuned.device)
        self._codes = {
            script: StyleCode(
                *(
                    torch.tensor(style.arrays[f"code.{own.learned_from}.{name}"]).to(untuned.device)
                    for name in StyleCode._fields
                )
            )
            for script, own in self._description.scripts.items()
        }

    def draw(self, chars: Sequence[str]) -> list[NewGlyph | Failure]:
        results: dict[str, NewGlyph | Failure] = {}
        for script, own in self._description.scripts.items():
            mine = [c for c in chars if script_of(c) is script and own.source.draws(c)]
            for start in range(0, len(mine), BATCH):
                batch = mine[start : start + BATCH]
                results.update(zip(batch, self._draw_batch(batch, own), strict=True))
        return [results.get(char) or Failure(char, self._why_not(char)) for char in chars]

    def _why_not(self, char: str) -> str:
        if (script := script_of(char)) is None:
            return "the model does not draw its script"
        if script not in self._description.scripts:
            return "the style was learned for other scripts"
        return "no source face has it"

    def _draw_batch(self, chars: list[str], own: ScriptStyle) -> list[NewGlyph | Failure]:
        sources = np.stack([own.source.render(char) for char in chars])
        results: dict[int, NewGlyph | Failure] = {}
        pending = list(range(len(chars)))
        for drawn, expected, share in self._attempts(sources, own):
            verdicts = check_structure(drawn[pending], expected[pending], own.tolerance)
            for i, verdict in zip(pending, verdicts, strict=True):
                outline = trace(drawn[i], own.rules) if verdict.passed else None
                if outline:
                    placed = place(chars[i], outline, sources[i], own, self._description)
                    confidence = own.likeness * share * verdict.score
                    results[i] = NewGlyph(chars[i], *placed, Method.GENERATE, confidence)
                else:
                    fault = verdict.reason or "blank"
                    results[i] = Failure(chars[i], f"its drawing failed the check ({fault})")
            if not (pending := [i for i in pending if isinstance(results[i], Failure)]):
                break
        return [results[i] for i in range(len(chars))]

    def _attempts(
        self, sources: Images, own: ScriptStyle
    ) -> Iterator[tuple[Images, Images, float]]:
        """Ever more cautious drawings, what each should look like, and how much style it keeps."""
        batch = torch.zeros(BATCH, 1, SIZE, SIZE, device=self._network.device)
        batch[: len(sources), 0] = torch.from_numpy(sources)
        code = self._codes[own.source.script]
        with torch.no_grad():
            content = self._network.experts(batch).content
            drawn = self._network(batch, content, code)
        yield _images(drawn.logits.sigmoid()), _images(drawn.warped), 1
        with torch.no_grad():
            drawn = self._network(batch, content, code, blur(drawn.flow, _GENTLE_BLUR))
        yield _images(drawn.logits.sigmoid()), _images(drawn.warped), 0.75
        yield _images(drawn.warped), _images(drawn.warped), 0.4


def _images(batch: Tensor) -> Images:
    return batch[:, 0].contiguous().cpu().numpy()
