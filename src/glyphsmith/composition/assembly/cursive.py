"""Cyrillic lower case of a true italic, which is written with the strokes of n, u and o."""

from glyphsmith.composition import carving, ink
from glyphsmith.composition.assembly.parts import LAP, Parts, UnsuitableError, run_at
from glyphsmith.composition.carving import box, within, without
from glyphsmith.outlines.outline import Outline


def _opening_stroke(parts: Parts) -> tuple[Outline, float]:
    """The first stroke of n, and its right edge."""
    letter = parts["n"]
    edge = run_at(letter, 0.15 * parts.letters.x_height)[1]
    return within(letter, box(right=edge)), edge


def _closing_stroke(parts: Parts) -> tuple[Outline, float]:
    """The last stroke of u, and its left edge."""
    letter = parts["u"]
    edge = run_at(letter, 0.85 * parts.letters.x_height, -1)[0]
    return within(letter, box(left=edge)), edge


def _link(parts: Parts, left: float, right: float) -> Outline:
    letters = parts.letters
    y, half = 0.52 * letters.x_height, min(letters.bar, parts.bar) / 2
    return box(left - letters.stem / 2, y - half, right + letters.stem / 2, y + half)


def en(parts: Parts) -> Outline:
    (first, left), (last, edge) = _opening_stroke(parts), _closing_stroke(parts)
    right = run_at(parts["n"], parts.letters.x_height / 2, -1)[0]
    return first + _link(parts, left, right) + last.moved(right - edge)


def yu(parts: Parts) -> Outline:
    (first, left), ring = _opening_stroke(parts), parts["o"]
    right = left + 0.21 * parts.letters.x_height
    return (
        first
        + _link(parts, left, right)
        + ring.moved(right - run_at(ring, 0.52 * parts.letters.x_height)[0])
    )


def ka(parts: Parts) -> Outline:
    """The arms of k on the first stroke of n."""
    (first, edge), letter, height = _opening_stroke(parts), parts["k"], parts.letters.x_height
    own_edge = run_at(letter, 0.1 * height)[1]
    arms = within(letter, box(left=own_edge - LAP, top=1.1 * height))
    if max(len(ink.upward(arms, own_edge + share * height)) for share in (0.2, 0.3, 0.4)) > 2:
        raise UnsuitableError  # A looped arm is Latin only.
    arms = without(arms, box(right=own_edge + 0.08 * height, bottom=0.75 * height))
    return first + arms.moved(edge - own_edge - LAP)


def che(parts: Parts) -> Outline:
    """A u whose bowl is drawn up to mid-height."""
    (last, edge), height = _closing_stroke(parts), parts.letters.x_height
    bowl = within(parts["u"], box(right=edge))

    def raised(x: float, y: float) -> tuple[float, float]:
        lift = min(1, max(0, (0.85 * height - y) / (0.6 * height)))
        return x + LAP, y + 0.34 * height * lift

    return carving.warped(bowl, raised) + last


def sha(parts: Parts) -> Outline:
    """A u, then another whose first stroke is the last of that one."""
    letter, height = parts["u"], parts.letters.x_height
    (last, edge), low, high = _closing_stroke(parts), 0.55 * height, 0.75 * height
    (a, b), (d, c) = run_at(letter, low), run_at(last, high)
    shift = (c + d - a - b) / 2
    second = without(letter, box(right=(b + edge) / 2, bottom=low + LAP)).moved(shift)
    weld = carving.polygon((a + shift, low), (b + shift, low), (c, high), (d, high))
    bowl = within(letter, box(right=edge)).moved(2 * LAP)
    return bowl + within(last, box(bottom=high - LAP)) + weld + second


def _tailed(parts: Parts, letter: Outline) -> Outline:
    letters = parts.letters
    left, right = run_at(letter, letters.x_height / 2, -1)
    if letters.has_serifs:
        hook = carving.sized(
            parts[","], 0.17 * letters.x_height + 0.2 * letters.stem, 0.45 * letters.x_height
        )
        x = right + 0.1 * letters.x_height
        foot = next(iter(ink.upward(letter, x)), (0, 0))
        return letter + hook.moved(
            x + 0.5 * letters.stem - ink.middle(hook)[0], foot[1] - hook.bounds.top
        )
    end = right + 0.75 * letters.stem
    stub = parts.stroke(left, 0, end, letters.bar)
    return (
        letter
        + stub
        + parts.stroke(end - 0.9 * letters.stem, -0.27 * letters.x_height, end, letters.bar)
    )


def tse(parts: Parts) -> Outline:
    return _tailed(parts, parts["u"])


def shcha(parts: Parts) -> Outline:
    return _tailed(parts, sha(parts))
