"""A font's parts, each labelled with the slots that it fills, and the layout that places them.

Stored, a library is a few arrays. Outlines are kept flat and unpacked only when they are used.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphsmith.assembly.layout import kinship, traits_of
from glyphsmith.assembly.slots import MOST_SLOTS, slots_in, slots_of
from glyphsmith.outlines.outline import Outline, Point
from glyphsmith.outlines.plane import Floats, Indices

_OPERATORS = ("moveTo", "lineTo", "qCurveTo", "curveTo", "closePath")


@dataclass(frozen=True, eq=False)
class Library:
    # For each donor glyph: its code point, then its slots' stroke counts, profiles and weights.
    codes: Indices
    strokes: Indices
    profiles: Floats
    weights: Floats
    # For each part: its donor, its slots as bits, and where its commands and its points end.
    parts: Indices
    # For each command: its operator and how many points it takes.
    commands: NDArray[np.uint16]
    points: NDArray[np.float32]

    @classmethod
    def of(
        cls, chars: Sequence[str], strokes: Indices, profiles: Floats, weights: Floats,
        parts: Sequence[tuple[int, int, Outline]],
    ) -> "Library":  # fmt: skip
        """`parts` holds (donor, slots as bits, outline)."""
        rows, commands = [], []
        points: list[Point] = []
        for donor, group, outline in parts:
            for operator, arguments in (c for contour in outline.contours for c in contour):
                commands.append((_OPERATORS.index(operator), len(arguments)))
                points += arguments
            rows.append((donor, group, len(commands), len(points)))
        return cls(
            np.array([ord(char) for char in chars], np.int64),
            strokes,
            profiles,
            weights,
            np.array(rows, np.int64).reshape(-1, 4),
            np.array(commands, np.uint16).reshape(-1, 2),
            np.array(points, np.float32).reshape(-1, 2),
        )

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {prefix + field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str) -> "Library | None":
        """None if no library was stored under this prefix."""
        names = [prefix + field.name for field in fields(cls)]
        return cls(*(arrays[name] for name in names)) if names[0] in arrays else None

    def parts_named(self, names: tuple[str, ...]) -> Indices:
        """The parts that fill exactly these slots."""
        return np.array(self._by_names.get(names, ()), np.int64)

    def kinships(self, char: str) -> Floats:
        """For each slot and donor."""
        traits = traits_of([char])
        return np.concatenate([kinship(traits, self._traits, slot) for slot in range(MOST_SLOTS)])

    def layout(self, source_profiles: Floats, kinships: Floats) -> Floats:
        """The profiles that the font would give a character's slots."""
        offsets: Floats = np.einsum("sd,dsra->sra", kinships, self.weights)
        return source_profiles + offsets[: len(source_profiles)]

    def outline(self, part: int) -> Outline:
        commands, points = map(slice, self.parts[part - 1, 2:] * (part > 0), self.parts[part, 2:])
        remaining = map(tuple, self.points[points].tolist())

        def draw(pen: Any) -> None:
            for operator, count in self.commands[commands].tolist():
                getattr(pen, _OPERATORS[operator])(*(next(remaining) for _ in range(count)))

        return Outline.record(draw)

    @cached_property
    def _traits(self) -> Indices:
        return traits_of([chr(code) for code in self.codes])

    @cached_property
    def _by_names(self) -> dict[tuple[str, ...], list[int]]:
        found = defaultdict(list)
        for part, (donor, group) in enumerate(self.parts[:, :2].tolist()):
            names = slots_of(chr(self.codes[donor]))
            found[tuple(names[slot] for slot in slots_in(group))].append(part)
        return found
