"""Tables that new glyphs make stale or incomplete: caches, signatures, bitmaps and other rules."""

import struct
from itertools import accumulate, pairwise

from glyphsmith.fonts.draft import Draft
from glyphsmith.fonts.tables import uint16, uint32

_CACHES = ("hdmx", "LTSH")
_NOT_EXTENDED = {
    ("EBDT", "bdat", "CBDT", "sbix"): "New glyphs have outlines only, and no embedded bitmaps.",
    ("COLR", "SVG "): "New glyphs are monochrome.",
    ("MATH",): "The font's MATH rules do not cover new glyphs.",
    ("morx", "mort", "kerx"): "The font's AAT rules do not cover new glyphs.",
    ("Silf",): "The font's Graphite rules do not cover new glyphs.",
}


def settle_side_tables(draft: Draft) -> None:
    tables = draft.tables
    if dropped := [tag for tag in _CACHES if tables.pop(tag, None) is not None]:
        draft.notes.append(
            f"Dropped {' and '.join(dropped)}: cached pixel widths, which systems recompute."
        )
    if len(tables.get("DSIG", b"")) > 8 and uint16(tables["DSIG"], 4):
        del tables["DSIG"]
        draft.notes.append("Removed the digital signature, which any edit invalidates.")
    if "sbix" in tables:
        tables["sbix"] = _extended_sbix(draft)
    draft.notes += [note for tags, note in _NOT_EXTENDED.items() if tables.keys() & tags]


def _extended_sbix(draft: Draft) -> bytes:
    """Each strike has an offset for every glyph; the new ones get empty entries."""
    sbix, added = draft.tables["sbix"], len(draft.additions)
    count, old_length = uint32(sbix, 4), draft.face.glyph_count + 1
    strikes = []
    for start in struct.unpack_from(f">{count}L", sbix, 8):
        old = struct.unpack_from(f">{old_length}L", sbix, start + 4)
        sizes = [end - begin for begin, end in pairwise(old)] + [0] * added
        offsets = list(accumulate(sizes, initial=4 + 4 * (old_length + added)))
        strikes.append(
            sbix[start : start + 4]
            + struct.pack(f">{len(offsets)}L", *offsets)
            + sbix[start + old[0] : start + old[-1]]
        )
    starts = list(accumulate(map(len, strikes), initial=8 + 4 * count))[:-1]
    return b"".join([sbix[:8], struct.pack(f">{count}L", *starts), *strikes])
