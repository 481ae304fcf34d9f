"""A seed from an existing font, and any seed redrawn with other attributes."""

from dataclasses import replace

import numpy as np

from glyphsmith.attributes.controls import Controls
from glyphsmith.attributes.restyling import plan_restyling
from glyphsmith.capture.placement import UPEM
from glyphsmith.capture.typeface import Glyph, Seed, Typeface
from glyphsmith.engine import Progress, no_progress
from glyphsmith.fonts.admission import admit
from glyphsmith.fonts.draft import listed
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.permissions import Permissions
from glyphsmith.fonts.tables import uint16
from glyphsmith.glyph import Method
from glyphsmith.imaging.canvas import script_of

# Name ids, and the UFO fields that carry them into the new font.
_NOTICES = {0: "copyright", 13: "openTypeNameLicense", 14: "openTypeNameLicenseURL"}
_WIDTH_CLASSES = (50, 62.5, 75, 87.5, 100, 112.5, 125, 150, 200)


def from_font(face: Face, permissions: Permissions) -> Seed:
    """Its spacing, its notices and its limits on embedding come along."""
    chars = [c for c in sorted(face.chars - face.placeholder_chars) if c >= " " and script_of(c)]
    notes = list(admit(face, permissions, chars))
    if others := {char for char in face.chars if char.isalpha() and not script_of(char)}:
        notes.append(f"Left out, as their scripts cannot be drawn: {listed(others)}.")
    scale = UPEM / face.upem
    glyphs = {
        char: Glyph(
            face.outline(char).transformed((scale, 0, 0, scale, 0, 0)),
            round(scale * _advance(face, char)),
        )
        for char in chars
    }
    info: dict[str, object] = {key: face.name(n) for n, key in _NOTICES.items() if face.name(n)}
    if len(os2 := face.tables.get("OS/2", b"")) >= 10:
        info["openTypeOS2Type"] = [bit for bit in (1, 2, 3, 8, 9) if uint16(os2, 8) >> bit & 1]
    made = {char: 1.0 for char, glyph in glyphs.items() if glyph.outline}
    typeface = Typeface(0, glyphs, info=info)
    return Seed(typeface, made=made, method=Method.ASSEMBLE, notes=tuple(notes), model=face)


def _advance(face: Face, char: str) -> float:
    """Some converters store a negative width, which reads as one of many ems."""
    if (advance := face.advance(char)) < 0x8000:
        return advance
    return face.outline(char).bounds.right or face.upem / 4


def steered(seed: Seed, controls: Controls, progress: Progress = no_progress) -> Seed:
    """A glyph that cannot bear the change is left out, to be drawn like any missing one."""
    if not controls:
        return seed
    old = seed.typeface
    outlines = {char: glyph.outline for char, glyph in old.glyphs.items() if glyph.outline}
    plan, glyphs = plan_restyling(outlines, UPEM, controls), {}
    for done, (char, glyph) in enumerate(old.glyphs.items(), 1):
        if redrawn := plan.apply(char, *glyph):
            glyphs[char] = Glyph(*redrawn)
        progress("redrawing", done, len(old.glyphs))
    info = dict(old.info)
    if controls.weight:
        info["openTypeOS2WeightClass"] = round(controls.weight)
    if controls.width:
        info["openTypeOS2WidthClass"] = (
            int(np.abs(np.subtract(_WIDTH_CLASSES, controls.width)).argmin()) + 1
        )
    made = {char: seed.made.get(char, 1) for char in glyphs if char in outlines}
    typeface = replace(old, slant=plan.slant, glyphs=glyphs, info=info)
    lost = "".join(char for char in outlines if char not in glyphs)
    unclear = "".join(char for char in seed.pictured if char not in outlines or char in seed.made)
    return replace(seed, typeface=typeface, pictured=unclear, made=made, lost=lost)
