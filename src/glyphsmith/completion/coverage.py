"""Which of the requested characters a font really draws."""

from dataclasses import dataclass

from glyphsmith.charsets.selection import Selection, resolve
from glyphsmith.fonts.container import FontFile


@dataclass(frozen=True)
class Coverage:
    family: str
    # The charsets that were chosen because no characters were named.
    filled_out: tuple[str, ...]
    present: tuple[str, ...]
    missing: tuple[str, ...]
    # Those of `missing` that the font maps, but to a glyph with no ink.
    blank: tuple[str, ...]


def measure_coverage(font: FontFile, selection: Selection) -> Coverage:
    """In a collection, a character is missing if any face that is asked for it lacks it."""
    requests = [(face, resolve(selection, face.chars)) for face in font.faces]
    asked = dict.fromkeys(char for _, request in requests for char in request.chars)
    lacking = [
        (face, c) for face, request in requests for c in request.chars if c not in face.chars
    ]
    missing = dict.fromkeys(char for _, char in lacking)
    return Coverage(
        family=font.faces[0].family,
        filled_out=tuple(dict.fromkeys(n for _, request in requests for n in request.filled_out)),
        present=tuple(char for char in asked if char not in missing),
        missing=tuple(missing),
        blank=tuple(dict.fromkeys(char for face, char in lacking if char in face.glyph_ids)),
    )
