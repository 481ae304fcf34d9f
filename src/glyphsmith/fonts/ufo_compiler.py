"""Compiles a UFO in memory to a plain font, which the drawing stages read like any other."""

import io
from typing import Any

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.filterPen import DecomposingFilterPen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen

from glyphsmith.fonts.mark_lookups import Handles, Seats, add_mark_features
from glyphsmith.outlines.outline import Outline


def compile_ufo(ufo: Any) -> bytes:
    """Outlines, widths, anchors and names: all that drawing needs. Features are not compiled."""
    info = ufo.info
    glyphs = {glyph.name: glyph for glyph in ufo}
    order = list(dict.fromkeys([".notdef", *sorted(glyphs)]))
    outlines = {name: _decomposed(ufo, name) if name in glyphs else Outline() for name in order}
    widths = {name: round(glyphs[name].width) if name in glyphs else 0 for name in order}
    quadratic = not any(p.type == "curve" for glyph in ufo for contour in glyph for p in contour)
    builder = FontBuilder(round(info.unitsPerEm or 1000), isTTF=quadratic)
    builder.updateHead(created=0, modified=0)
    builder.setupGlyphOrder(order)
    builder.setupCharacterMap({code: glyph.name for glyph in ufo for code in glyph.unicodes})
    if quadratic:
        builder.setupGlyf({name: _truetype(outlines[name]) for name in order})
        lefts = {name: getattr(builder.font["glyf"][name], "xMin", 0) for name in order}
    else:
        builder.setupCFF("Source", {}, {n: _charstring(outlines[n], widths[n]) for n in order}, {})
        lefts = {name: round(outlines[name].bounds.left) for name in order}
    builder.setupHorizontalMetrics({name: (widths[name], lefts[name]) for name in order})
    upem = builder.font["head"].unitsPerEm
    ascent, descent = round(info.ascender or 0.8 * upem), round(info.descender or -0.2 * upem)
    builder.setupHorizontalHeader(ascent=ascent, descent=descent)
    family, style = info.familyName or "Untitled", info.styleName or "Regular"
    builder.setupNameTable({"familyName": family, "styleName": style})
    builder.setupOS2(
        fsType=sum(1 << bit for bit in info.openTypeOS2Type or ()),
        usWinAscent=info.openTypeOS2WinAscent or 2 * upem,
        usWinDescent=info.openTypeOS2WinDescent or upem,
    )
    builder.font["OS/2"].setCodePageRanges(info.openTypeOS2CodePageRanges or ())
    builder.setupPost(italicAngle=info.italicAngle or 0)
    _compile_anchors(builder.font, ufo)
    builder.font.recalcTimestamp = False
    builder.save(file := io.BytesIO())
    return file.getvalue()


def _decomposed(ufo: Any, name: str) -> Outline:
    return Outline.record(
        lambda pen: ufo[name].draw(
            DecomposingFilterPen(pen, ufo, skipMissingComponents=True, reverseFlipped=True)
        )
    )


def _truetype(outline: Outline) -> Any:
    outline.draw(pen := TTGlyphPen(None))
    return pen.glyph()


def _charstring(outline: Outline, width: int) -> Any:
    outline.draw(pen := T2CharStringPen(width, None))
    return pen.getCharString()


def _compile_anchors(font: Any, ufo: Any) -> None:
    """By convention a mark's `_top` lands on another glyph's `top`."""
    anchors = {g.name: {a.name: (a.x, a.y) for a in g.anchors if a.name} for g in ufo}
    kinds = {name[1:] for own in anchors.values() for name in own if name.startswith("_")}
    for kind in sorted(kinds):
        handles: Handles = {
            n: (kind, own[f"_{kind}"]) for n, own in anchors.items() if f"_{kind}" in own
        }
        seats: Seats = {name: {kind: own[kind]} for name, own in anchors.items() if kind in own}
        add_mark_features(font, handles, seats, {}, [])
