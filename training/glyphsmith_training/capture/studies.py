"""A real face's 62 characters, redrawn with Noto's points so that faces can be averaged."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import torch
from fontTools.misc.transform import Transform

from glyphsmith.attributes.measuring import Probes, measure
from glyphsmith.capture.alphabets import CHARS, Floats, Kind, form_name, outline_of
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Images
from glyphsmith.imaging.rasteriser import rasterise
from glyphsmith.outlines.outline import Outline
from glyphsmith_training.capture.forms import forms
from glyphsmith_training.capture.warping import SIDE, fit_warps

_MARGIN, _POOL = 4, 4
_WIDE_LETTERS, _STANDARD_WIDTH = "abdehnopsu", 0.9
_SERIFS_FROM, _CURSIVE_FROM = 0.035, 0.08
# How much a box's width and heights count in a portrait, against its pixels.
_BOX_WEIGHT = 9


@dataclass(frozen=True, eq=False)
class Study:
    kind: Kind
    stretch: float
    slant: float
    # By form name: the points, and how well they overlap the real letter.
    points: dict[str, Floats]
    overlaps: dict[str, float]
    # Coarse pictures and boxes of the real letters, in one vector.
    portrait: Floats

    @cached_property
    def likeness(self) -> float:
        return float(np.median([*self.overlaps.values()]))


def study(face: Face, slant: float) -> Study:
    real = {char: face.outline(char) for char in CHARS}
    x_height = float(np.median([real[char].bounds.top for char in "vwxzu"]))
    upright = {
        char: outline.transformed((1 / x_height, 0, -slant / x_height, 1 / x_height, 0, 0))
        for char, outline in real.items()
    }
    stretch = float(np.mean([upright[c].bounds.width for c in _WIDE_LETTERS])) / _STANDARD_WIDTH
    letters = {
        c: outline.transformed((1 / stretch, 0, 0, 1, 0, 0)) for c, outline in upright.items()
    }
    boxed = {char: _boxed(outline) for char, outline in letters.items()}
    kind = Kind.SANS
    if (measure(real, Probes("nmu", "oec", "H")).serifs or 0) > _SERIFS_FROM:
        kinds = [Kind.SERIF, Kind.CURSIVE] if slant > _CURSIVE_FROM else [Kind.SERIF]
        telling = {char: boxed[char] for char in "aefhinuvz"}
        kind = max(kinds, key=lambda k: np.mean([*_fitted(k, telling)[1].values()]))
    points, overlaps = _fitted(kind, boxed)
    parts = []
    for char, (image, _) in boxed.items():
        box = letters[char].bounds
        coarse = image.reshape(SIDE // _POOL, _POOL, -1, _POOL).mean((1, 3))
        part = np.append(coarse, _BOX_WEIGHT * np.array([box.width, box.top, box.bottom]))
        # Lines show mostly the lower case, and old-style digits would swamp everything else.
        parts.append(part * (1 if char.islower() else 0.6 if char.isupper() else 0.15))
    return Study(kind, stretch, slant, points, overlaps, np.concatenate(parts))


def _fitted(
    kind: Kind, boxed: dict[str, tuple[Images, Transform]]
) -> tuple[dict[str, Floats], dict[str, float]]:
    """Each form starts from the weight that has as much ink as the real letter."""
    cases = []
    for char, (target, _) in boxed.items():
        for number, (images, points) in enumerate(_boxed_forms(kind, char)):
            weight = np.abs(images.sum((1, 2)) - target.sum()).argmin()
            cases.append((form_name(kind, char, number > 0), char, images[weight], points[weight]))
    sources, targets = np.stack([(image, boxed[char][0]) for _, char, image, _ in cases], 1)
    warps, overlaps = fit_warps(torch.from_numpy(sources), torch.from_numpy(targets))
    fitted, centres = {}, np.arange(SIDE) + 0.5
    for (name, char, _, points), warp in zip(cases, warps.numpy() + 0.5, strict=True):
        moved = np.transpose([np.interp(points[:, axis], centres, warp[axis]) for axis in (0, 1)])
        placed = np.array(boxed[char][1].inverse().transformPoints(moved))
        fitted[name] = placed - (placed[:, 0].mean(), 0)
    return fitted, dict(zip(fitted, overlaps.tolist(), strict=True))


@cache
def _boxed_forms(kind: Kind, char: str) -> list[tuple[Images, Floats]]:
    """For each form, its image and its points on that image at every weight."""
    found = []
    for form in forms(kind, char):
        boxed = [_boxed(outline_of(points, form.nodes)) for points in form.points]
        places = zip(boxed, form.points, strict=True)
        points = np.array([place.transformPoints(points) for (_, place), points in places])
        found.append((np.stack([image for image, _ in boxed]), points))
    return found


def _boxed(outline: Outline) -> tuple[Images, Transform]:
    """The letter stretched over a square, with row 0 at the bottom, and the map that does it."""
    box, inside = outline.bounds, SIDE - 2 * _MARGIN
    # Without some white beside it, a plain l would fill the square.
    place = Transform(
        inside / (box.width + box.height / 4), 0, 0, inside / box.height, SIDE / 2, _MARGIN
    )
    place = place.translate(-(box.left + box.right) / 2, -box.bottom)
    return rasterise(outline, tuple(place), SIDE)[::-1], place
