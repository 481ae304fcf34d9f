"""Joins a cedilla, an ogonek or a horn to its letter, so that they are one shape."""

import math

import numpy as np

from glyphsmith.composition import carving, ink
from glyphsmith.composition.lifting import NECK
from glyphsmith.outlines.outline import Outline, Point


def hung(mark: Outline, body: Outline, baseline: float, unit: float) -> Outline:
    """`mark`, which was cut at the neck, with a new neck that runs up into `body`.

    The neck carries on in the direction that it had. The mark slides sideways if that saves the
    neck from growing long or from bending to find ink.
    """
    if mark.bounds.top < baseline - 1.1 * NECK * unit:
        return mark  # The font's own stands free of the letter.
    # Resizing may have tilted the cut, so a fresh one is made.
    top = mark.bounds.top - 0.006 * unit
    mark = carving.within(mark, carving.box(top=top))
    cut, lower = ink.across(mark, top - 0.01), ink.across(mark, top - 0.015 * unit)
    if not cut or not lower:
        raise carving.TangleError("its mark has no neck to join by")
    ends = np.array(max(cut, key=lambda run: run[1] - run[0]))
    below = min(lower, key=lambda run: abs(sum(run) - ends.sum()))
    lean = float(np.clip((ends - below).mean() / (0.015 * unit), -1.5, 1.5))
    slides = np.linspace(-0.4, 0.4, 81)[:, None] * unit
    best = None
    for y in baseline + unit * np.array([0.005, 0.012, 0.025, 0.04, 0.06, 0.09, 0.13, 0.2]):
        aims = ends + slides + lean * (y - top)
        for left, right in ink.across(body, y):
            landings = np.clip(aims, left, right)
            costs = abs(slides[:, 0]) + 2 * abs(landings - aims).sum(1) + 1.5 * (y - top)
            at = int(costs.argmin())
            if best is None or costs[at] < best[0]:
                best = costs[at], float(slides[at, 0]), landings[at].tolist(), float(y)
    if best is None:
        raise carving.TangleError("it has no foot to join a mark to")
    _, slide, (left, right), y = best
    return _with_neck(mark.moved(slide), (float(ends[1]) + slide, top), (right, y), (left, y))


def _with_neck(mark: Outline, corner: Point, *neck: Point) -> Outline:
    """The cut, which runs left from `corner`, takes a detour through the points of `neck`."""
    _, at, index = min(
        (round(math.dist(points[-1], corner), 2), at, index)
        for at, contour in enumerate(mark.contours)
        for index, (_, points) in enumerate(contour)
        if points and points[-1]
    )
    contours, detour = list(mark.contours), [("lineTo", (point,)) for point in neck]
    contours[at] = (*contours[at][: index + 1], *detour, *contours[at][index + 1 :])
    return Outline(tuple(contours))


def pressed(mark: Outline, body: Outline, unit: float) -> Outline:
    """`mark` moved left until it is rooted in `body`."""
    step = 0.01 * unit
    for steps in range(40):
        if ink.touches(mark.moved(-steps * step), body):
            return mark.moved(-(steps + bool(steps)) * step)
    return mark
