"""Where a glyph on the canvas goes in the font, and how wide it is there."""

import unicodedata

from fontTools.misc.transform import Transform

from glyphsmith.imaging.canvas import SIZE, Images
from glyphsmith.model.spacing import Sample, Span
from glyphsmith.model.style import Description, ScriptStyle

# The most of a fixed width that a letter's ink may take before it is narrowed.
_FULLEST_CELL = 0.96


def place(
    char: str, ink: Span, source: Images, own: ScriptStyle, font: Description
) -> tuple[Transform, int]:
    """The map from the canvas to the font, and the advance."""
    script = own.source.script
    pixels_per_unit = own.frame.to_canvas(script, font.upem, 0).xx
    adjustment = Transform()
    if (advance := _set_advance(char, own, font)) is None:
        sample = Sample(char, ink, Span.of(source), own.source.advance(char))
        left, right = own.spacing.bearings(sample, script)
        advance = max(1, round((left + sum(ink) + right) / pixels_per_unit))
        # A syllable's place in its square is part of its layout, which the model has drawn.
        if not script.is_square:
            adjustment = adjustment.translate((left + ink.left - ink.right - right) / 2, 0)
    elif advance and not script.is_square:
        squeeze = min(1, _FULLEST_CELL * advance * pixels_per_unit / max(1, sum(ink)))
        adjustment = adjustment.translate(SIZE / 2, 0).scale(squeeze, 1).translate(-SIZE / 2, 0)
    return own.frame.to_canvas(script, font.upem, advance).inverse().transform(adjustment), advance


def place_syllable(
    char: str, width: float, own: ScriptStyle, font: Description
) -> tuple[Transform, int]:
    """The same, for one whose layout has said how many pixels wide it is."""
    script = own.source.script
    if (advance := _set_advance(char, own, font)) is None:
        advance = max(1, round(width / own.frame.to_canvas(script, font.upem, 0).xx))
    return own.frame.to_canvas(script, font.upem, advance).inverse(), advance


def _set_advance(char: str, own: ScriptStyle, font: Description) -> int | None:
    """The advance, where the font's rules leave no choice."""
    if unicodedata.category(char) in ("Mn", "Me"):
        return 0
    width, fixed = unicodedata.east_asian_width(char), own.spacing.fixed_advance
    if font.cell_width and not (fixed and own.learned_from is own.source.script):
        return font.cell_width * (2 if width in "WF" else 1)
    return fixed // 2 if fixed and width == "H" and own.source.script.is_square else fixed
