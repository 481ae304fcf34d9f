"""Moving a design until it agrees with something known: pictured letters, or asked-for attributes.

Real faces' codes are taken to be Gaussian, and what is observed to be linear in them. The design
then moves the way that real faces differ, so a bolder stem brings a bold face's counters with it.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from scipy.linalg import block_diag

from glyphsmith.attributes import measuring
from glyphsmith.attributes.controls import Controls
from glyphsmith.attributes.restyling import wanted_proportions
from glyphsmith.capture.alphabets import TWO_FORMED, Alphabets, Design, Floats, Kind
from glyphsmith.fonts.overlap import path_of
from glyphsmith.outlines.outline import Outline

_NUDGE = 0.2
# In font units: how far the space may miss a letter's width, top, bottom and mean stroke.
_LETTER_NOISE = (22, 9, 9, 5)
# Shares of the real faces' variance: what the reader leaves unknown, and what random styles use.
_UNREAD, _ADVENTURE = 0.25, 0.9
# How often each of TWO_FORMED takes its second form in a random style.
_SECOND_FORMS = (0.15, 0.1, 0.7, 0.7, 0.2)


def fitted_to(alphabets: Alphabets, design: Design, letters: Mapping[str, Outline]) -> Design:
    def observe(outlines: Mapping[str, Outline]) -> Floats:
        upright = (o.transformed((1, 0, -design.slant, 1, 0, 0)) for o in outlines.values())
        return np.ravel([_build(outline) for outline in upright])

    chars = "".join(letters)
    # Sketches' contours overlap, which adds to their area.
    whole = alphabets.sketch(design, chars) | alphabets.draw(design, chars)
    wanted = observe(letters) + observe(alphabets.sketch(design, chars)) - observe(whole)
    prior = block_diag(_UNREAD * alphabets.spread(design.kind)[1], 0.06**2, 0.1**2)
    noise = np.tile(_LETTER_NOISE, len(letters)).astype(float)
    return _conditioned(design, prior, lambda d: observe(alphabets.sketch(d, chars)), wanted, noise)


def random_design(
    alphabets: Alphabets, seed: int, controls: Controls, serifs: bool | None
) -> Design:
    """One seed gives one family: what is drawn by chance does not depend on the controls."""
    random = np.random.default_rng(seed)
    has_serifs, is_italic = random.random(2) < (0.5, 0.15)
    slant = random.uniform(0.14, 0.24) * is_italic
    if controls.slant is not None:
        slant = np.tan(np.radians(controls.slant))
    kind = Kind.SANS
    if has_serifs if serifs is None else serifs:
        kind = Kind.CURSIVE if slant > 0.1 else Kind.SERIF
    mean, covariance = alphabets.spread(kind)
    code = mean + np.linalg.cholesky(_ADVENTURE * covariance) @ random.normal(size=len(mean))
    stretch = (1.03 if kind is Kind.SANS else 1.18) * np.exp(random.normal(0, 0.1))
    forms = "".join(
        c for c, p in zip(TWO_FORMED, _SECOND_FORMS, strict=True) if random.random() < p
    )
    design, probes = Design(kind, code, stretch, slant, forms), measuring.Probes("nmu", "oec")
    if not replace(controls, slant=None):
        return design

    def measured(each: Design) -> measuring.Proportions:
        return measuring.proportions(alphabets.sketch(each, probes.chars), probes, slant)

    wanted = np.array(wanted_proportions(measured(design), probes, controls)[1:4])
    prior, noise = block_diag(covariance, 0.15**2, 0), np.array([0.015, 0.015, 0.02])
    return _conditioned(design, prior, lambda d: np.array(measured(d)[1:4]), wanted, noise)


def _conditioned(
    design: Design,
    prior: Floats,
    observe: Callable[[Design], Floats],
    wanted: Floats,
    noise: Floats,
) -> Design:
    """`prior` is the covariance of the code, the log of the stretch and the log of the size."""

    def moved(by: Floats) -> Design:
        stretch, size = np.exp(by[-2:]) * (design.stretch, design.size)
        return replace(design, code=design.code + by[:-2], stretch=stretch, size=size)

    here = observe(design)
    slopes = np.array([observe(moved(by)) - here for by in _NUDGE * np.eye(len(prior))]).T / _NUDGE
    doubt = slopes @ prior @ slopes.T + np.diag(noise**2)
    return moved(prior @ slopes.T @ np.linalg.solve(doubt, wanted - here))


def _build(outline: Outline) -> tuple[float, ...]:
    box = outline.bounds
    return box.width, box.top, box.bottom, path_of(outline).area / (box.width + 1.5 * box.height)
