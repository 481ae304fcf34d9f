"""How the axes reshape an outline that the font has no donor for.

At each master, a point of the font's own glyphs moves by nearly a linear function of where it is
(width, slant, height) and of which way its stroke's edge faces (weight). Least squares finds that
function, and it moves new points. Each stroke is then brought to the thickness that the font's
strokes of its size and direction have there, so that hairlines never turn inside out.
"""

from collections.abc import Sequence

import numpy as np

from glyphsmith.fonts.masters import Array, Indices, Motion
from glyphsmith.fonts.strokes import Strokes

_NEAREST_LEVELS, _RELAXATIONS, _REWEIGHTINGS = 3, 8, 4
# The share of a glyph's height by which round shapes pass a level.
_OVERSHOOT = 0.022
# The share of a gap between strokes that stays open at any weight.
_LEAST_ROOM = 0.4


class Strain:
    def __init__(self, motions: Sequence[Motion]) -> None:
        glyphs = [Strokes(motion.points) for motion in motions]
        moves = [np.concatenate(motion.shifts, axis=1) for motion in motions]
        features = [_features(g, m.advance) for g, m in zip(glyphs, motions, strict=True)]
        shifts = np.concatenate(moves, axis=1)
        self._weights = [
            _fit(np.concatenate([each[axis] for each in features]), shifts[..., axis].T)
            for axis in (0, 1)
        ]
        pairs = list(zip(glyphs, moves, strict=True))
        self._thickness = _fit(
            np.concatenate([_stroke_features(glyph) for glyph in glyphs]),
            np.concatenate([glyph.thickness_after(move).T for glyph, move in pairs]),
            np.concatenate([g.lengths * g.is_side / (g.thickness + 1) ** 2 for g in glyphs]),
        )
        advances = np.array([(motion.advance, 1.0) for motion in motions])
        self._advance = _fit(advances, np.array([motion.advance_shifts for motion in motions]))
        levels, level_shifts = zip(*(_extremes(g.points, move) for g, move in pairs), strict=True)
        self._levels, self._level_shifts = np.concatenate(levels), np.concatenate(level_shifts)

    def advance_shifts(self, advance: int) -> Array:
        return np.asarray(np.dot((advance, 1 if advance else 0), self._advance), float)

    def shifts(self, contours: list[Array], advance: int) -> list[Array]:
        """For each contour, its movement (masters, points, 2)."""
        glyph = Strokes(contours)
        features = _features(glyph, advance)
        shifts = np.stack([(features[axis] @ self._weights[axis]).T for axis in (0, 1)], axis=-1)
        target = np.maximum((_stroke_features(glyph) @ self._thickness).T, 0.1 * glyph.thickness)
        held, heights = self._held(glyph.points[:, 1])
        for _ in range(_RELAXATIONS):
            lack = (target - glyph.thickness_after(shifts)) * glyph.is_side
            squeeze = np.maximum(_LEAST_ROOM * glyph.room - glyph.room_after(shifts), 0)
            push = 0.35 * lack - 0.5 * squeeze * glyph.is_crowded
            shifts = glyph.smoothed(glyph.untapered(shifts + glyph.pushed(push)))
            shifts[:, held, 1] = heights
        return np.split(shifts, np.cumsum(list(map(len, contours)))[:-1], axis=1)

    def _held(self, ys: Array) -> tuple[Indices, Array]:
        """Points on the baseline, the top or the bottom move as the font's nearest levels do."""
        reach = _OVERSHOOT * np.ptp(ys)
        held = np.flatnonzero((ys <= ys.min() + reach) | (ys >= ys.max() - reach) | (ys == 0))
        nearest = np.argsort(abs(ys[held, None] - self._levels), axis=1, kind="stable")
        return held, np.median(self._level_shifts[nearest[:, :_NEAREST_LEVELS]], axis=1).T


def _fit(features: Array, targets: Array, weights: Array | None = None) -> Array:
    """Least squares, reweighted so that a few odd glyphs do not pull the rest."""
    given = np.ones(len(features)) if weights is None else weights
    trust = given
    for _ in range(_REWEIGHTINGS):
        scale = np.sqrt(trust)[:, None]
        solution = np.linalg.lstsq(features * scale, targets * scale, rcond=1e-6)[0]
        trust = given / (1 + abs(features @ solution - targets).mean(axis=1))
    return np.asarray(solution, float)


def _extremes(points: Array, shifts: Array) -> tuple[Array, Array]:
    """Bottom and top, and the movement of each at each master."""
    ys = points[:, 1]
    moved = ys + shifts[..., 1]
    levels = np.array([ys.min(), ys.max()])
    return levels, np.array([moved.min(axis=1), moved.max(axis=1)]) - levels[:, None]


def _features(glyph: Strokes, advance: int) -> tuple[Array, Array]:
    """What explains a point's movement across, and what explains it upwards."""
    points, swell = glyph.points, glyph.pushed(glyph.thickness)
    spread = glyph.pushed(glyph.room)
    low, high = points.min(axis=0), points.max(axis=0)
    within = (points - low) / np.maximum(high - low, 1)
    x, y = points.T
    ones = np.ones(len(points))
    return (
        np.stack(
            [swell[:, 0], spread[:, 0], ones, x, y, x / advance if advance else within[:, 0]],
            axis=1,
        ),
        np.stack([swell[:, 1], spread[:, 1], ones, y, within[:, 1]], axis=1),
    )


def _stroke_features(glyph: Strokes) -> Array:
    """A stroke's thickness and the room beside it, each split between upright and level."""
    sizes = glyph.thickness, glyph.stroke_room
    return np.hstack([glyph.normals**2 * size[:, None] for size in sizes])
