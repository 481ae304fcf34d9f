"""New letters kern as their relatives do: wherever a rule names one, it names them too."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, NamedTuple

from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0

from glyphsmith.fonts.anchors import positioning_subtables
from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.relatives import find_relatives
from glyphsmith.fonts.tables import id_of, parse

SINGLE, PAIR = 1, 2
# A `kern` subtable states its length in 16 bits.
_MAX_PAIRS = 10_920

# From an old glyph to the new glyphs that follow its rules.
Heirs = dict[str, list[str]]
Pair = tuple[str, str]


class Sides(NamedTuple):
    """The heirs of the first glyph of a pair, and of the second."""

    first: Heirs
    second: Heirs


def find_heirs(draft: Draft, name: Callable[[str], str]) -> Sides:
    """`name` gives a character's glyph."""
    heirs = Sides({}, {})
    for addition, (left, right) in find_relatives(draft):
        for side, relative in ((heirs.first, right), (heirs.second, left)):
            if relative:
                side.setdefault(name(relative), []).append(name(addition.glyph.char))
    return heirs


def inherit_positioning(gpos: Any, heirs: Sides) -> bool:
    """Returns whether anything changed."""
    changed = False
    for _, _, subtable in positioning_subtables(gpos, SINGLE, PAIR):
        covered = subtable.Coverage.glyphs
        rows = [(n, heir) for n, name in enumerate(covered) for heir in heirs.first.get(name, ())]
        rows.sort(key=lambda row: id_of(row[1]))
        if subtable.LookupType == SINGLE:
            if subtable.Format == 2:
                subtable.Value = [*subtable.Value, *(subtable.Value[n] for n, _ in rows)]
        elif subtable.Format == 1:
            for pair_set in subtable.PairSet:
                changed |= _inherit_seconds(pair_set, heirs.second)
            subtable.PairSet = [*subtable.PairSet, *(subtable.PairSet[n] for n, _ in rows)]
        else:
            changed |= inherit_classes(subtable.ClassDef1, heirs.first)
            changed |= inherit_classes(subtable.ClassDef2, heirs.second)
        # New ids are the highest, so the coverage stays sorted.
        covered += [heir for _, heir in rows]
        changed |= bool(rows)
    return changed


def _inherit_seconds(pair_set: Any, heirs: Heirs) -> bool:
    records = []
    for record in pair_set.PairValueRecord:
        for heir in heirs.get(record.SecondGlyph, ()):
            records.append(inherited := copy(record))
            inherited.SecondGlyph = heir
    records.sort(key=lambda record: id_of(record.SecondGlyph))
    pair_set.PairValueRecord = [*pair_set.PairValueRecord, *records]
    return bool(records)


def inherit_classes(definition: Any, heirs: Heirs) -> bool:
    classes = definition.classDefs if definition else {}
    new = {heir: classes[base] for base in heirs if base in classes for heir in heirs[base]}
    classes.update(new)
    return bool(new)


def inherited_pairs(kerning: Mapping[Pair, float], heirs: Sides) -> dict[Pair, float]:
    return {
        (first, second): value
        for (left, right), value in kerning.items()
        for first in (left, *heirs.first.get(left, ()))
        for second in (right, *heirs.second.get(right, ()))
        if (first, second) != (left, right)
    }


def inherit_kern_table(draft: Draft, heirs: Sides) -> None:
    font = parse(draft.tables, "kern")
    kern, changed = font["kern"], False
    for subtable in [each for each in kern.kernTables if isinstance(each, KernTable_format_0)]:
        pairs = list(inherited_pairs(subtable.kernTable, heirs).items())
        changed |= bool(pairs)
        # A lone subtable that is already too long works only as long as it stays alone.
        room = _MAX_PAIRS - len(subtable.kernTable)
        room = len(pairs) if room < 0 else room
        subtable.kernTable.update(pairs[:room])
        for start in range(room, len(pairs), _MAX_PAIRS):
            kern.kernTables.append(overflow := copy(subtable))
            overflow.kernTable = dict(pairs[start : start + _MAX_PAIRS])
    if changed:
        draft.tables["kern"] = kern.compile(font)
