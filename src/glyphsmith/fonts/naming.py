"""Renames a font. The Open Font License forbids a changed font to use its Reserved Font Names.

Only names change: copyright, licence and credit stay word for word.
"""

import re
import zlib
from typing import Any

from glyphsmith.errors import InputError
from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.tables import parse

_COPYRIGHT, _TRADEMARK, _LICENCE = 0, 7, 13
_FAMILY, _UNIQUE, _FULL, _POSTSCRIPT, _VARIATIONS_PREFIX = 1, 3, 4, 6, 25
_LONGEST_FAMILY, _LONGEST_POSTSCRIPT_NAME = 31, 63
# The licence's own text uses the term too, as "Name(s)" or in quotes, and reserves nothing by it.
_DECLARATIONS = (
    re.compile(r"(?<!without )(?<!no )\bReserved Font Names?[ :\s]+(?!\()(.+?)(?:\.\s|\n|$)", re.I),
    re.compile(r'("[^"]+") is a Reserved Font Name', re.I),
)
_QUOTED = re.compile(r"""["'‘“<]([^"'’”>]+)["'’”>]""")
_STYLE_WORDS = {"regular", "roman", "italic", "bold", "light", "medium", "black", "condensed"}


def reserved_words(face: Face) -> list[str]:
    """The words of the family's name that its licence reserves."""
    text = "\n".join(face.name(name_id) for name_id in (_COPYRIGHT, _TRADEMARK, _LICENCE))
    names = [
        name
        for pattern in _DECLARATIONS
        for declared in pattern.findall(text)
        for name in _QUOTED.findall(declared) or re.split(r",| and ", declared)
    ]
    family = face.family.casefold()
    words = {word for name in names for word in re.findall(r"[^\W_]+", name.casefold())}
    squashed = "".join(family.split())
    own = re.findall(r"[^\W_]+", face.family)
    if squashed in words:
        return own
    return [
        word
        for word in own
        if any(word.casefold().startswith(each) for each in words - _STYLE_WORDS if len(each) > 1)
    ]


def unreserved_family(face: Face, reserved: list[str]) -> str:
    """Every style of a family gets the same name, and other families get others."""
    rest = [word for word in re.findall(r"[^\W_]+", face.family) if word not in reserved]
    code = zlib.crc32(" ".join(reserved).casefold().encode()) % 0x10000
    return " ".join([f"Smithed {code:04X}", *rest])


def check_family(family: str) -> None:
    if not re.fullmatch(r"[A-Za-z][ -~]*", family) or len(family) > _LONGEST_FAMILY:
        raise InputError(
            f"a family name must be ASCII, start with a letter and have at most {_LONGEST_FAMILY} "
            f"characters: {family!r}"
        )


def settle_name(draft: Draft, family: str | None, first_family: str) -> None:
    face = draft.face
    if family is None and (reserved := reserved_words(face)):
        family = unreserved_family(face, reserved)
        draft.notes.append(
            f"The licence reserves the name {face.family}, so the font is now called {family}. "
            "Use --family to choose a name."
        )
    elif family is not None and face.family != first_family:
        # The families of a collection must stay distinct.
        family = f"{family} {face.family.removeprefix(first_family).strip()}"
    if family not in (None, face.family):
        _rename(draft, str(family))


def _rename(draft: Draft, family: str) -> None:
    face = draft.face
    full = family if face.style == "Regular" else f"{family} {face.style}"
    postscript = _postscript_name(family, face.style)
    # A family of more than four styles is split into several, each named for its weight.
    linked = face.name(_FAMILY)
    if linked.startswith(face.family):
        linked = family + linked.removeprefix(face.family)
    else:
        linked = " ".join([family, *(w for w in face.style.split() if w not in face.name(2))])
    names = {
        _FAMILY: linked,
        _UNIQUE: postscript,
        _FULL: full,
        _POSTSCRIPT: postscript,
        16: family,
        18: full,
        20: postscript,
        21: linked,
        _VARIATIONS_PREFIX: _postscript_name(family),
    }
    font = parse(draft.tables, "name", *(["fvar"] if "fvar" in draft.tables else []))
    for instance in font["fvar"].instances if "fvar" in font else ():
        style = face.name(instance.subfamilyNameID)
        names.setdefault(instance.postscriptNameID, _postscript_name(family, style))
    for record in font["name"].names:
        record.string = names.get(record.nameID, record.string)
    draft.tables["name"] = font["name"].compile(font)
    if "CFF " in draft.tables:
        font = parse(draft.tables, "CFF ")
        _rename_cff(font["CFF "].cff, family, full, postscript)
        draft.tables["CFF "] = font["CFF "].compile(font)


def _rename_cff(cff: Any, family: str, full: str, postscript: str) -> None:
    top = cff.topDictIndex[0]
    cff.fontNames = [postscript]
    top.FamilyName, top.FullName = family, full.encode("ascii", "ignore").decode()
    for number, font_dict in enumerate(getattr(top, "FDArray", ())):
        font_dict.FontName = f"{postscript}-{number}"


def _postscript_name(*parts: str) -> str:
    name = "-".join(re.sub(r"[^A-Za-z0-9]", "", part) for part in parts)
    return name[:_LONGEST_POSTSCRIPT_NAME]
