"""Л and Д, whose curved left leg no Latin letter has, so it is drawn to the font's weight."""

from glyphsmith.composition import carving
from glyphsmith.composition.assembly.parts import LAP, Parts, last_run_up, mirrored
from glyphsmith.composition.carving import box, within
from glyphsmith.outlines.outline import Outline


def _leg(parts: Parts, foot: float) -> Outline:
    """The left stroke of Л and Д: it falls from the roof at x = 0, then bends out to `foot`."""
    height, letters = parts.height, parts.letters
    is_thin = letters.has_serifs and parts.bar < 0.7 * parts.weight
    weight = 1.1 * parts.bar if is_thin else 0.93 * parts.weight
    lean, top, end = 0.025 * height, height - parts.floor / 2, max(parts.floor, 0.9 * weight)
    outer = (-1.7 * lean, 0.22 * height), (foot + 0.12 * height, end), (foot, end)
    inner = (
        (foot + 0.17 * height + 0.3 * weight, 0),
        (weight - 1.9 * lean, 0.12 * height),
        (weight - lean, height / 2),
    )
    commands = (
        ("moveTo", ((0, top + weight),)),
        ("lineTo", ((-lean, height / 2),)),
        ("curveTo", outer),
        ("lineTo", ((foot, 0),)),
        ("curveTo", inner),
        ("lineTo", ((weight, top + weight),)),
        ("closePath", ()),
    )
    leg = Outline((commands,))
    return within(parts.letters.softened(leg, end), box(top=top))


def _roofed_stem(parts: Parts, span: float) -> Outline:
    right = mirrored(parts.corner(parts.gallows, span / 2), span / 2)
    bottom, top = last_run_up(right, span / 2 + LAP)
    return right + parts.stroke(-1.2 * parts.serif, bottom, span / 2 + top - bottom, top)


def el(parts: Parts) -> Outline:
    height = parts.height
    if not parts.letters.has_serifs:
        return _roofed_stem(parts, 0.8 * parts.span) + _leg(parts, -0.2 * height)
    # The leg ends in a drop, for which the full stop serves.
    size = min(0.9 * parts.weight + 0.04 * height, 0.24 * height)
    drop = carving.centred(
        carving.sized(parts["."], size, size), -0.24 * height, size / 2 - 0.005 * height
    )
    return _roofed_stem(parts, 0.72 * parts.span) + _leg(parts, -0.24 * height) + drop


def de(parts: Parts) -> Outline:
    span, left = (0.68 if parts.letters.has_serifs else 0.82) * parts.span, -0.24 * parts.height
    foot = parts.tail(span)
    feet = foot + mirrored(foot, (foot.bounds.right + left) / 2)
    inside = left + 0.04 * parts.height
    leg = within(_leg(parts, left), box(left=inside))
    return _roofed_stem(parts, span) + leg + feet + box(inside, 0, span, parts.floor)
