"""Letters assembled from the font's own parts, where its shapes suit.

A design builds the letter. It is then brought to the width that the norms expect in this font and
checked against a reference letter. Whatever fails is left for the model.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter
from statistics import median

from glyphsmith.composition import carving, cursive, cyrillic, ink, ligatures, likeness
from glyphsmith.composition.letters import Letters
from glyphsmith.composition.norms import norms
from glyphsmith.composition.parts import Gauge, Parts, UnsuitableError, regauged
from glyphsmith.glyph import Method, NewGlyph
from glyphsmith.outlines.outline import Outline

# Latin letters whose widths and side bearings foretell the others'.
_GUIDES = (
    dict.fromkeys("HNMnmu", "||")
    | dict.fromkeys("EFPRKBLkp", "|)")
    | dict.fromkeys("OCTVAocexay3", "()")
)


@dataclass(frozen=True)
class Design:
    build: Callable[[Parts], Outline]
    # The letter's left and right: | is a stem, measured without its serifs.
    sides: str
    # The Latin letters that it is cut from, which must have their usual shapes.
    donors: str
    # Whether it is built as a capital and then shrunk to the x-height.
    shrunk: bool = False
    confidence: float = 0.8


def _both_cases(capitals: str, design: Design) -> dict[str, Design]:
    shrunk = replace(design, shrunk=True)
    return dict.fromkeys(capitals, design) | {capitals[0].lower(): shrunk}


DESIGNS = {
    **_both_cases("ГΓ", Design(cyrillic.ge, "|)", "F")),
    **_both_cases("ПΠ", Design(cyrillic.pe, "||", "FH")),
    **_both_cases("Ц", Design(cyrillic.tse, "||", "LHT")),
    **_both_cases("Џ", Design(cyrillic.dzhe, "||", "LH")),
    **_both_cases("Ш", Design(cyrillic.sha, "||", "LH")),
    **_both_cases("Щ", Design(cyrillic.shcha, "||", "LHT")),
    **_both_cases("Ь", Design(cyrillic.soft_sign, "|)", "P")),
    **_both_cases("Ъ", Design(cyrillic.hard_sign, "()", "PT")),
    **_both_cases("Ы", Design(cyrillic.yeru, "||", "PH")),
    **_both_cases("Њ", Design(cyrillic.nje, "|)", "PH")),
    **_both_cases("Ю", Design(cyrillic.yu, "|)", "HO")),
    **_both_cases("И", Design(cyrillic.i, "||", "NH")),
    **_both_cases("Я", Design(cyrillic.ya, "(|", "R")),
    **_both_cases("Ж", Design(cyrillic.zhe, "()", "K", confidence=0.7)),
    **_both_cases("З", Design(cyrillic.ze, "()", "")),
    **_both_cases("Ч", Design(cyrillic.che, "(|", "Hh")),
    **_both_cases("Л", Design(cyrillic.el, "(|", "FH", confidence=0.65)),
    **_both_cases("Д", Design(cyrillic.de, "()", "FH", confidence=0.65)),
    **dict.fromkeys("ФΦ", Design(cyrillic.ef, "()", "HO")),
    "Б": Design(cyrillic.be, "|)", "PF"),
    "Э": Design(cyrillic.e, "()", "C"),
    "Є": Design(cyrillic.ukrainian_ye, "()", "C"),
    "У": Design(cyrillic.u, "()", "y"),
    "Θ": Design(cyrillic.theta, "()", "O"),
    "Λ": Design(cyrillic.lambda_, "()", "V"),
    "э": Design(cyrillic.small_e, "()", "c"),
    "є": Design(cyrillic.small_ye, "()", "c"),
    "ф": Design(cyrillic.small_ef, "()", "op"),
    "в": Design(itemgetter("B"), "|)", "B", shrunk=True),
    "к": Design(itemgetter("K"), "|)", "K", shrunk=True),
    "м": Design(itemgetter("M"), "||", "M", shrunk=True),
    "н": Design(itemgetter("H"), "||", "H", shrunk=True),
    "т": Design(itemgetter("T"), "()", "T", shrunk=True),
    "Æ": Design(ligatures.ae, "()", "AE"),
    "Œ": Design(ligatures.oe, "()", "OE"),
    "Þ": Design(ligatures.thorn, "|)", "PH"),
    "æ": Design(ligatures.small_ae, "()", "ae"),
    "œ": Design(ligatures.small_oe, "()", "oe"),
    "þ": Design(ligatures.small_thorn, "|)", "pb"),
}
# A true italic's lower case is written, not built like capitals.
CURSIVE_DESIGNS = {
    "к": Design(cursive.ka, "|)", "nk"),
    "н": Design(cursive.en, "||", "nu"),
    "ц": Design(cursive.tse, "||", "u"),
    "ч": Design(cursive.che, "(|", "u"),
    "ш": Design(cursive.sha, "||", "u"),
    "щ": Design(cursive.shcha, "||", "u"),
    "ю": Design(cursive.yu, "|)", "no"),
}
_ALSO_CURSIVE = "эєœþф"
_ALSO_CURSIVE_WITHOUT_SERIFS = "жзклмнчъыьюяњæ"


def design_for(letters: Letters, char: str) -> Design | None:
    if char.islower() and letters.is_cursive:
        kept = _ALSO_CURSIVE + _ALSO_CURSIVE_WITHOUT_SERIFS * (not letters.has_serifs)
        return DESIGNS[char] if char in kept else CURSIVE_DESIGNS.get(char)
    return DESIGNS.get(char)


def edges_of(shape: Outline, sides: str, height: float) -> ink.Run:
    stems, box = ink.reach(shape, 0.3 * height, 0.7 * height), shape.bounds
    return stems[0] if sides[0] == "|" else box.left, stems[1] if sides[1] == "|" else box.right


def spacing_of(letters: Letters, char: str, sides: str) -> dict[str, float]:
    """A letter's width and side bearings, as the norms hold them."""
    unit = letters.cap_height
    left, right = edges_of(letters[char], sides, letters.x_height if char.islower() else unit)
    sizes = {"left": left, "width": right - left, "right": letters.advance(char) - right}
    return {f"{char} {name}": size / unit for name, size in sizes.items()}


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

    def _fitted(self, char: str, design: Design) -> tuple[Outline, float]:
        letters, parts, unit = self.letters, self.parts, self.letters.cap_height
        before, width, after = (
            unit * self._expected[f"{char} {name}"] for name in ("left", "width", "right")
        )
        if cell := letters.face.cell_width:
            width = min(width, (0.86 if "|" in design.sides else 0.96) * cell)
            before = after = (cell - width) / 2 + (before - after) / 2 * (width < 0.8 * cell)
            after = cell - width - before
        shape = design.build(parts)
        height, stem = (letters.x_height, letters.stem) if char.islower() else (unit, parts.weight)
        old_height, old_stem = (unit, parts.weight) if design.shrunk else (height, stem)
        bar = parts.bar * (min(stem / old_stem, self._bar_ratio) if design.shrunk else 1)
        left, right = edges_of(shape, design.sides, old_height)
        # Close enough is better than distorting the designer's curves.
        if not design.shrunk and abs(right - left - width) < 0.015 * width:
            before, after, width = (
                before + (width - right + left) / 2,
                after + (width - right + left) / 2,
                right - left,
            )
        # A squeezed letter is drawn lighter, or its counters would clog.
        stem *= min(1, 1.05 * width / (right - left) * old_height / height) ** 0.45
        across = Gauge(right - left, old_stem), Gauge(width, stem)
        shape = regauged(shape, across, (Gauge(old_height, parts.bar), Gauge(height, bar)))
        shape = carving.tidied(carving.merged(shape))
        return shape.moved(
            before - edges_of(shape, design.sides, height)[0]
        ), before + width + after
