"""Cyrillic and Greek letters built from Latin ones, at the Latin capitals' size and weight.

Lengths are shares of the cap height or of the span of H. A letter's final width and, for the lower
case, its size and weight are set afterwards.
"""

import math

from glyphsmith.composition import carving, ink
from glyphsmith.composition.assembly.parts import (
    LAP,
    Gauge,
    Parts,
    UnsuitableError,
    last_run_up,
    mirrored,
    regauged,
    run_at,
)
from glyphsmith.composition.carving import box, polygon, within, without
from glyphsmith.outlines.outline import Outline


def ge(parts: Parts) -> Outline:
    return parts.gallows


def pe(parts: Parts) -> Outline:
    return parts.frame(parts.gallows, parts.span)


def _trough(parts: Parts, span: float) -> Outline:
    return parts.flipped(parts.frame(parts.angle, span))


def tse(parts: Parts) -> Outline:
    return _trough(parts, parts.span) + parts.tail(parts.span)


def dzhe(parts: Parts) -> Outline:
    if parts.letters.has_serifs:
        raise UnsuitableError
    left = (parts.span - parts.weight) / 2
    return _trough(parts, parts.span) + parts.stroke(
        left, -0.21 * parts.height, left + parts.weight, parts.floor
    )


def _wide_span(parts: Parts) -> float:
    # The serifs of three stems must not touch.
    return max(1.5 * parts.span, 2 * parts.stem.bounds.width + parts.weight + 0.08 * parts.height)


def sha(parts: Parts) -> Outline:
    span = _wide_span(parts)
    head = within(parts.stem, box(bottom=parts.height / 2))
    post = carving.warped(
        head, lambda x, y: (x, y if y > parts.height / 2 + 1 else parts.floor / 2)
    )
    return _trough(parts, span) + post.moved((span - parts.weight) / 2)


def shcha(parts: Parts) -> Outline:
    return sha(parts) + parts.tail(_wide_span(parts))


def soft_sign(parts: Parts) -> Outline:
    return parts.soft_sign


def be(parts: Parts) -> Outline:
    bowl, roof, height = parts.soft_sign, parts.gallows, parts.height
    roof = parts.on_stem(
        parts.narrowed(roof, (0.92 * bowl.bounds.right - roof.bounds.left) / roof.bounds.width)
    )
    y = 0.74 * height
    head = without(
        within(roof, box(bottom=height / 2)), box(right=parts.weight + 0.1 * height, top=y)
    )
    return within(bowl, box(top=y + LAP)) + head


def hard_sign(parts: Parts) -> Outline:
    tee = parts.on_stem(parts["T"], 0.5)
    arm = within(tee, box(right=-0.03 * parts.height, bottom=parts.height / 2))
    reach = max(0.29 * parts.height, -0.85 * arm.bounds.left * parts.letters.has_serifs)
    arm = within(arm.moved(-reach - arm.bounds.left), box(right=parts.weight / 2))
    bottom, top = last_run_up(arm, arm.bounds.right - LAP)
    return parts.soft_sign + arm + box(arm.bounds.right - LAP, bottom, parts.weight / 2, top)


def yeru(parts: Parts) -> Outline:
    bowl = parts.narrowed(parts.soft_sign, 0.95)
    return bowl + parts.stem.moved(bowl.bounds.right + 0.125 * parts.height)


def nje(parts: Parts) -> Outline:
    span, bowl = 0.92 * parts.span, parts.narrowed(parts.soft_sign, 0.95)
    bowl = parts.on_stem(bowl, 0.8).moved(span - parts.weight)
    bottom, top = last_run_up(within(bowl, box(top=0.8 * parts.height)), span + 0.05 * parts.height)
    return parts.stem + bowl + box(parts.weight / 2, bottom, span - parts.weight / 2, top)


def yu(parts: Parts) -> Outline:
    ring = parts.narrowed(parts["O"], 0.88)
    left = parts.weight + 0.15 * parts.height
    ring = ring.moved(left - ring.bounds.left)
    return (
        parts.stem
        + ring
        + box(parts.weight / 2, parts.crossbar[0], left + parts.weight / 2, parts.crossbar[1])
    )


def ef(parts: Parts) -> Outline:
    ring, height = parts["O"], parts.height
    squat = (0.75 if parts.letters.has_serifs else 0.85) * height
    across = Gauge(ring.bounds.width, parts.weight), Gauge(1.05 * ring.bounds.width, parts.weight)
    ring = regauged(ring, across, (Gauge(ring.bounds.height, parts.bar), Gauge(squat, parts.bar)))
    return parts.stem + carving.centred(ring, parts.weight / 2, 0.51 * height)


def _tongued(parts: Parts, letter: Outline, bar: float) -> Outline:
    """Є from C."""
    y = 0.51 * letter.bounds.top + 0.49 * letter.bounds.bottom
    back = run_at(letter, y)
    start, tip = sum(back) / 2, letter.bounds.left + 0.76 * letter.bounds.width
    tongue = parts.stroke(start - bar, y - bar / 2, tip, y + bar / 2)
    return letter + within(tongue, box(left=start))


