"""A script that the font has not begun takes its style from the nearest one that it has."""

from collections.abc import Collection
from dataclasses import replace

from glyphsmith.imaging.canvas import Frame, Script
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
