"""Narrows or corrects a font before it is completed. Each function returns a font of its own."""

import io
from collections.abc import Mapping

from fontTools.ttLib import TTFont

from glyphsmith.errors import FontError, InputError
from glyphsmith.fonts import charmap
from glyphsmith.fonts.container import Container, FontFile, open_font
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.mapping import CODE_PAGES
from glyphsmith.fonts.packing import pack
from glyphsmith.fonts.tables import Tables, parse, patched, read_tables, reading, uint16, uint32

_SYMBOL_AREA, _SYMBOL_CODE_PAGE = 0xF000, 1 << 31


def select_face(font: FontFile, index: int) -> FontFile:
    if not 0 <= index < len(font.faces):
        raise InputError(f"there is no face {index}: the file has 0 to {len(font.faces) - 1}")
    if font.container is not Container.COLLECTION:
        return font
    return open_font(pack(font.faces[index].tables))


def select_instance(font: FontFile, instance: str) -> FontFile:
    """A static font, from an instance's name ("Bold") or axis values ("wght=650,wdth=90")."""
    return open_font(font.repacked([_static(face, instance) for face in font.faces]))


def _static(face: Face, instance: str) -> Tables:
    from fontTools.varLib.instancer import instantiateVariableFont, names

    location = _location(face, instance)
    with reading("the variable font"):
        font = TTFont(io.BytesIO(face.sfnt), fontNumber=face.index, recalcTimestamp=False)
        try:
            names.updateNameTable(font, location)
        except ValueError:
            # STAT has no name for this location.
            _name_by_location(font, face, instance)
        instantiateVariableFont(font, location, inplace=True, downgradeCFF2="CFF2" in font)
        font.save(file := io.BytesIO())
    return read_tables(file.getvalue())


def _name_by_location(font: TTFont, face: Face, instance: str) -> None:
    """So that it can be installed beside the variable font."""
    label = instance.replace("=", "").replace(",", " ")
    for record in font["name"].names:
        if record.nameID in (1, 3, 4, 16):
            record.string = f"{face.name(record.nameID)} {label}"
        elif record.nameID == 6:
            record.string = f"{face.name(6)}_{'_'.join(label.split())}"


def _location(face: Face, instance: str) -> dict[str, float]:
    axes = {axis.tag: axis for axis in face.shaper.face.axis_infos}
    if not axes:
        raise FontError("the font is not variable, so it has no instances")
    named = {face.name(each.subfamily_name_id): each for each in face.shaper.face.named_instances}
    for name, each in named.items():
        if name.casefold() == instance.casefold():
            return dict(zip(axes, each.design_coords, strict=True))
    location = {tag: axis.default_value for tag, axis in axes.items()}
    for setting in instance.split(","):
        tag, _, text = (part.strip() for part in setting.partition("="))
        try:
            axis, location[tag] = axes[tag], float(text)
        except (KeyError, ValueError):
            choices = ", ".join([*named, *(f"{tag}=N" for tag in axes)])
            raise InputError(f"unknown instance {instance!r}: the font has {choices}") from None
        if not axis.min_value <= location[tag] <= axis.max_value:
            raise InputError(
                f"{tag} runs from {axis.min_value:g} to {axis.max_value:g}, not {text}"
            )
    return location


def parse_symbol_map(text: str) -> dict[int, str]:
    """Lines such as `41 0391`: a code of the font, then the code point that it draws, in hex.

    This is the layout of the Unicode Consortium's mapping files; `#` starts a comment.
    """
    mapping = {}
    for number, line in enumerate(text.splitlines(), 1):
        if fields := line.partition("#")[0].replace("U+", "").split():
            try:
                code, point = (int(field, 16) for field in fields)
                mapping[code] = chr(point)
            except (ValueError, OverflowError):
                raise InputError(
                    f"line {number} of the symbol map is not two hex numbers"
                ) from None
    return mapping


def map_symbols(font: FontFile, mapping: Mapping[int, str]) -> FontFile:
    """A symbol font as a Unicode one. Its old codes stay, in the Private Use Area."""
    with reading("the font's character map"):
        return open_font(font.repacked([_with_unicode(face, mapping) for face in font.faces]))


def _with_unicode(face: Face, mapping: Mapping[int, str]) -> Tables:
    tables = dict(face.tables)
    if not charmap.is_symbolic(tables["cmap"]):
        raise FontError("this is not a symbol font, so it takes no symbol map")
    subtables = dict(charmap.subtables(tables["cmap"]))
    codes = charmap.decode(subtables.pop(charmap.SYMBOL))
    chars = {
        ord(char): glyph_id
        for code, char in mapping.items()
        if (glyph_id := codes.get(code) or codes.get(_SYMBOL_AREA + code))
    }
    if not chars:
        raise InputError("the symbol map names none of the font's codes")
    unicode = {_SYMBOL_AREA | (code & 0xFF): glyph_id for code, glyph_id in codes.items()} | chars
    subtables[3, 1] = charmap.encode(unicode, 4) or b""
    if max(unicode) > 0xFFFF:
        subtables[3, 10] = charmap.encode(unicode, 12) or b""
    tables["cmap"] = charmap.joined(list(subtables.items()))
    if len(os2 := tables.get("OS/2", b"")) >= CODE_PAGES + 4 and uint16(os2, 0):
        pages = uint32(os2, CODE_PAGES) & ~_SYMBOL_CODE_PAGE
        tables["OS/2"] = patched(os2, CODE_PAGES, "L", pages or 1)
    if "name" in tables:
        # Windows reads names in the same encoding as the character map.
        font = parse(tables, "name")
        for record in font["name"].names:
            if (record.platformID, record.platEncID) == charmap.SYMBOL:
                record.platEncID = 1
        tables["name"] = font["name"].compile(font)
    return tables
