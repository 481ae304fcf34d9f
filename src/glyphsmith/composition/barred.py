"""Letters that are another with a stroke through it, a dot beside it, or its dot taken off."""

from collections.abc import Callable

from glyphsmith.composition import carving, ink
from glyphsmith.composition.letters import Letters
from glyphsmith.outlines.outline import Outline

# A recipe returns the upright shape and its advance.
Made = tuple[Outline, float]


def _first_stem(shape: Outline, y: float) -> ink.Run:
    return next(iter(ink.across(shape, y)), (shape.bounds.left, shape.bounds.right))


def _stroke(letters: Letters, left: float, right: float, y: float, rise: float = 0) -> Outline:
    """A bar of the font's thin stroke with upright ends, its middle at height `y`."""
    weight = min(letters.bar, 0.9 * letters.stem, 0.15 * letters.cap_height)
    weight *= (1 + (rise / (right - left)) ** 2) ** 0.5
    low, high = y - rise / 2 - weight / 2, y + rise / 2 - weight / 2
    bar = carving.polygon((left, low), (right, high), (right, high + weight), (left, low + weight))
    return letters.softened(bar, weight)


def _with_left_room(letters: Letters, shape: Outline, advance: float) -> Made:
    room = 0 if letters.face.cell_width else max(0, -shape.bounds.left)
    return shape.moved(room), advance + room


def slashed_l(letters: Letters, root: str) -> Made:
    shape, unit = letters[root], letters.cap_height
    is_capital = root.isupper() or letters.lower_is_capitals
    y = shape.bounds.top * 0.52
    left, right = _first_stem(shape, y)
    size = shape.bounds.top if is_capital else unit
    left, right = left - 0.125 * size, right + (0.25 if is_capital else 0.125) * size
    shape += _stroke(letters, left, right, y, 0.62 * (right - left))
    advance = (
        letters.advance(root) if letters.face.cell_width else max(letters.advance(root), right)
    )
    return _with_left_room(letters, shape, advance)


def slashed_o(letters: Letters, root: str) -> Made:
    shape = letters[root]
    box, (x, y) = shape.bounds, ink.middle(shape)
    run, rise = 0.82 * box.width, 1.1 * box.height
    length = (run**2 + rise**2) ** 0.5
    cos, sin = run / length, rise / length
    slash = _stroke(letters, -length / 2, length / 2, 0).transformed((cos, sin, -sin, cos, x, y))
    return shape + slash, letters.advance(root)


def barred_stem(letters: Letters, root: str) -> Made:
    """Đ and Ŧ: a short bar through the stem at half height."""
    shape = letters[root]
    height = shape.bounds.top if root != "t" or letters.lower_is_capitals else letters.x_height
    left, right = _first_stem(shape, height / 2)
    out = 0.12 if root in "Dd" else 0.2
    shape += _stroke(letters, left - out * height, right + 0.21 * height, height * 0.505)
    return _with_left_room(letters, shape, letters.advance(root))


def barred_ascender(letters: Letters, root: str) -> Made:
    """đ and ħ: the bar reaches further over the bowl than away from it."""
    if letters.lower_is_capitals:
        return barred_stem(letters, root) if root == "d" else barred_h(letters, root)
    shape, unit = letters[root], letters.cap_height
    y = letters.x_height + 0.46 * (shape.bounds.top - letters.x_height)
    left, right = ink.reach(shape, y, y + 1)
    before, after = (0.24, 0.11) if root == "d" else (0.11, 0.24)
    bar = _stroke(letters, left - before * unit, right + after * unit, y)
    # A heavy bar would close the gap above the bowl.
    room = 0.42 * (shape.bounds.top - letters.x_height) / bar.bounds.height
    return shape + carving.scaled(bar, 1, min(1, max(room, 0.4))), letters.advance(root)


def barred_h(letters: Letters, root: str) -> Made:
    shape = letters[root]
    height = shape.bounds.top
    left, right = ink.reach(shape, 0.7 * height, 0.76 * height)
    bar = _stroke(letters, left - 0.1 * height, right + 0.1 * height, 0.75 * height)
    return shape + bar, letters.advance(root)


def dotless(letters: Letters, root: str) -> Made:
    return letters.dotless(root), letters.advance(root)


def dotted_l(letters: Letters, root: str) -> Made:
    shape, dot = letters[root], letters["."]
    y, advance = shape.bounds.top * 0.52, float(letters.advance(root))
    gap = (0.2 if root == "L" else 0.08) * letters.cap_height
    dot = carving.centred(dot, _first_stem(shape, y)[1] + gap + dot.bounds.width / 2, y)
    return shape + dot, letters.face.cell_width or max(advance, dot.bounds.right)


# The letter, the font's characters that it is made of (its base first), and how.
RECIPES: dict[str, tuple[str, Callable[[Letters, str], Made]]] = {
    "ł": ("l", slashed_l),
    "Ł": ("L", slashed_l),
    "ø": ("o", slashed_o),
    "Ø": ("O", slashed_o),
    "Đ": ("D", barred_stem),
    "Ð": ("D", barred_stem),
    "Ŧ": ("T", barred_stem),
    "ŧ": ("t", barred_stem),
    "đ": ("d", barred_ascender),
    "ħ": ("h", barred_ascender),
    "ћ": ("h", barred_ascender),
    "Ħ": ("H", barred_h),
    "ı": ("i", dotless),
    "ȷ": ("j", dotless),
    "ŀ": ("l.", dotted_l),
    "Ŀ": ("L.", dotted_l),
}
