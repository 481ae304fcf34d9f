"""Reopens a written font and proves that it kept what the original had and gained what was meant.

The proof uses FreeType, HarfBuzz and the OpenType Sanitizer, which share no code with the writer.
"""

import ctypes
import os
import tempfile
import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial
from math import isclose
from pathlib import Path

import freetype
import ots
import pathops
import uharfbuzz as hb
from freetype import raw

from glyphsmith.cores import spread
from glyphsmith.errors import FontError, VerificationError
from glyphsmith.fonts.container import FontFile, open_font
from glyphsmith.fonts.face import Face, is_invisible
from glyphsmith.fonts.overlap import fill_alike, path_of
from glyphsmith.fonts.shape import CURVE_ERROR_EM
from glyphsmith.fonts.writer import GLYPHS_AT_ONCE, Additions
from glyphsmith.glyph import NewGlyph

_SHAPED_CHARS, _VARIED_GLYPHS = 3000, 300
_KERNED = "AVTWYLPFfr.,aeovy1"
# Equal areas say more than probes do, but merged overlaps and rounded hairlines change the area.
_PROBES, _FEW_PROBES, _AREA_ERROR = 48, 8, 0.01


def verify(font: FontFile, data: bytes, additions: Additions) -> None:
    try:
        written = open_font(data)
    except FontError as error:
        raise VerificationError(f"the written font cannot be opened: {error}") from error
    for fault in _faults(font, written, additions):
        raise VerificationError(f"the written font was discarded: {fault}")


def sanitizer_errors(data: bytes) -> set[str]:
    """What the checker that browsers run on web fonts holds against this one."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "font")).write_bytes(data)
        result = ots.sanitize(str(path), os.devnull, capture_output=True)
    lines = result.stderr.decode(errors="replace").splitlines()
    errors = {line.removeprefix("ERROR: ") for line in lines if line.startswith("ERROR")}
    return errors or ({"rejected"} if result.returncode else set())


def _faults(font: FontFile, written: FontFile, additions: Additions) -> Iterator[str]:
    if (font.container, len(font.faces)) != (written.container, len(written.faces)):
        yield "it is another kind of file"
    for old, new in zip(font.faces, written.faces, strict=True):
        glyphs = additions.get(old.index, ())
        yield from _changed_glyphs(old, new)
        yield from _changed_text(old, new, glyphs)
        yield from spread(partial(_misdrawn, new), glyphs, GLYPHS_AT_ONCE)
    if errors := sanitizer_errors(written.data):
        for error in sorted(errors - sanitizer_errors(font.data)):
            yield f"the OpenType Sanitizer reports {error}"


def _changed_glyphs(old: Face, new: Face) -> Iterator[str]:
    for glyph_id, (before, after) in enumerate(zip(_loaded(old), _loaded(new), strict=False)):
        if before != after:
            yield f"old glyph {glyph_id} changed"
    for axis in old.shaper.face.axis_infos:
        for value in (axis.min_value, axis.max_value):
            if _varied(old, {axis.tag: value}, old) != _varied(new, {axis.tag: value}, old):
                yield f"old glyphs changed at {axis.tag}={value:g}"


def _loaded(face: Face) -> Iterator[object]:
    """Each glyph as FreeType reads it, or None where it cannot."""
    # A library of its own, since threads must not share one.
    library, handle = freetype.FT_Library(), freetype.FT_Face()
    raw.FT_Init_FreeType(ctypes.byref(library))
    try:
        size, index = ctypes.c_long(len(face.sfnt)), ctypes.c_long(face.index)
        failed = raw.FT_New_Memory_Face(library, face.sfnt, size, index, ctypes.byref(handle))
        for glyph_id in range(face.glyph_count):
            if failed or raw.FT_Load_Glyph(handle, glyph_id, freetype.FT_LOAD_NO_SCALE):
                yield None
                continue
            slot = handle.contents.glyph.contents
            outline, count = slot.outline, slot.outline.n_points
            points = ctypes.string_at(outline.points, count * ctypes.sizeof(freetype.FT_Vector))
            yield slot.metrics.horiAdvance, points, ctypes.string_at(outline.tags, count)
    finally:
        raw.FT_Done_FreeType(library)


def _varied(face: Face, location: dict[str, float], old: Face) -> list[object]:
    font = hb.Font(face.shaper.face)
    font.set_variations(location)
    sample = range(0, old.glyph_count, old.glyph_count // _VARIED_GLYPHS + 1)
    return [(font.get_glyph_h_advance(n), font.get_glyph_extents(n)) for n in sample]


def _changed_text(old: Face, new: Face, glyphs: Sequence[NewGlyph]) -> Iterator[str]:
    added = {glyph.char for glyph in glyphs}
    for char, glyph_id in old.glyph_ids.items():
        if char not in added and new.glyph_ids.get(char) != glyph_id:
            yield f"{char!r} lost its glyph"
    if _line_metrics(old) != _line_metrics(new):
        yield "line spacing changed"
    # A shaper cannot set the characters of a font that had only a legacy encoding.
    settable = frozenset(c for c in old.chars - added if old.shaper.get_nominal_glyph(ord(c)))
    for text in _old_texts(settable, added):
        if _shaped(old, text) != _shaped(new, text):
            yield f"old text, from {text[:2]!r} on, is set differently"


def _line_metrics(face: Face) -> object:
    # Ascent, descent and gap in `hhea`, then the typographic and Windows sets in `OS/2`.
    return face.upem, face.tables["hhea"][4:10], face.tables.get("OS/2", b"")[68:78]


def _old_texts(chars: frozenset[str], added: set[str]) -> list[str]:
    """Every old letter, the pairs most often kerned, and marks on letters."""
    ordered = sorted(chars)
    # Jamo are left out because a shaper joins them into syllables, which may be new.
    letters = [c for c in ordered if c.isalnum() and not "\u1100" <= c <= "\u11ff"]
    marks = [c for c in ordered if unicodedata.category(c) == "Mn"]
    common = [c for c in _KERNED if c in chars]
    marked = [base + mark for base in common[::4] for mark in marks[:40]]
    return [
        "".join(letters[:_SHAPED_CHARS]),
        "".join(first + second for first in common for second in common),
        # A sequence that spells a new character rightly gets the new glyph.
        *(text for text in marked if added.isdisjoint(unicodedata.normalize("NFC", text) + text)),
    ]


def _shaped(face: Face, text: str) -> list[tuple[int, ...]]:
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(face.shaper, buffer)
    placed = zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True)
    return [(info.codepoint, *position.position) for info, position in placed]


def _misdrawn(face: Face, glyphs: Sequence[NewGlyph]) -> list[str]:
    return [
        f"{glyph.char!r} is not as it was drawn" for glyph in glyphs if not _matches(face, glyph)
    ]


def _matches(face: Face, glyph: NewGlyph) -> bool:
    glyph_id = face.shaper.get_nominal_glyph(ord(glyph.char))
    if not glyph_id or glyph_id != face.glyph_ids.get(glyph.char):
        return False
    if face.advance(glyph.char) != glyph.advance:
        return False
    meant, found = path_of(glyph.outline), pathops.Path()
    face.shaper.draw_glyph_with_pen(glyph_id, found.getPen())
    if not (area := found.area):
        return is_invisible(glyph.char) and not meant.area
    slack = 1.5 + CURVE_ERROR_EM * face.upem
    is_as_large = isclose(area, meant.area, rel_tol=_AREA_ERROR)
    return fill_alike(meant, found, slack, _FEW_PROBES if is_as_large else _PROBES)
