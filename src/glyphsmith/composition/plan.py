"""Gives each missing character the most faithful method that can make it.

What a recipe needs and the font lacks gets a recipe in turn, and what has none is left for the
model: asking a Latin font for ΰ has the model draw υ.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from glyphsmith.composition.accents import Accents
from glyphsmith.composition.carving import TangleError
from glyphsmith.composition.letters import Letters
from glyphsmith.composition.recipes import Cookbook, Recipe
from glyphsmith.fonts.face import Face
from glyphsmith.glyph import Failure, NewGlyph

Results = Mapping[str, NewGlyph | Failure]


class Plan:
    def __init__(self, face: Face, missing: Sequence[str]) -> None:
        self._face, self._missing = face, tuple(missing)
        # Each character comes after those that it needs. None leaves it to the model.
        self._recipes: dict[str, Recipe | None] = {}
        self._add(Cookbook(Letters(face)), self._missing)
        self.to_generate = tuple(char for char, recipe in self._recipes.items() if recipe is None)

    def _add(self, cookbook: Cookbook, chars: Iterable[str]) -> None:
        for char in chars:
            if char not in self._recipes:
                if recipe := cookbook.recipe(char):
                    self._add(cookbook, (c for c in recipe.needs if c not in cookbook.letters))
                self._recipes[char] = recipe

    def build(self, generated: Results) -> list[NewGlyph | Failure]:
        """One result for each missing character, in order, given the model's `to_generate`."""
        results = {c: generated.get(c, Failure(c, "it was not drawn")) for c in self.to_generate}
        accents = Accents(letters := Letters(self._face))
        letters.new.update({c: r for c, r in results.items() if isinstance(r, NewGlyph)})
        for char, recipe in self._recipes.items():
            if recipe:
                results[char] = result = _followed(char, recipe, accents, results)
                if isinstance(result, NewGlyph):
                    letters.new[char] = result
        # A base that was only drawn to build on will not be in the font.
        written = letters.own.union(self._missing)
        return [
            replace(r, base=None)
            if isinstance(r, NewGlyph) and r.base and r.base not in written
            else r
            for r in map(results.__getitem__, self._missing)
        ]


def _followed(char: str, recipe: Recipe, accents: Accents, results: Results) -> NewGlyph | Failure:
    """A glyph is no surer than the least sure new glyph that it is built on."""
    confidences = []
    for part in (results[need] for need in recipe.needs if need not in accents.letters.own):
        if isinstance(part, Failure):
            return Failure(char, f"it is built on {part.char}, which failed: {part.reason}")
        confidences.append(part.confidence)
    try:
        glyph = recipe.make(accents)
    except TangleError as error:
        return Failure(char, str(error))
    return replace(glyph, confidence=round(glyph.confidence * min(confidences, default=1), 3))


def plan(face: Face, missing: Sequence[str]) -> Plan:
    return Plan(face, missing)
