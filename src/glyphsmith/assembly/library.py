"""All that assembly knows of a font: its parts, and the habits by which it places them.

Stored, a library is a few arrays.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphsmith.assembly.choosing import best_parts, credence
from glyphsmith.assembly.contacts import TOUCHING, WIDE, contact
from glyphsmith.assembly.layout import Arrangement, Layout
from glyphsmith.assembly.parts import DONOR, Parts
from glyphsmith.assembly.reading import legible
from glyphsmith.assembly.regression import THOROUGH
from glyphsmith.assembly.skeleton import source_profiles
from glyphsmith.assembly.slots import MOST_SLOTS, slots_in
from glyphsmith.outlines.plane import Floats, Indices

# In pixels.
_SLACKS, _LOST = (0.2, 0.5, 0.8, 1.2, 2.0, 3.0, 6.0), 3.0
_CLEARANCES = 0.7, 1.0
_REHEARSED = 400


class Habits(NamedTuple):
    # For each part, whether it may be used.
    sound: NDArray[np.bool_]
    # For each slot and axis: below this, a move is more likely the layout's error than the font's.
    slack: Floats
    # A stack of one: the gap that the font leaves, at its tightest, between parts that are apart.
    clearance: Floats
    # For each donor and slot: by how much the others mispredict its place.
    misses: Floats


@dataclass(frozen=True, eq=False)
class Library:
    parts: Parts
    layout: Layout
    habits: Habits

    @classmethod
    def learn(cls, parts: Parts, advances: Floats, han_form: str) -> "Library":
        """`advances` are the donors', in pixels."""
        sides = [parts.path(part).sides() for part in range(len(parts))]
        gaps, sources = _gaps(parts, sides), source_profiles(parts.chars, han_form)
        known = Arrangement(parts.profiles - sources, advances, (gaps < TOUCHING).astype(float))
        usable = np.isin(np.arange(len(advances)), parts.parts[:, DONOR])
        layout, guessed = Layout.learn(parts.traits, known, usable, THOROUGH)
        apart = gaps[usable][gaps[usable] >= TOUCHING]
        habits = Habits(
            legible(parts, sides, han_form),
            _slack(parts, guessed.profiles + sources),
            np.quantile([*apart, WIDE], [0.02]).clip(*_CLEARANCES),
            np.nan_to_num(np.abs(guessed.profiles - known.profiles).mean((2, 3))),
        )
        return cls(parts, layout.solved(), habits)

    def without(self, chars: Collection[str]) -> "Library":
        """As if the font lacked these characters."""
        withheld = np.isin(self.parts.codes, [ord(char) for char in chars])
        sound = self.habits.sound & ~withheld[self.parts.parts[:, DONOR]]
        habits = self.habits._replace(sound=sound)
        return replace(self, layout=self.layout.solved(withheld), habits=habits)

    def offered(self, char: str) -> Indices:
        found = self.parts.for_slots_of(char)
        return found[self.habits.sound[found]]

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        named = {
            **{field.name: getattr(self.parts, field.name) for field in fields(Parts)},
            **{f"layout.{f.name}": getattr(self.layout, f.name) for f in fields(Layout)},
            **{f"habits.{name}": array for name, array in self.habits._asdict().items()},
        }
        return {prefix + name: np.ascontiguousarray(array) for name, array in named.items()}

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, NDArray[Any]], prefix: str, han_form: str
    ) -> "Library | None":
        """None if no library was stored under this prefix."""
        if f"{prefix}codes" not in arrays:
            return None
        parts = Parts(*(arrays[prefix + field.name] for field in fields(Parts)))
        if f"{prefix}layout.terms" not in arrays:
            # A version 1 style has the parts, and all but the advances can be learned from them.
            return cls.learn(parts, np.zeros(len(parts.codes)), han_form)
        layout = Layout(*(arrays[f"{prefix}layout.{field.name}"] for field in fields(Layout)))
        return cls(parts, layout, Habits(*(arrays[f"{prefix}habits.{n}"] for n in Habits._fields)))


def third_slots(first: int, second: int) -> list[int]:
    """Each pair of slots, one from each group, named by the slot that is left."""
    return [MOST_SLOTS - a - b for a in slots_in(first) for b in slots_in(second)]


def _gaps(parts: Parts, sides: list[Any]) -> Floats:
    """For each donor and pair of slots. Slots that are drawn as one have none."""
    gaps, by_donor = np.full((len(parts.codes), MOST_SLOTS), WIDE), defaultdict(list)
    for (donor, group), own in zip(parts.parts[:, :2].tolist(), sides, strict=True):
        by_donor[donor].append((group, own))
        if len(slots := slots_in(group)) == 2:
            gaps[donor, MOST_SLOTS - sum(slots)] = 0
    for donor, own in by_donor.items():
        for (first, a), (second, b) in combinations(own, 2):
            gaps[donor, third_slots(first, second)] = contact(a, b).gap
    return gaps


def _slack(parts: Parts, guessed: Floats) -> Floats:
    """Rebuilds donors from each other's parts, and finds the slack that would place them best."""
    errors = np.zeros((len(_SLACKS), MOST_SLOTS, 2))
    for donor in np.unique(parts.parts[:, DONOR])[:_REHEARSED]:
        offered = parts.for_slots_of(parts.chars[donor])
        offered = offered[parts.parts[offered, DONOR] != donor]
        for choice in best_parts(parts, offered, parts.traits[donor, None], guessed[donor]):
            slots = slots_in(choice.group)
            truth = parts.profiles[donor, slots].mean((0, 1)).tolist()
            for axis, (middle, _, _, move) in enumerate((choice.across, choice.up)):
                misses = [middle + move * credence(move, s) - truth[axis] for s in _SLACKS]
                errors[:, slots[0], axis] += [min(abs(miss), _LOST) for miss in misses]
    return np.asarray(np.take(_SLACKS, errors.argmin(0)))
