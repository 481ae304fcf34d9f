"""The font's capitals taken apart: stems, corners, arms and bowls to build other letters with.

Cuts are made where a stroke is plain, well away from serifs and joins, and parts overlap a little
when they are put together, so that no seam shows.
"""

from functools import cached_property
from typing import NamedTuple

from glyphsmith.composition import carving, ink
from glyphsmith.composition.carving import box, within, without
from glyphsmith.composition.letters import Letters
from glyphsmith.errors import GlyphsmithError
from glyphsmith.outlines.outline import Outline

# In font units.
LAP = 2


class UnsuitableError(GlyphsmithError):
    """The font's letter is not built the way that a recipe supposes."""


class Gauge(NamedTuple):
    """A letter's size along one axis, and the thickness of the strokes that bound it there."""

    size: float
    stroke: float


def regauged(shape: Outline, across: tuple[Gauge, Gauge], up: tuple[Gauge, Gauge]) -> Outline:
    """Scaled from the first gauges to the second, with its strokes brought back to weight."""
    scales = [(new.size - new.stroke) / max(1, old.size - old.stroke) for old, new in (across, up)]
    x, y = (new.stroke - old.stroke * s for (old, new), s in zip((across, up), scales, strict=True))
    shape = carving.tidied(carving.merged(shape)).transformed(
        (scales[0], 0, 0, scales[1], 0, y / 2)
    )
    return carving.emboldened(shape, x, y)


def run_at(shape: Outline, y: float, index: int = 0) -> ink.Run:
    if not (runs := ink.across(shape, y)):
        raise UnsuitableError
    return runs[index]


def last_run_up(shape: Outline, x: float) -> ink.Run:
    if not (runs := ink.upward(shape, x)):
        raise UnsuitableError
    return runs[-1]


def bridged(shape: Outline, low: float, high: float) -> Outline:
    """Between two heights only the stems are left, running straight from one to the other."""
    feet, heads = ink.across(shape, low - LAP), ink.across(shape, high + LAP)
    if len(feet) != len(heads):
        raise UnsuitableError
    kept = without(shape, box(bottom=low, top=high))
    for (a, b), (d, c) in zip(feet, heads, strict=True):
        kept += carving.polygon((a, low - LAP), (b, low - LAP), (c, high + LAP), (d, high + LAP))
    return carving.merged(kept)


def mirrored(shape: Outline, x: float) -> Outline:
    return shape.transformed((-1, 0, 0, 1, 2 * x, 0))


