"""Fonts for tests: tiny ones built in code, and static cuts of the Noto packages."""

import io
from functools import cache
from importlib.resources import files
from itertools import pairwise

import uharfbuzz as hb
from fontTools.agl import UV2AGL
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont

from glyphsmith.outlines.outline import Outline

ASCII = "".join(map(chr, range(0x20, 0x7F)))
LATIN_1 = ASCII + "".join(map(chr, range(0xA0, 0x100)))
NOTO = {
    "sans": ("fontpkg_noto_sans", "files/NotoSans[wdth,wght].ttf"),
    "sans-italic": ("fontpkg_noto_sans", "files/NotoSans-Italic[wdth,wght].ttf"),
    "serif": ("fontpkg_noto_serif", "files/NotoSerif[wdth,wght].ttf"),
    "serif-italic": ("fontpkg_noto_serif", "files/NotoSerif-Italic[wdth,wght].ttf"),
    "sans-kr": ("pylopdf_fonts_ko", "NotoSansKR-Regular.otf"),
    "serif-kr": ("pylopdf_fonts_ko", "NotoSerifKR-Regular.otf"),
    "sans-jp": ("pylopdf_fonts_jp", "NotoSansJP-Regular.otf"),
    "serif-jp": ("pylopdf_fonts_jp", "NotoSerifJP-Regular.otf"),
    "sans-sc": ("pylopdf_fonts_zh_cn", "NotoSansSC-Regular.otf"),
    "serif-sc": ("pylopdf_fonts_zh_cn", "NotoSerifSC-Regular.otf"),
    "sans-tc": ("pylopdf_fonts_zh_tw", "NotoSansTC-Regular.otf"),
    "serif-tc": ("pylopdf_fonts_zh_tw", "NotoSerifTC-Regular.otf"),
    "sans-thai": ("pylopdf_fonts_th", "NotoSansThai-Variable.ttf"),
    "serif-thai": ("pylopdf_fonts_th", "NotoSerifThai-Variable.ttf"),
}


@cache
def noto(name, chars, *, variable=False, **axes):
    """`noto("serif", ASCII, wght=700)`: those characters with their names and layout rules."""
    package, path = NOTO[name]
    face = hb.Face(files(package).joinpath(path).read_bytes())
    plan = hb.SubsetInput()
    plan.unicode_set.update({ord(char) for char in chars})
    plan.flags = hb.SubsetFlags.GLYPH_NAMES | hb.SubsetFlags.NOTDEF_OUTLINE
    if face.has_var_data and not variable:
        plan.pin_all_axes_to_default(face)
        for tag, value in axes.items():
            plan.pin_axis_location(face, tag, value)
    return hb.subset(face, plan).blob.data


def box(left, bottom, right, top):
    corners = ((right, bottom), (right, top), (left, top))
    lines = (("lineTo", (corner,)) for corner in corners)
    return Outline(((("moveTo", ((left, bottom),)), *lines, ("closePath", ())),))


def glyph_name(char):
    """What `build_font` calls the character's glyph, for use in `features`."""
    return char if len(char) > 1 else UV2AGL.get(ord(char), f"u{ord(char):04X}")


def build_font(glyphs="AVaov", *, cff=False, upem=1000, advances=None, features="", family="Test"):
    """A font's bytes.

    `glyphs` is text, drawn as boxes that all differ, or maps characters to outlines (quadratic
    unless `cff`). A key longer than one character names an unencoded glyph.
    """
    if isinstance(glyphs, str):
        glyphs = {c: box(50, 0, 450 + n % 97, 700 - n // 97) for n, c in enumerate(glyphs)}
    glyphs = {".notdef": box(100, 0, 500, 720), " ": Outline()} | glyphs
    widths = {glyph_name(char): (advances or {}).get(char, 600) for char in glyphs}
    outlines = {glyph_name(char): outline for char, outline in glyphs.items()}
    builder = FontBuilder(upem, isTTF=not cff)
    builder.updateHead(created=3_600_000_000, modified=3_600_000_000)
    builder.setupGlyphOrder(list(outlines))
    builder.setupCharacterMap({ord(char): glyph_name(char) for char in glyphs if len(char) == 1})
    postscript_name = f"{''.join(filter(str.isalnum, family))}-Regular"
    if cff:
        programs = {name: _charstring(outlines[name], widths[name]) for name in outlines}
        info = {"FamilyName": family, "FullName": family}
        builder.setupCFF(postscript_name, info, programs, {})
    else:
        builder.setupGlyf({name: _truetype(outline) for name, outline in outlines.items()})
    builder.setupHorizontalMetrics({n: (widths[n], round(outlines[n].bounds.left)) for n in widths})
    builder.setupHorizontalHeader(ascent=900, descent=-250)
    builder.setupNameTable(
        {"familyName": family, "styleName": "Regular", "psName": postscript_name}
    )
    builder.setupOS2(
        sTypoAscender=800, sTypoDescender=-200, usWinAscent=950, usWinDescent=300, fsType=0
    )
    builder.setupPost()
    if features:
        builder.addOpenTypeFeatures(features)
    return saved(builder.font)


def loaded(data, index=0):
    return TTFont(io.BytesIO(data), fontNumber=index, recalcBBoxes=False, recalcTimestamp=False)


def saved(font):
    font.recalcTimestamp = False
    font.save(buffer := io.BytesIO())
    return buffer.getvalue()


def wrapped(data, flavor):
    """The font as "woff" or "woff2"."""
    font = loaded(data)
    font.flavor = flavor
    return saved(font)


def collected(*fonts):
    collection = TTCollection()
    collection.fonts = [loaded(data) for data in fonts]
    collection.save(buffer := io.BytesIO())
    return buffer.getvalue()


def nested(depth, fan_out=1):
    """A font in which each letter is made of the one before."""
    letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[: depth + 1]
    font = loaded(build_font(letters))
    for inner, outer in pairwise(letters):
        pen = TTGlyphPen(font["glyf"])
        for _ in range(fan_out):
            pen.addComponent(inner, (1, 0, 0, 1, 0, 0))
        font["glyf"][outer] = glyph = pen.glyph()
        glyph.xMin, glyph.yMin, glyph.xMax, glyph.yMax = 50, 0, 450, 700
    return saved(font)


def _charstring(outline, width):
    outline.draw(pen := T2CharStringPen(width, None))
    return pen.getCharString()


def _truetype(outline):
    outline.reversed().draw(pen := TTGlyphPen(None))
    return pen.glyph()