def ukrainian_ye(parts: Parts) -> Outline:
    return _tongued(parts, parts["C"], parts.bar)


def e(parts: Parts) -> Outline:
    return mirrored(ukrainian_ye(parts), 0)


def small_ye(parts: Parts) -> Outline:
    return _tongued(parts, parts["c"], min(parts.letters.bar, 0.16 * parts.letters.x_height))


def small_e(parts: Parts) -> Outline:
    return mirrored(small_ye(parts), 0)


def theta(parts: Parts) -> Outline:
    if parts.letters.has_serifs:
        raise UnsuitableError
    ring, (bottom, top) = parts["O"], parts.crossbar
    left, right = run_at(ring, top)[1], run_at(ring, top, -1)[0]
    gap = 0.17 * (right - left)
    return ring + parts.stroke(left + gap, bottom, right - gap, top)


def i(parts: Parts) -> Outline:
    """N mirrored, unless its thick diagonal and thin stems would then be the wrong way round."""
    letter = parts["N"]
    stem = run_at(letter, 0.3 * parts.height)
    if stem[1] - stem[0] > 0.78 * parts.weight and not parts.letters.has_serifs:
        return mirrored(letter, 0)
    left, right = parts.weight - LAP, parts.span - parts.weight + LAP
    low, high = 0.12 * parts.height, 0.88 * parts.height
    rise = 0.0
    # The thicker the diagonal, the less steep its edges: a few rounds settle both.
    for _ in range(4):
        rise = parts.bar * math.hypot(1, (high - low - rise) / (right - left))
    return parts.stems + polygon(
        (left, low), (right, high - rise), (right, high), (left, low + rise)
    )


def ya(parts: Parts) -> Outline:
    return mirrored(parts["R"], 0)


def zhe(parts: Parts) -> Outline:
    letter = parts.on_stem(parts.narrowed(parts["K"], 0.9), 0.15)
    axis = sum(run_at(letter, 0.15 * parts.height)) / 2
    half = within(letter, box(left=axis - LAP))
    return half + mirrored(half, axis)


def ze(parts: Parts) -> Outline:
    if parts.letters.has_serifs:
        raise UnsuitableError
    three = parts["3"]
    top = three.bounds.top - 0.015 * three.bounds.height
    left, right = run_at(three, top)
    if right - left > 0.55 * three.bounds.width:
        raise UnsuitableError  # A flat top would make it Ӡ.
    size, stroke = three.bounds, (parts.weight + parts.letters.stem) / 2
    three = three.moved(0, -size.bottom)
    across = Gauge(size.width, stroke), Gauge(size.width, parts.weight)
    over = -parts["O"].bounds.bottom
    up = Gauge(size.height, parts.bar), Gauge(parts.height + 2 * over, parts.bar)
    return regauged(three, across, up).moved(0, -over)


def _as_capital(parts: Parts, shape: Outline) -> Outline:
    """A lower-case letter that spans two zones, at the height and weight of the capitals."""
    size, stem = shape.bounds, parts.letters.stem
    across = Gauge(size.width, stem), Gauge(1.2 * size.width, parts.weight)
    up = Gauge(size.height, parts.bar * stem / parts.weight), Gauge(parts.height, parts.bar)
    return regauged(shape.moved(0, -size.bottom), across, up)


def u(parts: Parts) -> Outline:
    if parts.letters.has_serifs:
        raise UnsuitableError
    return _as_capital(parts, parts["y"])


def che(parts: Parts) -> Outline:
    """The arch of h, turned over, hung between the heads of H."""
    if parts.letters.is_cursive and parts.letters.has_serifs:
        raise UnsuitableError
    letters, height = parts.letters, parts.height
    arch = within(parts["h"], box(bottom=0.25 * letters.x_height, top=1.12 * letters.x_height))
    arch = arch.transformed((-1, 0, 0, -1, 0, letters.x_height))
    y = 0.6 * letters.x_height
    left, right = run_at(arch, y)[0], run_at(arch, y, -1)[1]
    across = Gauge(right - left, letters.stem), Gauge(0.86 * parts.span, parts.weight)
    arch = regauged(arch, across, (Gauge(height, parts.bar), Gauge(0.85 * height, parts.bar)))
    arch = arch.moved(0, 0.35 * height)
    y = 0.72 * height
    first, last = (sum(run_at(arch, y, index)) / 2 for index in (0, -1))
    arch = within(arch, box(right=last, top=y + LAP))
    head = within(parts.stem, box(bottom=y)).moved(first - parts.weight / 2)
    return arch + head + parts.stem.moved(last - parts.weight / 2)


def lambda_(parts: Parts) -> Outline:
    return parts["V"].transformed((-1, 0, 0, -1, 0, parts.height))


def small_ef(parts: Parts) -> Outline:
    letters = parts.letters
    y = letters.x_height / 2
    post = parts.long_stem
    ring = parts["o"]
    across = Gauge(ring.bounds.width, letters.stem), Gauge(1.42 * ring.bounds.width, letters.stem)
    level = Gauge(ring.bounds.height, letters.bar)
    ring = regauged(ring, across, (level, level))
    return post + ring.moved(sum(run_at(post, y)) / 2 - ink.middle(ring)[0])
