"""The ways to make a character without the model, most faithful first."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from glyphsmith.composition import barred, kana, marks, signs
from glyphsmith.composition.accents import Accents
from glyphsmith.composition.assembly.fitting import Assembly
from glyphsmith.composition.assembly.parts import Gauge, regauged
from glyphsmith.composition.barred import Made
from glyphsmith.composition.letters import Letters
from glyphsmith.composition.twins import twin
from glyphsmith.fonts.face import Face
from glyphsmith.glyph import Method, NewGlyph
from glyphsmith.outlines.outline import Outline

# Confidence in the font's own shapes when only moved, and when added to or resized.
MOVED, ALTERED = 0.9, 0.8


@dataclass(frozen=True)
class Recipe:
    # The characters that it is made from. They are among the letters by the time `make` is called.
    needs: str
    make: Callable[[Accents], NewGlyph]


def _ready(glyph: NewGlyph) -> Recipe:
    return Recipe("", lambda _: glyph)


def _alias(char: str, same: str) -> Recipe:
    def make(accents: Accents) -> NewGlyph:
        letters = accents.letters
        shape = letters.cleaned(letters.outline(same))
        return NewGlyph(char, shape, letters.advance(same), Method.ALIAS, 1, same)

    return Recipe(same, make)


def _shaped(
    char: str,
    needs: str,
    draw: Callable[[Letters], Made],
    confidence: float,
    base: str | None = None,
) -> Recipe:
    return Recipe(needs, lambda a: a.letters.finished(char, *draw(a.letters), confidence, base))


def _small_capital(letters: Letters, capital: str) -> Made:
    shape, unit = letters[capital], letters.cap_height
    scale = (
        letters.advance("h") / letters.advance("H")
        if "H" in letters and letters.advance("H")
        else letters.x_height / unit
    )
    across = (
        Gauge(shape.bounds.width, letters.capital_stem),
        Gauge(shape.bounds.width * scale, letters.stem),
    )
    bar = letters.bar * letters.capital_stem / letters.stem
    small = regauged(shape, across, (Gauge(unit, bar), Gauge(letters.x_height, letters.bar)))
    return small.moved(shape.bounds.left * scale - small.bounds.left), letters.advance(
        capital
    ) * scale


class Cookbook:
    def __init__(self, letters: Letters) -> None:
        self.letters = letters
        self._assembly = Assembly(letters)

    def recipe(self, char: str) -> Recipe | None:
        ways = self._same, self._accented, self._barred, self._sign, self._capital, self._assembled
        return next(filter(None, (way(char) for way in ways)), None)

    def _capital_of(self, char: str) -> str:
        """Empty unless the font would draw `char` as a capital."""
        capital = char.upper()
        is_paired = char.islower() and (capital.lower() == char or char == "ς")
        return capital if is_paired and self.letters.lower_is_capitals else ""

    def _same(self, char: str) -> Recipe | None:
        letters = self.letters
        if char in signs.BLANKS:
            return _ready(
                NewGlyph(char, Outline(), signs.blank_width(letters, char), Method.ALIAS, 1)
            )
        if same := twin(letters, char):
            return _alias(char, same)
        if (capital := self._capital_of(char)) and _repeats_capitals(letters.face):
            return _alias(char, capital)
        return None

    def _accented(self, char: str) -> Recipe | None:
        if own_case := marks.spelling(char):
            # Small capitals take their marks as capitals do: ď has a caron above it.
            spelled = replace(
                marks.spelling(self._capital_of(char)) or own_case, root=own_case.root
            )
            return Recipe(spelled.root, lambda accents: accents.letter(char, spelled))
        if mark := marks.COMBINING.get(char) or marks.SPACING.get(char):
            return Recipe("", lambda accents: accents.mark_alone(char, mark))
        if (parts := kana.voicing(char)) and (shape := kana.voiced(self.letters, *parts)):
            advance = self.letters.advance(parts[0])
            return _ready(self.letters.finished(char, shape, advance, ALTERED, parts[0]))
        return None

    def _barred(self, char: str) -> Recipe | None:
        if char not in barred.RECIPES or (char == "ћ" and self.letters.lower_is_capitals):
            return None
        needs, draw = barred.RECIPES[char]
        return _shaped(char, needs, lambda letters: draw(letters, needs[0]), ALTERED, needs[0])

    def _sign(self, char: str) -> Recipe | None:
        in_capitals = char == "ß" and self.letters.lower_is_capitals
        if parts := "ss" if in_capitals else signs.SEQUENCES.get(char):
            return _shaped(char, parts, lambda letters: signs.sequence(letters, parts), MOVED)
        if (source := signs.RESHAPED.get(char, "")) in self.letters.own:
            return _shaped(char, source, lambda letters: signs.reshaped(letters, char), MOVED)
        return None

    def _capital(self, char: str) -> Recipe | None:
        if not (capital := self._capital_of(char)):
            return None
        if self.letters.x_height > 0.97 * self.letters.cap_height:
            return _alias(char, capital)
        return _shaped(char, capital, lambda letters: _small_capital(letters, capital), ALTERED)

    def _assembled(self, char: str) -> Recipe | None:
        glyph = self._assembly.letter(char)
        return _ready(glyph) if glyph else None


def _repeats_capitals(face: Face) -> bool:
    """Whether a to z are the very same drawings as A to Z."""
    return all(
        c.upper() in face.chars and face.outline(c) == face.outline(c.upper()) for c in "bhp"
    )
