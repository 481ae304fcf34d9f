"""Lets a new mark trigger the substitutions that the old mark it follows does.

That is how a font takes the dot off an i, or the tail off a Thai ญ, to make room for a mark.
"""

from typing import Any

from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.kerning import Heirs, inherit_classes
from glyphsmith.fonts.tables import id_of, parse

_CONTEXTUAL, _EXTENSION = (5, 6), 7
_BY_CLASS, _BY_COVERAGE = 2, 3
_CLASSES = ("ClassDef", "BacktrackClassDef", "InputClassDef", "LookAheadClassDef")
_COVERAGES = ("Coverage", "BacktrackCoverage", "InputCoverage", "LookAheadCoverage")


def join_contexts(draft: Draft, heirs: Heirs) -> None:
    font = parse(draft.tables, "GSUB")
    lookups = font["GSUB"].table.LookupList
    changed = False
    for lookup in lookups.Lookup if lookups else ():
        for stored in lookup.SubTable:
            subtable = stored.ExtSubTable if lookup.LookupType == _EXTENSION else stored
            if subtable.LookupType in _CONTEXTUAL:
                changed |= _join(subtable, heirs)
    if changed:
        draft.tables["GSUB"] = font["GSUB"].compile(font)


def _join(subtable: Any, heirs: Heirs) -> bool:
    changes = []
    if subtable.Format == _BY_CLASS:
        changes += [inherit_classes(getattr(subtable, name, None), heirs) for name in _CLASSES]
        changes.append(inherit_coverage(subtable.Coverage, heirs))
    elif subtable.Format == _BY_COVERAGE:
        coverages = (each for name in _COVERAGES for each in getattr(subtable, name, ()))
        changes += [inherit_coverage(coverage, heirs) for coverage in coverages]
    return any(changes)


def inherit_coverage(coverage: Any, heirs: Heirs) -> bool:
    new = sorted((heir for name in coverage.glyphs for heir in heirs.get(name, ())), key=id_of)
    coverage.glyphs += new
    return bool(new)
