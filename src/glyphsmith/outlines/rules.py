"""What a face's own glyphs say about how its new ones should be drawn. Lengths are in pixels."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StrokeRules:
    """The defaults suit a face that nothing is known about."""

    # The widths of its vertical stems and of its horizontal bars.
    stems: tuple[float, ...] = ()
    bars: tuple[float, ...] = ()
    # Heights that many glyphs reach exactly, such as the baseline and the x-height.
    heights: tuple[float, ...] = ()
    # From 0 for handwriting to 1 for a face drawn with a ruler.
    regularity: float = 0.5
    # From 0 when stroke ends are round to 1 when they have corners.
    sharpness: float = 0.6

    @property
    def wobble(self) -> float:
        """How far an edge may stray, as a root mean square, and still be meant as smooth."""
        return 0.12 + 0.16 * self.regularity

    @property
    def snap_reach(self) -> float:
        """How far an edge may be moved to agree with another."""
        return 0.45 * self.regularity

    @property
    def corner_evidence(self) -> float:
        """How sudden an outer turn must be to count as a corner."""
        return 0.48 - 0.36 * self.sharpness

    @property
    def tightest_turn(self) -> float:
        """Of an outer curve. Only a ruled, sharp face is sure to have meant a corner."""
        return 0.62 + 4 * (1 - self.sharpness * self.regularity)
