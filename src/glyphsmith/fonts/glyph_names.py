"""Names for new glyphs. They follow the AGL, since text in a PDF is read back through them."""

import struct
from collections.abc import Iterable, Sequence

from fontTools.agl import UV2AGL
from fontTools.ttLib.standardGlyphOrder import standardGlyphOrder

from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.tables import patched, uint16, uint32

_STANDARD_ORDER, _NAMED, _HEADER = 0x00010000, 0x00020000, 32


def fresh_names(chars: Sequence[str], taken: Iterable[str]) -> list[str]:
    used, names = set(taken), []
    for code in map(ord, chars):
        stem = UV2AGL.get(code) or (f"uni{code:04X}" if code <= 0xFFFF else f"u{code:X}")
        name, number = stem, 0
        while name in used:
            number += 1
            name = f"{stem}.{number}"
        used.add(name)
        names.append(name)
    return names


def append_post_names(draft: Draft) -> None:
    """A `post` table that stores no names stays that way."""
    post = draft.tables.get("post", b"")
    if len(post) < _HEADER or uint32(post, 0) not in (_STANDARD_ORDER, _NAMED):
        return
    indices, known = _stored_names(post)
    old_count = draft.face.glyph_count
    indices = (indices + [0] * old_count)[:old_count]
    known += [""] * (max(indices) + 1 - len(known))
    chars = [addition.glyph.char for addition in draft.additions]
    for name in fresh_names(chars, (known[index] for index in indices)):
        if name in standardGlyphOrder:
            indices.append(standardGlyphOrder.index(name))
        elif len(known) <= 0xFFFF:
            indices.append(len(known))
            known.append(name)
        else:
            indices.append(0)
    strings = "".join(chr(len(name)) + name for name in known[len(standardGlyphOrder) :])
    draft.tables["post"] = (
        patched(post[:_HEADER], 0, "L", _NAMED)
        + struct.pack(f">{len(indices) + 1}H", len(indices), *indices)
        + strings.encode("latin-1")
    )


def _stored_names(post: bytes) -> tuple[list[int], list[str]]:
    """Each glyph's index into the names, and the names."""
    known = list(standardGlyphOrder)
    if uint32(post, 0) == _STANDARD_ORDER:
        return list(range(len(known))), known
    count = uint16(post, _HEADER)
    position = _HEADER + 2 + 2 * count
    while position < len(post):
        end = position + 1 + post[position]
        known.append(post[position + 1 : end].decode("latin-1"))
        position = end
    return list(struct.unpack_from(f">{count}H", post, _HEADER + 2)), known
