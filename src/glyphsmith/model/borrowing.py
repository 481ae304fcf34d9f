"""A script that the font has not begun takes its style from the nearest one that it has."""

from collections.abc import Collection
from dataclasses import replace
from statistics import median

from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Frame, Script, script_of
from glyphsmith.model.spacing import Spacing
from glyphsmith.model.style import ScriptStyle

_SQUARE = (Script.HAN, Script.HANGUL, Script.KANA)
_NEAREST = {
    Script.HANGUL: (Script.HAN, Script.KANA, Script.UPPER, Script.LOWER, Script.THAI),
    Script.HAN: (Script.HANGUL, Script.KANA, Script.UPPER, Script.LOWER, Script.THAI),
    Script.KANA: (Script.HAN, Script.HANGUL, Script.LOWER, Script.UPPER, Script.THAI),
    Script.UPPER: (Script.LOWER, Script.THAI, *_SQUARE),
    Script.LOWER: (Script.UPPER, Script.THAI, *_SQUARE),
    Script.THAI: (Script.LOWER, Script.UPPER, *_SQUARE),
}
# Another script shows the pen, but not the shapes.
_BORROWED_LIKENESS = 0.5


def teachers(script: Script, begun: Collection[Script]) -> list[Script]:
    """The begun scripts that could show this one's style, best first."""
    return [other for other in (script, *_NEAREST[script]) if other in begun]


def borrow(lender: ScriptStyle, script: Script, upem: int, cell_width: int | None) -> ScriptStyle:
    source = replace(lender.source, script=script, italic=False, capitals=False)
    frame, slant = lender.frame, lender.frame.slant
    spacing = Spacing(effects={"mean": lender.spacing.effects.get("mean", (0, 0))})
    if script.is_square == lender.source.script.is_square:
        spacing = replace(spacing, fixed_advance=lender.spacing.fixed_advance)
    elif script.is_square:
        size = min(1, 2 * cell_width / upem) if cell_width else 1
        frame, spacing = Frame(size, size, slant, -0.38 * slant * size), Spacing(round(size * upem))
        # Dense characters need a lighter stroke than letters to look as dark.
        source = replace(source, weight=min(source.weight, 700))
    else:
        frame, spacing = Frame(frame.scale_y, frame.scale_y, slant, -0.3 * slant), Spacing()
    if script is Script.LOWER:
        source = replace(source, italic=source.serif and slant > 0.1)
    return lender.model_copy(
        update={
            "source": source,
            "frame": frame,
            "spacing": spacing,
            "rules": replace(lender.rules, heights=()),
            "likeness": lender.likeness * _BORROWED_LIKENESS,
        }
    )


def at_own_height(borrowed: ScriptStyle, face: Face) -> ScriptStyle:
    """One or two letters of a case are too few to show its style, but they show how tall it is."""
    source, frame = borrowed.source, borrowed.frame
    if source.script not in (Script.UPPER, Script.LOWER):
        return borrowed
    heights = [
        face.outline(char).bounds.top / face.upem / source.bounds(char).top
        for char in face.reference_chars
        if char.lower() != char.upper() and script_of(char) is source.script and source.draws(char)
    ]
    if not heights or not 0.5 < (growth := median(heights) / frame.scale_y) < 2:
        return borrowed
    grown = replace(frame, scale_x=frame.scale_x * growth, scale_y=median(heights), shift_y=0)
    # Larger letters would otherwise have thicker strokes.
    weight = min(max(round(((source.weight + 100) / growth - 100) / 25) * 25, 100), 900)
    return borrowed.model_copy(update={"frame": grown, "source": replace(source, weight=weight)})