class Parts:
    def __init__(self, letters: Letters) -> None:
        self.letters = letters
        self.height = letters.cap_height
        self.weight = letters.capital_stem

    def __getitem__(self, char: str) -> Outline:
        if char not in self.letters.own:
            raise UnsuitableError
        return carving.merged(self.letters[char])

    def flipped(self, shape: Outline) -> Outline:
        return shape.transformed((1, 0, 0, -1, 0, self.height))

    def on_stem(self, shape: Outline, share: float = 0.25) -> Outline:
        """Moved so that its first stem, sought at this share of the height, starts at x = 0."""
        return shape.moved(-run_at(shape, share * self.height)[0])

    def narrowed(self, shape: Outline, scale: float) -> Outline:
        width, level = shape.bounds.width, Gauge(self.height, self.bar)
        return regauged(
            shape, (Gauge(width, self.weight), Gauge(width * scale, self.weight)), (level, level)
        )

    def stroke(self, left: float, bottom: float, right: float, top: float) -> Outline:
        """A plain stroke with the font's own kind of ends."""
        return self.letters.softened(box(left, bottom, right, top), min(right - left, top - bottom))

    @cached_property
    def crossbar(self) -> ink.Run:
        """The bottom and top of the bar of H."""
        runs = ink.upward(self["H"], ink.middle(self["H"])[0])
        middling = [run for run in runs if 0.25 < sum(run) / 2 / self.height < 0.75]
        if len(middling) != 1:
            raise UnsuitableError
        return middling[0]

    @property
    def bar(self) -> float:
        return self.crossbar[1] - self.crossbar[0]

    @cached_property
    def stems(self) -> Outline:
        """H without its bar."""
        margin = 0.1 * self.height
        return self.on_stem(
            bridged(self["H"], self.crossbar[0] - margin, self.crossbar[1] + margin)
        )

    @cached_property
    def span(self) -> float:
        """Across both stems of H."""
        return run_at(self.stems, self.height / 2, -1)[1]

    @cached_property
    def stem(self) -> Outline:
        return within(self.stems, box(right=self.span / 2))

    @cached_property
    def gallows(self) -> Outline:
        """F without its middle arm."""
        letter = self.on_stem(self["F"], 0.2)
        cut = self.weight + 0.09 * self.height
        arms = ink.pieces(within(letter, box(left=cut)))
        kept = [
            arm
            for arm in arms
            if arm.bounds.top > 0.9 * self.height or arm.bounds.top < 0.2 * self.height
        ]
        if len(arms) - len(kept) != 1:
            raise UnsuitableError
        bottom, top = next(run for run in ink.upward(letter, cut) if run[1] > 0.3 * self.height)
        margin = 0.07 * self.height
        stem = bridged(within(letter, box(right=cut + LAP)), bottom - margin, top + margin)
        return carving.merged(sum(kept, stem))

    @cached_property
    def angle(self) -> Outline:
        """L upside down."""
        return self.flipped(self.on_stem(self["L"], 0.5))

    def corner(self, letter: Outline, length: float) -> Outline:
        """The stem of a letter like Γ, with a plain arm that reaches x = `length`."""
        cut = max(ink.reach(letter, 0, 0.2 * self.height)[1], self.weight + 0.12 * self.height)
        cut = min(cut + 0.03 * self.height, length)
        bottom, top = last_run_up(letter, cut - LAP)
        return within(letter, box(right=cut)) + box(cut - LAP, bottom, length, top)

    def frame(self, letter: Outline, span: float) -> Outline:
        """Π from a letter like Γ."""
        half = carving.merged(self.corner(letter, span / 2 + LAP))
        return half + mirrored(half, span / 2)

    @cached_property
    def floor(self) -> float:
        """The thickness of the arm of L."""
        bottom, top = last_run_up(self.angle, self.weight + 0.15 * self.height)
        return top - bottom

    def tail(self, x: float) -> Outline:
        """The descender of Ц, beside a stem whose right edge is at `x`."""
        if not self.letters.has_serifs:
            right, width = x + 0.085 * self.height + 0.2 * self.weight, 0.94 * self.weight
            arm = self.stroke(x - self.weight, 0, right, self.floor)
            return arm + self.stroke(right - width, -0.21 * self.height, right, self.floor)
        # The beak of T hangs from its bar just as the tail hangs from the baseline.
        tee = self["T"]
        stem_right = run_at(tee, 0.45 * self.height)[1]
        window = box(stem_right + 0.04 * self.height, self.height / 2, top=self.height)
        beak = max(ink.pieces(within(tee, window)), key=ink.area, default=Outline())
        if beak.bounds.height < self.floor + 0.08 * self.height:
            raise UnsuitableError
        right = x + self.serif + 0.015 * self.height
        beak = beak.moved(right - beak.bounds.right, self.floor - self.height)
        depth = 0.21 * self.height / -beak.bounds.bottom
        beak = carving.warped(beak, lambda x, y: (x, min(y, 0) * depth + max(y, 0)))
        return beak + box(x - self.weight / 2, 0, right - 0.03 * self.height, self.floor)

    @property
    def serif(self) -> float:
        """How far one juts out from its stem."""
        return max(0, -self.stem.bounds.left)

    @cached_property
    def long_stem(self) -> Outline:
        """From the foot of p to the head of b."""
        letters = self.letters
        low, high = 0.3 * letters.descender, 0.75 * letters.x_height + 0.25 * letters.ascender
        foot, head = within(self["p"], box(top=low)), within(self["b"], box(bottom=high))
        head = head.moved((sum(run_at(foot, low - LAP)) - sum(run_at(head, high + LAP))) / 2)
        return bridged(foot + head, low, high)

    @cached_property
    def soft_sign(self) -> Outline:
        """P upside down, with its bowl closed if the font leaves it open."""
        letter = self.flipped(self.on_stem(self["P"], 0.2))
        if len(letter.contours) == 1:
            x = self.weight + 0.13 * self.height
            bottom, top = last_run_up(within(letter, box(top=0.75 * self.height)), x)
            stub = without(
                letter,
                box(self.weight + 0.02 * self.height, 0.3 * self.height, x, 0.75 * self.height),
            )
            letter = carving.merged(stub + box(self.weight / 2, bottom, x + 0.1, top))
        if len(letter.contours) != 2:
            raise UnsuitableError
        return letter
