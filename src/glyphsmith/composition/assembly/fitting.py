"""Letters assembled from the font's own parts, where its shapes suit.

A design builds the letter. It is then brought to the width that the norms expect in this font and
checked against a reference letter. Whatever fails is left for the model.
"""

from functools import cached_property
from statistics import median

from glyphsmith.composition import carving, ink
from glyphsmith.composition.assembly import likeness
from glyphsmith.composition.assembly.designs import Design, design_for
from glyphsmith.composition.assembly.parts import Gauge, Parts, UnsuitableError, regauged
from glyphsmith.composition.letters import Letters
from glyphsmith.composition.norms import norms
from glyphsmith.glyph import Method, NewGlyph
from glyphsmith.outlines.outline import Outline

_SPACING = "left", "width", "right"
# Latin letters whose widths and side bearings foretell the others'.
_GUIDES = (
    dict.fromkeys("HNMnmu", "||")
    | dict.fromkeys("EFPRKBLkp", "|)")
    | dict.fromkeys("OCTVAocexay3", "()")
)


def edges_of(shape: Outline, sides: str, height: float) -> ink.Run:
    stems, box = ink.reach(shape, 0.3 * height, 0.7 * height), shape.bounds
    return stems[0] if sides[0] == "|" else box.left, stems[1] if sides[1] == "|" else box.right


def spacing_of(letters: Letters, char: str, sides: str) -> dict[str, float]:
    """A letter's width and side bearings, as the norms hold them."""
    unit = letters.cap_height
    left, right = edges_of(letters[char], sides, letters.x_height if char.islower() else unit)
    sizes = left, right - left, letters.advance(char) - right
    return {f"{char} {name}": size / unit for name, size in zip(_SPACING, sizes, strict=True)}


def guide_measurements(letters: Letters) -> dict[str, float]:
    seen = letters.proportions()
    for char in letters.own.intersection(_GUIDES):
        seen |= spacing_of(letters, char, _GUIDES[char])
    return seen


class Assembly:
    def __init__(self, letters: Letters) -> None:
        self.letters = letters
        self._usual: dict[str, bool] = {}

    @cached_property
    def parts(self) -> Parts:
        return Parts(self.letters)

    @cached_property
    def _expected(self) -> dict[str, float]:
        return norms("letters").expected(guide_measurements(self.letters))

    @cached_property
    def _bar_ratio(self) -> float:
        """Of the lower case's level strokes to the capitals'."""
        pairs = [
            (self.letters.bar_of(c), self.letters.bar_of(c.upper()))
            for c in "eosz"
            if self.letters.own >= {c, c.upper()}
        ]
        return median([small / big for small, big in pairs if big] or [1])

    def _is_usual(self, donor: str) -> bool:
        if donor not in self._usual:
            self._usual[donor] = donor in self.letters.own and likeness.resembles(
                self.letters, self.letters[donor], donor
            )
        return self._usual[donor]

    def letter(self, char: str) -> NewGlyph | None:
        """None if the font's shapes do not make a sound one."""
        design = design_for(self.letters, char)
        if design is None or not all(map(self._is_usual, design.donors)):
            return None
        try:
            shape, advance = self._fitted(char, design)
            if not likeness.is_sound(self.letters, shape, char):
                return None
            return self.letters.finished(
                char, shape, advance, design.confidence, method=Method.ASSEMBLE
            )
        except (UnsuitableError, carving.TangleError):
            return None

    def _spacing(self, char: str, design: Design) -> tuple[float, float, float]:
        """The left side bearing, width and right side bearing that the letter should have."""
        unit, cell = self.letters.cap_height, self.letters.face.cell_width
        before, width, after = (unit * self._expected[f"{char} {n}"] for n in _SPACING)
        if not cell:
            return before, width, after
        width = min(width, (0.86 if "|" in design.sides else 0.96) * cell)
        off_centre = (before - after) / 2 if width < 0.8 * cell else 0
        return (cell - width) / 2 + off_centre, width, (cell - width) / 2 - off_centre

    def _fitted(self, char: str, design: Design) -> tuple[Outline, float]:
        letters, parts, unit = self.letters, self.parts, self.letters.cap_height
        before, width, after = self._spacing(char, design)
        shape = design.build(parts)
        height, stem = (letters.x_height, letters.stem) if char.islower() else (unit, parts.weight)
        old_height, old_stem = (unit, parts.weight) if design.shrunk else (height, stem)
        bar = parts.bar * (min(stem / old_stem, self._bar_ratio) if design.shrunk else 1)
        left, right = edges_of(shape, design.sides, old_height)
        if right - left < old_stem:
            raise UnsuitableError
        # Close enough is better than distorting the designer's curves.
        if not design.shrunk and abs(spare := width - (right - left)) < 0.015 * width:
            before, width, after = before + spare / 2, width - spare, after + spare / 2
        # A squeezed letter is drawn lighter, or its counters would clog.
        stem *= min(1, 1.05 * width / (right - left) * old_height / height) ** 0.45
        across = Gauge(right - left, old_stem), Gauge(width, stem)
        shape = regauged(shape, across, (Gauge(old_height, parts.bar), Gauge(height, bar)))
        shape = carving.tidied(carving.merged(shape))
        return shape.moved(
            before - edges_of(shape, design.sides, height)[0]
        ), before + width + after
