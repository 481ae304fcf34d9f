"""A font's parts, each labelled with its donor glyph and with the slots that it fills."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from glyphsmith.assembly.kinship import traits_of
from glyphsmith.assembly.paths import Path
from glyphsmith.assembly.slots import slots_in, slots_of
from glyphsmith.outlines.plane import Floats, Indices

DONOR, GROUP = 0, 1


@dataclass(frozen=True, eq=False)
class Parts:
    # For each donor glyph: its code point, then its slots' stroke counts and profiles.
    codes: Indices
    strokes: Indices
    profiles: Floats
    # For each part: its donor, its slots as bits, and where its commands and its points end.
    parts: Indices
    # All of their paths, end to end.
    commands: NDArray[np.uint16]
    points: NDArray[np.float32]

    @classmethod
    def of(
        cls, chars: Sequence[str], strokes: Indices, profiles: Floats,
        parts: Sequence[tuple[int, int, Path]],
    ) -> "Parts":  # fmt: skip
        """`parts` holds (donor, slots as bits, path)."""
        rows = np.array([(d, g, len(path.commands), len(path.points)) for d, g, path in parts])
        rows[:, 2:] = rows[:, 2:].cumsum(0)
        commands, points = Path.joined([path for _, _, path in parts])
        codes = np.array([ord(char) for char in chars], np.int64)
        return cls(codes, strokes, profiles, rows, commands, points.astype(np.float32))

    def __len__(self) -> int:
        return len(self.parts)

    @cached_property
    def chars(self) -> list[str]:
        return [chr(code) for code in self.codes]

    @cached_property
    def traits(self) -> Indices:
        return traits_of(self.chars)

    def path(self, part: int) -> Path:
        command, point = self.parts[part - 1, 2:].tolist() if part else (0, 0)
        commands, points = self.parts[part, 2:].tolist()
        return Path(self.commands[command:commands], self.points[point:points].astype(float))

    @cached_property
    def by_names(self) -> dict[tuple[str, ...], Indices]:
        """The parts that fill exactly these slots."""
        found = defaultdict(list)
        for part, (donor, group) in enumerate(self.parts[:, :2].tolist()):
            names = slots_of(self.chars[donor])
            found[tuple(names[slot] for slot in slots_in(group))].append(part)
        return {names: np.array(parts, np.int64) for names, parts in found.items()}

    def for_slots_of(self, char: str) -> Indices:
        """Those that fill some of the character's slots, but not all."""
        names, found = slots_of(char), [np.empty(0, np.int64)]
        for group in range(1, (1 << len(names)) - 1):
            found.append(self.by_names.get(tuple([names[s] for s in slots_in(group)]), found[0]))
        return np.concatenate(found)
