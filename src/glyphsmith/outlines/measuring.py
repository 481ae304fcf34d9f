"""Reading a face's stroke rules off images of its own glyphs.

The references are traced strictly, with nothing snapped. Widths and heights that many of them share
are the face's rules; how much of their edge is exactly level or upright says how regular it is.
"""

from collections.abc import Iterable
from itertools import islice, pairwise

import numpy as np

from glyphsmith.outlines.corners import find_corners
from glyphsmith.outlines.edges import find_edges
from glyphsmith.outlines.plane import Floats, Image, Segments
from glyphsmith.outlines.rules import StrokeRules
from glyphsmith.outlines.snapping import HEIGHT, WEIGHT, find_levels, stem_widths
from glyphsmith.outlines.tracing import SPECK_AREA, fit_contours

MOST_REFERENCES = 96
STRICT = StrokeRules(regularity=0, sharpness=0.6)
# Measurements this close, in pixels, are of the same thing.
AGREEMENT = 0.15


def measure_rules(references: Iterable[Image]) -> StrokeRules:
    """`references` are images of one script, drawn in the same frame as what will be traced."""
    images = list(islice(references, MOST_REFERENCES))
    glyphs = [np.concatenate(c) for image in images if (c := fit_contours(image, STRICT))]
    if not glyphs:
        return StrokeRules()
    across = [find_levels(segments) for segments in glyphs]
    upright = [find_levels(segments * 1j) for segments in glyphs]
    return StrokeRules(
        stems=_common_widths(upright),
        bars=_common_widths(across),
        heights=_common_heights(across),
        regularity=_regularity(np.concatenate(glyphs)),
        sharpness=_sharpness(images),
    )


def _modes(values: Floats, weights: Floats, least_weight: float, apart: float) -> tuple[float, ...]:
    """The values that gather at least `least_weight`, heaviest first."""
    modes: list[float] = []
    while len(values):
        near = np.abs(values[:, None] - values) < AGREEMENT
        members = near[np.argmax(near @ weights)]
        if weights[members].sum() < least_weight:
            break
        modes.append(round(float(np.average(values[members], weights=weights[members])), 3))
        rest = np.abs(values - modes[-1]) > apart
        values, weights = values[rest], weights[rest]
    return tuple(modes)


def _common_widths(glyphs: list[Floats]) -> tuple[float, ...]:
    widths, lengths = np.concatenate([stem_widths(levels) for levels in glyphs]).T
    return _modes(widths, lengths, 0.12 * lengths.sum(), apart=0.35)


def _common_heights(glyphs: list[Floats]) -> tuple[float, ...]:
    """Heights at which a good share of the glyphs have a flat top or bottom."""
    flats: list[float] = []
    for levels in glyphs:
        heights = levels[levels[:, WEIGHT] > 1, HEIGHT]
        if len(heights):
            flats += {heights.min(), heights.max()}
    return _modes(np.array(flats), np.ones(len(flats)), max(2, 0.15 * len(glyphs)), apart=0.8)


def _regularity(segments: Segments) -> float:
    chords = segments[:, 3] - segments[:, 0]
    ruled = (segments[:, 0] == segments[:, 1]) & (chords.real * chords.imag == 0)
    share = np.abs(chords[ruled]).sum() / np.abs(chords).sum()
    return _scaled(share, 0.08, 0.33)


def _sharpness(images: list[Image]) -> float:
    """From the share of tight outer turns that are plainly corners."""
    counts = np.zeros(3)
    for image in images:
        points, starts = find_edges(image, SPECK_AREA)
        for first, end in pairwise(starts):
            ring = points[first:end]
            counts += [len(find_corners(ring, level, np.inf)) for level in (np.inf, 0.28, 0.0)]
    inner, plain, possible = counts
    return _scaled((plain - inner) / max(1, possible - inner), 0.15, 0.6)


def _scaled(value: float, low: float, high: float) -> float:
    return round(float(np.clip((value - low) / (high - low), 0, 1)), 3)
