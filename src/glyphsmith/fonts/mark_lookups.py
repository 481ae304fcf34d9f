"""New `mark` and `mkmk` lookups, for new marks that have no old mark to follow."""

from copy import deepcopy
from typing import Any

from fontTools.otlLib.builder import MarkBasePosBuilder, MarkMarkPosBuilder, buildAnchor
from fontTools.ttLib import newTable
from fontTools.ttLib.tables import otTables

from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.mark_places import MarkPlaces, is_mark, place_of
from glyphsmith.outlines.outline import Point

# By glyph name: a mark's class and handle, and each glyph's seat for each class.
Handles = dict[str, tuple[str, Point]]
Seats = dict[str, dict[str, Point]]

# The order in which a shaper looks for rules when a font has none for the text's script.
_FALLBACK_SCRIPTS = ("DFLT", "dflt", "latn")


def attach_new_marks(font: Any, draft: Draft, marks: list[str]) -> None:
    places = MarkPlaces(draft.outlines, draft.face.upem)
    place_by_mark = {mark: place for mark in marks if (place := place_of(mark))}
    used = sorted(set(place_by_mark.values()))
    handles: Handles = {
        draft.key_of(mark): (place, places.handle(mark, place))
        for mark, place in place_by_mark.items()
    }
    on_letters: Seats = {}
    on_marks: Seats = {}
    for char in draft.outlines:
        if found := [p for p in used if p.occurs_on(char) or p is place_of(char)]:
            seats = on_marks if is_mark(char) else on_letters
            seats[draft.key_of(char)] = {place: places.seat(char, place) for place in found}
    scripts = ["thai"] if any(place.is_thai for place in used) else []
    add_mark_features(font, handles, on_letters, on_marks, scripts)


def add_mark_features(
    font: Any, handles: Handles, on_letters: Seats, on_marks: Seats, scripts: list[str]
) -> None:
    """They apply in every script of the font's GPOS, which is made if need be, and in `scripts`."""
    gpos = prepared(font, "GPOS", scripts)
    to_base, to_mark = MarkBasePosBuilder(font, None), MarkMarkPosBuilder(font, None)
    for tag, builder, bases, seats in (
        ("mark", to_base, to_base.bases, on_letters),
        ("mkmk", to_mark, to_mark.baseMarks, on_marks),
    ):
        builder.marks.update({name: (kind, _anchor(at)) for name, (kind, at) in handles.items()})
        for name, row in seats.items():
            bases[name] = {kind: _anchor(at) for kind, at in row.items()}
        if seats:
            add_feature(gpos, tag, builder.build())


def prepared(font: Any, tag: str, scripts: list[str]) -> Any:
    """The font's GPOS or GSUB, made if need be, and ready to take features in `scripts` too."""
    if tag not in font:
        font[tag] = newTable(tag)
        font[tag].table = getattr(otTables, tag)()
        font[tag].table.Version = 0x00010000
    table = font[tag].table
    _ensure_lists(table)
    for script in scripts if table.ScriptList.ScriptRecord else ["DFLT", "latn", *scripts]:
        _ensure_script(table, script)
    return table


def _anchor(point: Point) -> Any:
    return buildAnchor(round(point[0]), round(point[1]))


def _ensure_lists(table: Any) -> None:
    lists = {"ScriptList": "ScriptRecord", "FeatureList": "FeatureRecord", "LookupList": "Lookup"}
    for name, items in lists.items():
        if not getattr(table, name, None):
            setattr(table, name, getattr(otTables, name)())
        setattr(getattr(table, name), items, list(getattr(getattr(table, name), items, ())))


def _ensure_script(table: Any, tag: str) -> None:
    """A new script starts with the rules that its text was getting by fallback."""
    records = table.ScriptList.ScriptRecord
    scripts = {record.ScriptTag: record.Script for record in records}
    if tag in scripts:
        return
    language = otTables.DefaultLangSys()
    language.LookupOrder, language.ReqFeatureIndex, language.FeatureIndex = None, 0xFFFF, []
    fallback = next((scripts[name] for name in _FALLBACK_SCRIPTS if name in scripts), None)
    if fallback and fallback.DefaultLangSys:
        language.FeatureIndex = deepcopy(fallback.DefaultLangSys.FeatureIndex)
    record = otTables.ScriptRecord()
    record.ScriptTag, record.Script = tag, otTables.Script()
    record.Script.DefaultLangSys, record.Script.LangSysRecord = language, []
    records.append(record)
    records.sort(key=lambda record: record.ScriptTag)


def add_feature(table: Any, tag: str, lookup: Any) -> None:
    """A shaper uses one feature per tag, so the lookup joins any that is already there."""
    # Slow to import, and most fonts gain no feature.
    from fontTools.varLib.featureVars import buildFeatureRecord, sortFeatureList

    lookups, features = table.LookupList.Lookup, table.FeatureList.FeatureRecord
    existing = {index for index, record in enumerate(features) if record.FeatureTag == tag}
    for index in existing:
        features[index].Feature.LookupListIndex.append(len(lookups))
    lacking = [
        language
        for record in table.ScriptList.ScriptRecord
        for language in (
            record.Script.DefaultLangSys,
            *(each.LangSys for each in record.Script.LangSysRecord),
        )
        if language and existing.isdisjoint(language.FeatureIndex)
    ]
    for language in lacking:
        language.FeatureIndex.append(len(features))
    if lacking:
        features.append(buildFeatureRecord(tag, [len(lookups)]))
    lookups.append(lookup)
    sortFeatureList(table)
