"""Gives each missing character the most faithful method that can make it.

A recipe names the characters that it is made from. Those that the font lacks get recipes in turn,
and what has none is left for the model: asking a Latin font for Й has it draw И.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from glyphsmith.composition import barred, carving, marks, signs
from glyphsmith.composition.accents import Accents
from glyphsmith.composition.assembly import Assembly
from glyphsmith.composition.letters import Letters
from glyphsmith.composition.twins import twin
from glyphsmith.fonts.face import Face
from glyphsmith.glyph import Failure, Method, NewGlyph
from glyphsmith.outlines.outline import Outline

# Confidence in a glyph that needs no mark: the font's own shapes moved, or with a stroke added.
MOVED, STROKED = 0.9, 0.8


@dataclass(frozen=True)
class Recipe:
    needs: str
    make: Callable[[], NewGlyph]


class Plan:
    def __init__(self, face: Face, missing: Sequence[str]) -> None:
        self._missing = tuple(missing)
        self._letters = Letters(face)
        self._accents = Accents(self._letters)
        self._assembly = Assembly(self._letters)
        # Each character comes after those that it needs. None leaves it to the model.
        self._recipes: dict[str, Recipe | None] = {}
        self._add(self._missing)
        self.to_generate = tuple(char for char, recipe in self._recipes.items() if recipe is None)

    def build(self, generated: Mapping[str, NewGlyph | Failure]) -> list[NewGlyph | Failure]:
        """One result for each missing character, in order, given the model's `to_generate`."""
        results = {c: generated.get(c, Failure(c, "it was not drawn")) for c in self.to_generate}
        made = self._letters.new
        made.update({c: glyph for c, glyph in results.items() if isinstance(glyph, NewGlyph)})
        for char, recipe in self._recipes.items():
            if recipe:
                results[char] = result = self._cooked(char, recipe, results)
                if isinstance(result, NewGlyph):
                    made[char] = result
        written = self._letters.own.union(self._missing)
        return [
            replace(r, base=None) if isinstance(r, NewGlyph) and r.base not in written else r
            for r in map(results.__getitem__, self._missing)
        ]

    def _cooked(
        self, char: str, recipe: Recipe, results: Mapping[str, NewGlyph | Failure]
    ) -> NewGlyph | Failure:
        doubt = 1.0
        for part in (results[need] for need in recipe.needs if need in results):
            if isinstance(part, Failure):
                return Failure(char, f"it is built on {part.char}, which failed: {part.reason}")
            doubt = min(doubt, part.confidence)
        try:
            glyph = recipe.make()
        except carving.TangleError as error:
            return Failure(char, str(error))
        return replace(glyph, confidence=round(glyph.confidence * doubt, 3))

    def _add(self, chars: Iterable[str]) -> None:
        for char in chars:
            if char not in self._recipes:
                if recipe := self._recipe(char):
                    self._add(need for need in recipe.needs if need not in self._letters.own)
                self._recipes[char] = recipe

    def _recipe(self, char: str) -> Recipe | None:
        letters, accents = self._letters, self._accents

        def shaped(needs: str, draw: Callable[[], barred.Made], confidence: float) -> Recipe:
            base = needs[0] if len(needs) == 1 or char in barred.RECIPES else None
            return Recipe(needs, lambda: letters.finished(char, *draw(), confidence, base))

        if char in signs.BLANKS:
            width = signs.blank_width(letters, char)
            return Recipe("", lambda: NewGlyph(char, Outline(), width, Method.ALIAS, 1))
        if same := twin(letters, char):
            return Recipe(same, lambda: self._alias(char, same))
        if spelled := self._spelling(char):
            return Recipe(spelled.root, lambda: accents.letter(char, spelled))
        if mark := marks.COMBINING.get(char) or marks.SPACING.get(char):
            return Recipe("", lambda: accents.mark_alone(char, mark))
        if char in barred.RECIPES:
            needs, draw = barred.RECIPES[char]
            return shaped(needs, lambda: draw(letters, needs[0]), STROKED)
        if assembled := self._assembly.letter(char):
            return Recipe("", lambda: assembled)
        if parts := signs.SEQUENCES.get(char):
            return shaped(parts, lambda: signs.sequence(letters, parts), MOVED)
        if signs.RESHAPED.get(char, "") in letters.own:
            return shaped(signs.RESHAPED[char], lambda: signs.reshaped(letters, char), MOVED)
        return None

    def _spelling(self, char: str) -> marks.Spelling | None:
        """Small capitals take their marks as capitals do: ď has a caron above it."""
        spelled = marks.spelling(char)
        if spelled and self._letters.lower_is_capitals and len(char.upper()) == 1:
            return replace(marks.spelling(char.upper()) or spelled, root=spelled.root)
        return spelled

    def _alias(self, char: str, same: str) -> NewGlyph:
        shape, advance = self._letters.outline(same), self._letters.advance(same)
        return NewGlyph(char, self._letters.cleaned(shape), advance, Method.ALIAS, 1, same)


def plan(face: Face, missing: Sequence[str]) -> Plan:
    return Plan(face, missing)
