"""A style with some attributes changed and the others kept.

A glyph is stood upright, stretched, given new strokes, and slanted again. How much of each is found
by trying it on the probe letters and measuring them again.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from glyphsmith.attributes import measuring
from glyphsmith.attributes.controls import Controls
from glyphsmith.attributes.measuring import Probes, Proportions
from glyphsmith.attributes.offsetting import Nib, offset
from glyphsmith.errors import InputError
from glyphsmith.glyph import Failure, NewGlyph
from glyphsmith.imaging.canvas import script_of
from glyphsmith.outlines.outline import Outline, Point

# As a share of the probes' height.
_THINNEST = 0.018
_CORRECTIONS = 2
# The least and the most, for stems, thin strokes and breadth. Curves thin less than bars do.
_CORRECTED_BY = (0.9, 0.75, 0.9), (1.1, 1.1, 1.1)


@dataclass(frozen=True)
class Restyling:
    upem: int
    x_height: float
    cap_height: float
    old_slant: float
    slant: float
    # Stretching also makes room for bolder strokes. Square scripts follow only the width asked for.
    stretch: float = 1
    square_stretch: float = 1
    # None leaves the strokes alone.
    nibs: tuple[Nib, Nib] | None = None

    def apply(self, char: str, outline: Outline, advance: int) -> tuple[Outline, int] | None:
        """None if the glyph would lose a stroke or a counter."""
        pivot = self.x_height / 2
        outline = outline.transformed((1, 0, -self.old_slant, 1, self.old_slant * pivot, 0))
        if self.nibs:
            if (redrawn := self._with_strokes(char, outline, advance, *self.nibs)) is None:
                return None
            outline, advance = redrawn
        return outline.transformed((1, 0, self.slant, 1, -self.slant * pivot, 0)), advance

    def redraw(self, result: NewGlyph | Failure) -> NewGlyph | Failure:
        if isinstance(result, Failure):
            return result
        if redrawn := self.apply(result.char, result.outline, result.advance):
            return replace(result, outline=redrawn[0], advance=redrawn[1])
        return Failure(result.char, "the attributes would cost it a stroke or a counter")

    def _with_strokes(
        self, char: str, outline: Outline, advance: int, old: Nib, new: Nib
    ) -> tuple[Outline, int] | None:
        stretch, low, high = self.stretch, 0.0, self.x_height if char.islower() else self.cap_height
        wider = max(0, round(stretch * (advance - old.thick) + new.thick)) if advance else 0
        if advance and (script := script_of(char)) and script.is_square:
            wider, low, high = (
                round(self.square_stretch * advance),
                -0.08 * self.upem,
                0.84 * self.upem,
            )
            stretch = max((wider - new.thick) / max(advance - old.thick, 1), 0.1)
        rise = (new.thin - old.thin) / 2

        def prepared(point: Point) -> Point:
            # Thicker bars grow inwards, so that the baseline and the heights stay.
            y = point[1] + rise * float(np.interp(point[1], (low, high), (1, -1)))
            return (point[0] - advance / 2) * stretch + wider / 2, y + is_accent * 2 * rise

        contours = []
        for contour in outline.contours:
            is_accent = rise > 0 and char.isalpha() and Outline((contour,)).bounds.bottom > high
            contours.append(tuple((op, tuple(p and prepared(p) for p in ps)) for op, ps in contour))
        result = offset(
            Outline(tuple(contours)), self.upem, Nib(stretch * old.thick, old.thin), new
        )
        return None if result is None else (result, wider)


def plan_restyling(outlines: Mapping[str, Outline], upem: int, controls: Controls) -> Restyling:
    if (probes := measuring.choose_probes(outlines)) is None:
        raise InputError("the style cannot be changed: it has no letters to measure")
    found = measuring.measure(outlines, probes)
    for name in controls.given:
        if getattr(found, name) is None:
            raise InputError(
                f"the style's {name} cannot be changed: it is too irregular to measure"
            )
    slant, _ = measuring.lean(outlines, probes)
    own = measuring.proportions(outlines, probes, slant)
    x_height = own.height if probes.stemmed.islower() else 0.75 * own.height
    plan = Restyling(
        upem,
        x_height,
        outlines[probes.footed].bounds.top if probes.footed else x_height / 0.75,
        slant,
        slant if controls.slant is None else math.tan(math.radians(controls.slant)),
    )
    if not replace(controls, slant=None):
        return plan
    goal = wanted_proportions(own, probes, controls)
    old, new = (Nib(each.thick * own.height, each.thin * own.height) for each in (own, goal))
    plan = replace(
        plan,
        stretch=max(goal.breadth - goal.thick, 0.05) / max(own.breadth - own.thick, 0.05),
        square_stretch=controls.width / found.width if controls.width and found.width else 1,
        nibs=(old, new),
    )
    for _ in range(_CORRECTIONS):
        tried = {c: plan.apply(c, outlines[c], upem) or (outlines[c], 0) for c in probes.chars}
        if not all(advance for _, advance in tried.values()):
            break
        got = measuring.proportions({c: tried[c][0] for c in tried}, probes, plan.slant)
        thick, thin, breadth = np.clip(np.divide(goal[1:4], got[1:4]), *_CORRECTED_BY).tolist()
        new = Nib(new.thick * thick, max(new.thin * thin, min(new.thin, _THINNEST * own.height)))
        plan = replace(plan, stretch=plan.stretch * breadth, nibs=(old, new))
    return plan


def wanted_proportions(own: Proportions, probes: Probes, controls: Controls) -> Proportions:
    """With a new weight, breadth and contrast change as they do in Noto Sans."""
    weight, width = measuring.rate(own, probes)
    before, after = (
        measuring.plain_proportions(w, probes) for w in (weight, controls.weight or weight)
    )
    thick = after.thick if controls.weight else own.thick
    usual = (
        own.thin * (thick / own.thick) * (before.thick / before.thin) / (after.thick / after.thin)
    )
    thin = thick / controls.contrast if controls.contrast else usual
    breadth = after.breadth * (controls.width or width) / 100
    return own._replace(thick=thick, thin=max(thin, min(_THINNEST, own.thin)), breadth=breadth)
