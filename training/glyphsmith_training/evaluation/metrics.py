"""From drawn glyphs to one row of a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from pydantic import BaseModel
from torch import Tensor
from torch.nn import functional

from glyphsmith.imaging.canvas import Images
from glyphsmith.imaging.registration import blur, overlap
from glyphsmith_training.evaluation import pictures
from glyphsmith_training.evaluation.judges import Judge, Judges
from glyphsmith_training.evaluation.trials import Trial


class Row(BaseModel, frozen=True):
    """Shares are from 0 to 1. A glyph that was not made is scored as blank, and is wrong."""

    name: str
    made: float
    style: float
    content: float
    both: float
    both_by_face: tuple[float, ...]
    fid: float
    # These three need the designer's glyph, which a cross-lingual task does not have.
    perceptual: float | None = None
    ssim: float | None = None
    iou: float | None = None


@dataclass(frozen=True)
class Panel:
    """Style is judged in the script that was shown, and content in the one that was asked for."""

    shown: Judges
    asked: Judges

    def score(self, name: str, trials: Sequence[Trial], drawn: Sequence[Images]) -> Row:
        specimens = self.shown.suite.specimens
        styles = torch.tensor([specimens.index(t.specimen) for t in trials for _ in t.chars])
        chars = torch.tensor([self.asked.suite.chars.index(c) for t in trials for c in t.chars])
        images = _stacked(drawn)
        made = images.flatten(1).any(1)
        style_logits, style_features = _read(self.shown.style, images)
        content_logits, content_features = _read(self.asked.content, images)
        style = made & (style_logits.argmax(1) == styles)
        content = made & (content_logits.argmax(1) == chars)
        both = (style & content).float()

        distances = map(frechet_distance, (style_features, content_features), self._real_features)
        row = Row(
            name=name,
            made=float(made.float().mean()),
            style=float(style.float().mean()),
            content=float(content.float().mean()),
            both=float(both.mean()),
            both_by_face=tuple(float(both[styles == n].mean()) for n in range(len(specimens))),
            fid=2 / sum(1 / max(distance, 1e-9) for distance in distances),
        )
        if trials[0].task.is_cross_lingual:
            return row
        truth = _stacked([pictures.of_font(trial.specimen.font, trial.chars) for trial in trials])
        pairs = list(zip(images.split(64), truth.split(64), strict=True))
        measures = {"perceptual": self._perceptual, "ssim": ssim, "iou": overlap}
        return row.model_copy(
            update={
                name: float(torch.cat([measure(*pair) for pair in pairs]).mean())
                for name, measure in measures.items()
            }
        )

    @cached_property
    def _real_features(self) -> tuple[Tensor, Tensor]:
        return (
            _read(self.shown.style, _real_glyphs(self.shown))[1],
            _read(self.asked.content, _real_glyphs(self.asked))[1],
        )

    def _perceptual(self, a: Tensor, b: Tensor) -> Tensor:
        """LPIPS's formula (Zhang et al., 2018) with equal weights, on the two judges' layers."""
        layers = [
            (functional.normalize(x) - functional.normalize(y)).square().sum(1).mean((1, 2))
            for judge in (self.shown.style, self.asked.content)
            for x, y in zip(judge(a).maps, judge(b).maps, strict=True)
        ]
        return torch.stack(layers).mean(0)


def frechet_distance(a: Tensor, b: Tensor) -> float:
    """Between Gaussians fitted to two sets of feature rows."""
    a, b = a.double(), b.double()
    spread_a, spread_b = a.T.cov(), b.T.cov()
    shared = torch.linalg.eigvals(spread_a @ spread_b).real.clamp_min(0).sqrt().sum()
    apart = (a.mean(0) - b.mean(0)).square().sum()
    return max(0.0, float(apart + spread_a.trace() + spread_b.trace() - 2 * shared))


def ssim(a: Tensor, b: Tensor) -> Tensor:
    """Structural similarity (Wang et al., 2004) of each pair, as black ink on white paper."""
    a, b = 1 - a, 1 - b
    mean_a, mean_b, aa, bb, ab = (blur(x, 1.5) for x in (a, b, a * a, b * b, a * b))
    means, squares = mean_a * mean_b, mean_a**2 + mean_b**2
    luminance = (2 * means + 0.01**2) / (squares + 0.01**2)
    structure = (2 * (ab - means) + 0.03**2) / (aa + bb - squares + 0.03**2)
    return (luminance * structure).mean((1, 2, 3))


def standard_error(values: Sequence[float]) -> float:
    return float(np.std(values, ddof=1) / np.sqrt(len(values)))


def _stacked(images: Sequence[Images]) -> Tensor:
    return torch.from_numpy(np.concatenate(images))[:, None]


def _real_glyphs(judges: Judges) -> Tensor:
    return _stacked([pictures.of_font(s.font, s.scored) for s in judges.suite.specimens])


def _read(judge: Judge, images: Tensor) -> tuple[Tensor, Tensor]:
    logits, features = zip(*(judge(piece)[:2] for piece in images.split(64)), strict=True)
    return torch.cat(logits), torch.cat(features)
