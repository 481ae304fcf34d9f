"""Brings new glyphs into the font's layout rules: glyph classes, kerning and mark attachment.

Rules gain glyphs and never lose or change any, so old text is set as before.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from glyphsmith.errors import FontError
from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.kerning import find_heirs, inherit_kern_table, inherit_positioning
from glyphsmith.fonts.tables import parse, reading

_BASE, _MARK = 1, 3


def extend_layout(draft: Draft) -> None:
    heirs = find_heirs(draft)
    if heirs and "kern" in draft.tables:
        with _if_readable(draft, "kern"):
            inherit_kern_table(draft, heirs)
    if heirs and "GPOS" in draft.tables:
        with _if_readable(draft, "GPOS"):
            font = parse(draft.tables, "GPOS")
            if inherit_positioning(font["GPOS"].table, heirs):
                draft.tables["GPOS"] = font["GPOS"].compile(font)


@contextmanager
def _if_readable(draft: Draft, tag: str) -> Iterator[None]:
    try:
        with reading(f"The font's {tag} table"):
            yield
    except FontError as error:
        draft.notes.append(f"{error}, so it was copied and does not cover new glyphs.")
