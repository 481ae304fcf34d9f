"""Appends charstrings to `CFF ` or `CFF2`. Old charstrings and subroutines keep their bytecode."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any

from fontTools.misc.psCharStrings import T2CharString, encodeFixed

from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.glyph_names import fresh_names
from glyphsmith.fonts.shape import Shape
from glyphsmith.fonts.tables import parse

OPERATORS = {"moveTo": "rmoveto", "lineTo": "rlineto", "curveTo": "rrcurveto"}
_MOVE, _LINE, _CURVE, _END = b"\x15", b"\x05", b"\x08", b"\x0e"
# The segments of these take turns to start level and upright. Each pair has the level one first.
_SQUARE_LINES, _SQUARE_CURVES = (b"\x06", b"\x07"), (b"\x1f", b"\x1e")
_CONTINUES = {_MOVE: b"", _LINE: _LINE, _CURVE: _CURVE} | dict(
    [_SQUARE_LINES, _SQUARE_LINES[::-1], _SQUARE_CURVES, _SQUARE_CURVES[::-1]]
)
_STACK = 48
_number = cache(encodeFixed)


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
        advance = addition.glyph.advance
        width = (
            b"" if advance == private.defaultWidthX else _number(advance - private.nominalWidthX)
        )
        append_charstring(top, name, T2CharString(width + _bytecode(addition.shape)), kin)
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


def append_charstring(top: Any, name: str, string: Any, neighbour: int) -> None:
    strings = top.CharStrings
    string.private, string.globalSubrs = private_dict(top, neighbour), top.GlobalSubrs
    strings.charStrings[name] = len(strings.charStringsIndex)
    strings.charStringsIndex.append(string)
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


def _bytecode(shape: Shape) -> bytes:
    """fontTools' specializer saves a few more bytes, but takes five times as long."""
    runs: list[tuple[bytes, list[int]]] = []
    continues = b""
    for operator, steps in _short_segments(shape):
        if operator == continues and len(runs[-1][1]) + len(steps) <= _STACK:
            runs[-1][1].extend(steps)
        else:
            runs.append((operator, steps))
        continues = _CONTINUES[operator]
    return b"".join([b"".join(map(_number, steps)) + operator for operator, steps in runs]) + _END


def _short_segments(shape: Shape) -> Iterator[tuple[bytes, list[int]]]:
    """Operators with their steps, less the zeros that an operator implies."""
    x = y = 0
    for nodes in shape.contours:
        operator, steps = _MOVE, list[int]()
        for next_x, next_y, on_curve in nodes if nodes[-1][2] else nodes + nodes[:1]:
            steps += next_x - x, next_y - y
            x, y = next_x, next_y
            if not on_curve:
                continue
            if len(steps) == 2 and operator == _LINE and 0 in steps:
                yield _SQUARE_LINES[steps[1] != 0], [steps[0] + steps[1]]
            elif len(steps) == 2:
                yield operator, steps
            elif steps[1] == steps[4] == 0 or steps[0] == steps[5] == 0:
                a, b, c, d, e, f = steps
                yield _SQUARE_CURVES[b != 0 or e != 0], [a + b, c, d, e + f]
            else:
                yield _CURVE, steps
            operator, steps = _LINE, []


def _free_cids(top: Any, count: int) -> list[str]:
    """Above the highest in use if possible: a gap may have a meaning in a registered collection."""
    used = {int(name[3:8]) for name in top.charset[1:]}
    highest = max(used, default=0)
    gaps = (cid for cid in range(highest, 0, -1) if cid not in used)
    cids = list(islice(chain(range(highest + 1, 0xFFFF), gaps), count))
    top.CIDCount = max(top.CIDCount, max(cids) + 1)
    return [f"cid{cid:05d}" for cid in cids]
