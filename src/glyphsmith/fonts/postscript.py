"""Appends charstrings to `CFF ` or `CFF2`. Old charstrings and subroutines keep their bytecode."""

from bisect import bisect
from collections.abc import Sequence
from itertools import chain, islice
from typing import Any

from fontTools.cffLib.specializer import commandsToProgram, specializeCommands
from fontTools.misc.psCharStrings import T2CharString

from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.glyph_names import fresh_names
from glyphsmith.fonts.shape import Shape
from glyphsmith.fonts.tables import parse

OPERATORS = {"moveTo": "rmoveto", "lineTo": "rlineto", "curveTo": "rrcurveto"}


def append_cff(draft: Draft) -> None:
    font = parse(draft.face.tables, "CFF ")
    top = font["CFF "].cff.topDictIndex[0]
    # The charset may be one of fontTools' shared, predefined lists.
    top.charset = list(top.charset)
    if hasattr(top, "ROS"):
        names = _free_cids(top, len(draft.additions))
    else:
        names = fresh_names([addition.glyph.char for addition in draft.additions], top.charset)
    for addition, name, kin in zip(draft.additions, names, neighbours(draft), strict=True):
        private = private_dict(top, kin)
        program = _program(addition.shape)
        if addition.glyph.advance != private.defaultWidthX:
            program.insert(0, addition.glyph.advance - private.nominalWidthX)
        append_charstring(top, name, program, kin)
    lefts, bottoms, rights, tops = zip(
        top.FontBBox, *(addition.shape.box for addition in draft.additions), strict=True
    )
    top.FontBBox = [min(lefts), min(bottoms), max(rights), max(tops)]
    draft.tables["CFF "] = font["CFF "].compile(font)


def neighbours(draft: Draft) -> list[int]:
    """For each addition, an old glyph of its kind, whose hinting zones it will share."""
    glyph_ids = draft.face.glyph_ids
    chars = sorted(draft.face.chars)
    if not chars:
        return [0] * len(draft.additions)
    return [
        glyph_ids[draft.old_base(new) or chars[max(0, bisect(chars, new.glyph.char) - 1)]]
        for new in draft.additions
    ]


def private_dict(top: Any, glyph_id: int) -> Any:
    if not hasattr(top, "FDArray"):
        return top.Private
    return top.FDArray[top.FDSelect[glyph_id] if hasattr(top, "FDSelect") else 0].Private


def append_charstring(top: Any, name: str, program: list[Any], neighbour: int) -> None:
    strings = top.CharStrings
    private = private_dict(top, neighbour)
    strings.charStrings[name] = len(strings.charStringsIndex)
    strings.charStringsIndex.append(
        T2CharString(program=program, private=private, globalSubrs=top.GlobalSubrs)
    )
    top.charset.append(name)
    top.numGlyphs = len(top.charset)
    if hasattr(top, "FDSelect"):
        top.FDSelect.append(top.FDSelect[neighbour])


def relative_segments(shape: Shape, points: Sequence[Any]) -> list[tuple[str, list[Any]]]:
    """Charstring operators, each with the steps from point to point."""
    segments, x, y = [], 0, 0
    for operator, numbers in shape.cubic_segments():
        steps = []
        for next_x, next_y in (points[number] for number in numbers):
            steps += [next_x - x, next_y - y]
            x, y = next_x, next_y
        if steps:
            segments.append((OPERATORS[operator], steps))
    return segments


def _program(shape: Shape) -> list[Any]:
    # One of the stack's 48 places is kept for the width.
    commands = specializeCommands(
        relative_segments(shape, shape.points), generalizeFirst=False, maxstack=47
    )
    return [*commandsToProgram(commands), "endchar"]


def _free_cids(top: Any, count: int) -> list[str]:
    """Above the highest in use if possible: a gap may have a meaning in a registered collection."""
    used = {int(name[3:8]) for name in top.charset[1:]}
    highest = max(used, default=0)
    gaps = (cid for cid in range(highest, 0, -1) if cid not in used)
    cids = list(islice(chain(range(highest + 1, 0xFFFF), gaps), count))
    top.CIDCount = max(top.CIDCount, max(cids) + 1)
    return [f"cid{cid:05d}" for cid in cids]
