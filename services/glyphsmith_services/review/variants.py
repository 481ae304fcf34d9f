"""Other ways to draw in one style.

The model is deterministic, so asking again gives the same glyph. A different drawing needs a
different start: another source face or weight, another width, or the pen as it was before tuning.
Each goes through the structure check like any other.
"""

from collections.abc import Iterator
from dataclasses import replace

from glyphsmith.imaging.canvas import Script
from glyphsmith.model.style import Arrays, Style

_WEIGHT_STEP, _LIGHTEST, _HEAVIEST = 70, 100, 900
_WIDTH_STEP = 0.06
_SLANTED = 0.1


def variants(style: Style, script: Script) -> Iterator[tuple[str, Style]]:
    """Labelled styles for one script, the likeliest first."""
    own = style.description.scripts[script]
    source, frame = own.source, own.frame

    # With the font's own parts at hand, every variant would be assembled in the same way.
    traced = _without(style.arrays, "parts.")

    def varied(arrays: Arrays = traced, **changes: object) -> Style:
        scripts = {script: own.model_copy(update=changes)}
        return Style(style.description.model_copy(update={"scripts": scripts}), arrays)

    yield "Redrawn", style
    if len(traced) < len(style.arrays):
        yield "Not assembled", varied()
    if style.description.tuning_steps:
        yield "Untuned", varied(_without(traced, "pen."))
    for label, step in (("Lighter", -_WEIGHT_STEP), ("Heavier", _WEIGHT_STEP)):
        weight = min(max(source.weight + step, _LIGHTEST), _HEAVIEST)
        if weight != source.weight:
            yield label, varied(source=replace(source, weight=weight))
    other_face = replace(source, serif=not source.serif)
    yield f"From a {'serif' if other_face.serif else 'sans'}", varied(source=other_face)
    if script is Script.LOWER and (source.italic or frame.slant > _SLANTED):
        other_form = replace(source, italic=not source.italic)
        yield "Cursive" if other_form.italic else "Sloped roman", varied(source=other_form)
    if not script.is_square:
        for label, scale in (("Narrower", 1 - _WIDTH_STEP), ("Wider", 1 + _WIDTH_STEP)):
            yield label, varied(frame=replace(frame, scale_x=frame.scale_x * scale))


def _without(arrays: Arrays, prefix: str) -> Arrays:
    return {name: array for name, array in arrays.items() if not name.startswith(prefix)}
