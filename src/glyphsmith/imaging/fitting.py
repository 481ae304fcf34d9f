"""Fitting a source to a font: the nearest face and weight, and the frame that lines them up.

This needs no learning and already gives a usable glyph, so the model only has to add what is left.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from glyphsmith.imaging.canvas import SIZE, Frame, Images, Script
from glyphsmith.imaging.rasteriser import Rasteriser
from glyphsmith.imaging.registration import overlap, register, warp
from glyphsmith.imaging.sources import Source

_SLANTS = np.arange(-0.2, 0.56, 0.01)
_ITALIC_FROM = 0.08
# Handwriting overlaps a serif face by chance, so below this a serif has to win ever more clearly.
_CLOSE_OVERLAP = 0.55


@dataclass(frozen=True)
class Fit:
    source: Source
    frame: Frame
    # Overlap with the source after registration. Dingbats and mislabelled glyphs score low.
    agreement: float
    plain_overlap: float


def fit_source(
    font: Rasteriser, script: Script, chars: Sequence[str], han_form: str, file: str | None = None
) -> Fit:
    """`chars` are drawn by both the font and the source faces. A dozen or two are enough."""
    slant = _measure_slant(font, script, chars)
    italics = (False, True) if slant > _ITALIC_FROM and script is Script.LOWER else (False,)
    capitals = script is Script.LOWER and _lacks_ascenders(font)
    if file:
        return _fit(font, Source(script, capitals=capitals, file=file), chars, slant)
    fits = [
        _fit(font, Source(script, serif, italic, 400, han_form, capitals), chars, slant)
        for serif in (False, True)
        for italic in italics
    ]
    return max(fits, key=_merit)


def _merit(fit: Fit) -> float:
    # Registration can bend a sans stem into a small serif, which plain overlap still tells apart.
    margin = 0.01 + 0.2 * max(0, _CLOSE_OVERLAP - fit.plain_overlap)
    return fit.agreement + fit.plain_overlap / 4 - margin * fit.source.serif


def _fit(font: Rasteriser, source: Source, chars: Sequence[str], slant: float) -> Fit:
    # Starting at a reduced size keeps an oversized font on the canvas.
    frame = Frame(1.3, 1.3, slant)
    sources = np.stack([source.render(char) for char in chars])
    targets = _render(font, source.script, chars, frame)
    for _ in range(2):
        frame = _match_moments(frame, source.script, targets, sources)
        if not source.script.is_square:
            frame = _match_heights(frame, font, source, chars)
        targets = _render(font, source.script, chars, frame)
        source = _match_weight(source, float(targets.sum() / sources.sum()))
        sources = np.stack([source.render(char) for char in chars])
    moving, fixed = torch.from_numpy(sources)[:, None], torch.from_numpy(targets)[:, None]
    agreement = overlap(warp(moving, register(moving, fixed)), fixed).mean()
    return Fit(source, frame, float(agreement), float(overlap(moving, fixed).mean()))


def _render(font: Rasteriser, script: Script, chars: Sequence[str], frame: Frame) -> Images:
    return np.stack([font.render(char, script, frame) for char in chars])


def _measure_slant(font: Rasteriser, script: Script, chars: Sequence[str]) -> float:
    """The shear that stacks stem edges into the sharpest columns. Moments give false slants."""
    edges = np.diff(_render(font, script, chars, Frame(1.3, 1.3)), axis=2)
    glyph, row, column = np.nonzero(np.abs(edges) > 0.05)
    strength, width = edges[glyph, row, column], 4 * SIZE

    def sharpness(slant: float) -> float:
        # Half-pixel bins, smoothed, so that a slant of zero gains nothing from the pixel grid.
        bins = glyph * width + np.rint(2 * (column + slant * (row - SIZE / 2)) + SIZE).astype(int)
        profile = np.convolve(np.bincount(bins, strength, width), [1, 3, 4, 3, 1])
        return float(np.square(profile).sum())

    slant = float(max(_SLANTS, key=sharpness))
    return round(slant, 2) if abs(slant) > 0.025 else 0.0


def _moments(images: Images) -> tuple[float, float, float, float]:
    """Mean centre (x, y up) and spread (x, y) of the ink, in pixels."""
    centres = np.arange(SIZE) + 0.5
    found = []
    for profile in (images.sum(1), images.sum(2)[:, ::-1]):
        share = profile / np.maximum(profile.sum(1, keepdims=True), 1e-3)
        centre = share @ centres
        spread = np.sqrt(np.maximum(share @ centres**2 - centre**2, 1))
        found.append((float(centre.mean()), float(spread.mean())))
    (x, spread_x), (y, spread_y) = found
    return x, y, spread_x, spread_y


def _match_moments(frame: Frame, script: Script, targets: Images, sources: Images) -> Frame:
    x, y, spread_x, spread_y = _moments(targets)
    source_x, source_y, source_spread_x, source_spread_y = _moments(sources)
    scaled = Frame(
        frame.scale_x * spread_x / source_spread_x,
        frame.scale_y * spread_y / source_spread_y,
        frame.slant,
    )
    have_x, have_y = frame.to_canvas(script, 1, 0).inverse().transformPoint((x, y))
    want_x, want_y = scaled.to_canvas(script, 1, 0).inverse().transformPoint((source_x, source_y))
    return replace(scaled, shift_x=have_x - want_x, shift_y=have_y - want_y)


def _match_heights(frame: Frame, font: Rasteriser, source: Source, chars: Sequence[str]) -> Frame:
    """Alphabets line up on the baseline and the x-height or cap height, which moments miss."""
    boxes = [(font.measure(char)[1], source.bounds(char)) for char in chars]
    standing = [(own, noto) for own, noto in boxes if abs(noto.bottom) < 0.02 and noto.top > 0.4]
    if not standing:
        return frame
    lowest = min(noto.top for _, noto in standing)
    plain = [(own, noto) for own, noto in standing if noto.top < lowest + 0.05]
    scale = float(np.median([own.height / noto.height for own, noto in plain]))
    shift = float(np.median([own.bottom - noto.bottom * scale for own, noto in plain]))
    shift_x = frame.shift_x + frame.slant * (shift - frame.shift_y)
    return replace(frame, scale_y=max(scale, 0.05), shift_y=shift, shift_x=shift_x)


def _match_weight(source: Source, ink_ratio: float) -> Source:
    # Noto's ink grows about in proportion to its weight plus 100.
    weight = round(((source.weight + 100) * ink_ratio - 100) / 25) * 25
    lightest = 250 if source.serif and source.script.is_square else 100
    return replace(source, weight=min(max(weight, lightest), 900))


def _lacks_ascenders(font: Rasteriser) -> bool:
    """True of all-caps and small-caps fonts."""
    tall, short = (
        [font.measure(char)[1].top for char in letters if font.draws(char)]
        for letters in ("bdhkl", "xznmu")
    )
    return bool(tall and short and np.median(tall) < 1.08 * np.median(short))
