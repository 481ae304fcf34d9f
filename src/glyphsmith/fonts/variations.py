"""Stores how new glyphs vary: in `gvar` or as CFF2 blends, and in `HVAR` and `VVAR`."""

import struct
from itertools import accumulate
from typing import Any

import numpy as np
from fontTools.misc.psCharStrings import T2CharString
from fontTools.ttLib.tables import otTables
from fontTools.ttLib.tables._g_v_a_r import compileGlyph_
from fontTools.ttLib.tables.TupleVariation import TupleVariation
from fontTools.varLib.builder import buildVarData, buildVarRegion

from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.following import Follower, base_ids, reference_ids
from glyphsmith.fonts.masters import Masters, Region
from glyphsmith.fonts.postscript import (
    append_charstring,
    neighbours,
    private_dict,
    relative_segments,
)
from glyphsmith.fonts.shape import Shape
from glyphsmith.fonts.tables import name_of, parse, uint16, uint32
from glyphsmith.fonts.truetype import unpack_offsets

_GVAR_HEADER = 20
_METRIC_MAPS = {
    "HVAR": ("AdvWidthMap", "LsbMap", "RsbMap"),
    "VVAR": ("AdvHeightMap", "TsbMap", "BsbMap", "VOrgMap"),
}


def append_gvar(draft: Draft) -> None:
    tags = _axis_tags(draft)
    gvar, count = draft.tables["gvar"], draft.face.glyph_count
    shared_count, shared_start, body = uint16(gvar, 6), uint32(gvar, 8), uint32(gvar, 16)
    *offsets, end = unpack_offsets(gvar[_GVAR_HEADER:], count + 1, long=bool(uint16(gvar, 14) & 1))
    shared = gvar[shared_start : shared_start + 2 * len(tags) * shared_count]

    regions = _gvar_regions(draft)
    records, advances = [], []
    for points, advance in _deltas(draft, regions):
        # Four phantom points follow the outline's; the second carries the advance.
        tuples = [
            TupleVariation(region, [*map(tuple, deltas), (0, 0), (width, 0), (0, 0), (0, 0)])
            for region, deltas, width in zip(regions, points.tolist(), advance, strict=True)
            if width or any(map(any, deltas))
        ]
        records.append(compileGlyph_(2, tuples, points.shape[1] + 4, tags, {}, optimizeSize=False))
        advances.append(advance)
    offsets += accumulate(map(len, records), initial=end)
    shared_start = _GVAR_HEADER + 4 * len(offsets)
    header = struct.pack(">LHHL", shared_start, draft.glyph_count, 1, shared_start + len(shared))
    index = struct.pack(f">{len(offsets)}L", *offsets)
    old = gvar[body : body + end]
    draft.tables["gvar"] = b"".join([gvar[:8], header, index, shared, old, *records])
    _vary_metrics(draft, regions, advances)


def append_cff2(draft: Draft) -> None:
    font = parse(draft.face.tables, "CFF2")
    top = font["CFF2"].cff.topDictIndex[0]
    top.charset = list(top.charset)
    store = top.VarStore.otVarStore if hasattr(top, "VarStore") else None
    kin = neighbours(draft)
    regions: list[Region] = []
    vsindex = 0
    if store and store.VarData and "fvar" in draft.tables:
        # A charstring blends the regions of one set. The fullest covers most of the design space.
        vsindex = max(range(len(store.VarData)), key=lambda n: store.VarData[n].VarRegionCount)
        axes = parse(draft.tables, "fvar")["fvar"].axes
        stored = store.VarRegionList.Region
        regions = [stored[n].get_support(axes) for n in store.VarData[vsindex].VarRegionIndex]
    deltas = _deltas(draft, regions)
    for addition, (points, _), neighbour in zip(draft.additions, deltas, kin, strict=True):
        inherited = getattr(private_dict(top, neighbour), "vsindex", 0)
        program = [] if vsindex == inherited else [vsindex, "vsindex"]
        string = T2CharString(program=program + _blended(addition.shape, points))
        append_charstring(top, addition.key, string, neighbour)
    font.setGlyphOrder(top.charset)
    draft.tables["CFF2"] = font["CFF2"].compile(font)
    _vary_metrics(draft, regions, [advance for _, advance in deltas])


def _blended(shape: Shape, deltas: Any) -> list[Any]:
    layers = [relative_segments(shape, points) for points in (shape.points, *deltas.tolist())]
    program: list[Any] = []
    for (operator, steps), *varied in zip(*layers, strict=True):
        program += steps
        if blends := [layer[n] for n in range(len(steps)) for _, layer in varied]:
            program += [*blends, len(steps), "blend"]
        program.append(operator)
    return program


def _deltas(draft: Draft, regions: list[Region]) -> list[tuple[Any, list[int]]]:
    """For each addition: deltas of its points (regions, points, 2), and of its advance."""
    if not regions:
        return [(np.zeros((0, len(new.shape.points), 2), int), []) for new in draft.additions]
    draft.notes.append(
        "New glyphs were drawn at the default location and moved along the axes: "
        "check them at the extremes."
    )
    masters = Masters(draft.face, regions)
    moves = map(Follower(draft, masters).follow, draft.additions)
    return [(masters.deltas(points), masters.deltas(width).tolist()) for points, width in moves]


def _axis_tags(draft: Draft) -> list[str]:
    return [axis.tag for axis in draft.face.shaper.face.axis_infos]


def _gvar_regions(draft: Draft) -> list[Region]:
    """Those that the font's letters use, each once."""
    variations = parse(draft.face.tables, "maxp", "head", "loca", "glyf", "fvar", "gvar")["gvar"]
    glyph_ids = base_ids(draft).union(*(reference_ids(draft, kind) for kind in ("Lu", "Ll", "Lo")))
    found = {
        tuple(sorted(variation.axes.items()))
        for glyph_id in glyph_ids
        for variation in variations.variations[name_of(glyph_id)]
    }
    return [dict(region) for region in sorted(found)]


def _vary_metrics(draft: Draft, regions: list[Region], advances: list[list[int]]) -> None:
    for tag, (advance_map, *other_maps) in _METRIC_MAPS.items():
        if tag not in draft.tables:
            continue
        font = parse(draft.tables, "fvar", tag)
        table = font[tag].table
        if not getattr(table, advance_map):
            # Without a map, a glyph's id is its row.
            setattr(table, advance_map, otTables.VarIdxMap())
            getattr(table, advance_map).mapping = font.getReverseGlyphMap().copy()
        still = (0,) * len(regions)
        own = [tuple(row) if tag == "HVAR" else still for row in advances]
        rows = {row: n for n, row in enumerate(dict.fromkeys([still, *own]))}
        first = _append_rows(table.VarStore, _axis_tags(draft), regions, list(rows))
        for addition, row in zip(draft.additions, own, strict=True):
            getattr(table, advance_map).mapping[addition.key] = first + rows[row]
            for index_map in filter(None, (getattr(table, name) for name in other_maps)):
                index_map.mapping[addition.key] = first
        draft.tables[tag] = font[tag].compile(font)


def _append_rows(store: Any, tags: list[str], regions: list[Region], rows: list[Any]) -> int:
    """Returns the variation index of the first."""
    known = store.VarRegionList.Region = list(store.VarRegionList.Region)
    indices = list(range(len(known), len(known) + len(regions)))
    known += [buildVarRegion(region, tags) for region in regions]
    store.VarData = [*store.VarData, buildVarData(indices, rows, optimize=False)]
    return (len(store.VarData) - 1) << 16
