"""What must be refused, or said, before any drawing starts."""

import unicodedata
from collections.abc import Collection
from math import isclose

from fontTools.misc.transform import Transform

from glyphsmith.errors import FontError
from glyphsmith.fonts.charmap import is_symbolic
from glyphsmith.fonts.draft import listed
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.lettering import letters_are_symbols
from glyphsmith.fonts.permissions import Permissions
from glyphsmith.fonts.tables import parse, reading, uint16
from glyphsmith.fonts.verification import sanitizer_errors

_RESTRICTED, _USAGE = 0x2, 0xE
_EMBEDDING_LIMITS = {0x4: "preview and print only", 0x100: "no subsetting", 0x200: "bitmaps only"}


def present_chars(face: Face, permissions: Permissions) -> frozenset[str]:
    """The characters that need no drawing."""
    return face.chars - face.placeholder_chars if permissions.replace_placeholders else face.chars


def check_usable(face: Face) -> None:
    """The refusals that hold whatever is asked for."""
    with reading("the font"):
        if is_symbolic(face.tables["cmap"]):
            raise FontError(
                "this is a symbol font, whose codes do not say which characters they are: "
                "give a mapping with --symbol-map"
            )
        if not face.reference_chars:
            raise FontError(
                "the font has no usable glyphs: no character has a plain outline of its own"
            )
        _check_matrix(face)


def admit(face: Face, permissions: Permissions, wanted: Collection[str]) -> tuple[str, ...]:
    """Raises FontError, or returns notes for the report. `wanted` is the whole request."""
    check_usable(face)
    with reading("the font"):
        notes = _embedding_notes(face, permissions)
        missing = set(wanted) - present_chars(face, permissions)
        if not permissions.trust_letters and _draws_on_latin(missing) and letters_are_symbols(face):
            raise FontError(
                "the glyphs on A to Z look like symbols, ornaments or another script: "
                "use --trust-letters if they are Latin letters"
            )
        return (*notes, *_glyph_notes(face, permissions, set(wanted)), *_sanitizer_notes(face))


def _embedding_notes(face: Face, permissions: Permissions) -> list[str]:
    os2 = face.tables.get("OS/2", b"")
    bits = uint16(os2, 8) if len(os2) >= 10 else 0
    # When several usage bits are set, the most permissive one counts.
    if bits & _USAGE == _RESTRICTED and not permissions.may_modify:
        raise FontError(
            "the font is marked as restricted (fsType 2): "
            "use --may-modify if you have the right to change it"
        )
    limits = ", ".join(limit for bit, limit in _EMBEDDING_LIMITS.items() if bits & bit)
    if not limits:
        return []
    return [f"The font limits embedding ({limits}), and still does. Check its licence."]


def _check_matrix(face: Face) -> None:
    """Renderers disagree about CFF outlines that are not in the font's units."""
    if "CFF " not in face.tables:
        return
    top = parse(face.tables, "CFF ")["CFF "].cff.topDictIndex[0]
    for font_dict in getattr(top, "FDArray", [None]):
        stated = [
            d.rawDict["FontMatrix"] for d in (top, font_dict) if d and "FontMatrix" in d.rawDict
        ]
        matrix = Transform().scale(face.upem)
        for factor in stated:
            matrix = matrix.transform(factor)
        plain = all(isclose(a, b, abs_tol=0.01) for a, b in zip(matrix, Transform(), strict=True))
        if stated and not plain:
            raise FontError(
                "the CFF FontMatrix skews or rescales the outlines, which is not supported"
            )


def _draws_on_latin(chars: set[str]) -> bool:
    return any(unicodedata.category(char) in ("Lu", "Ll") for char in chars)


def _glyph_notes(face: Face, permissions: Permissions, wanted: set[str]) -> list[str]:
    notes = []
    if blank := wanted.intersection(face.glyph_ids) - face.chars:
        notes.append(f"Mapped to blank glyphs, so counted as missing: {listed(blank)}.")
    if (shared := wanted & face.placeholder_chars) and not permissions.replace_placeholders:
        notes.append(
            f"Probably missing, as many characters share their shape: {listed(shared)}. "
            "Use --replace-placeholders to draw them."
        )
    if " " in face.glyph_ids and face.outline(" "):
        notes.append("The space character has ink. It was left as it is.")
    return notes


def _sanitizer_notes(face: Face) -> list[str]:
    # The sanitizer reads a collection whole, so once is enough.
    errors = sanitizer_errors(face.sfnt) if face.index == 0 else set()
    if not errors:
        return []
    return [f"The font already fails the OpenType Sanitizer: {'; '.join(sorted(errors)[:3])}."]
