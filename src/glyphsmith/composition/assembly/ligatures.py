"""Æ, Œ and Þ in both cases, from the letters that they came from or resemble."""

from glyphsmith.composition import carving, ink
from glyphsmith.composition.assembly.parts import LAP, Parts, UnsuitableError, run_at
from glyphsmith.composition.carving import box, within, without
from glyphsmith.outlines.outline import Outline


def ae(parts: Parts) -> Outline:
    """The left leg of A leans further, to meet the top of E."""
    height, letter, right = parts.height, parts["A"], parts.on_stem(parts["E"], 0.28)
    bars = [
        run
        for run in ink.upward(letter, ink.middle(letter)[0])
        if 0.1 * height < run[0] and run[1] < 0.6 * height
    ]
    if len(bars) != 1:
        raise UnsuitableError
    bottom, top = bars[0]
    y = 0.6 * bottom
    a, b = run_at(letter, y)
    foot = within(letter, box(right=ink.middle(letter)[0], top=y))
    lean, peak = 0.5, -0.03 * height
    own_lean = (run_at(letter, 0.7 * height)[0] - a) / (0.7 * height - y)
    # Serifs are left upright; a plain foot leans with its leg.
    foot = foot if parts.letters.has_serifs else carving.sheared(foot, lean - own_lean, y)
    start = peak - (b - a) - lean * (height - y)
    foot, end = foot.moved(start - a), start + b - a
    leg = carving.polygon((start, y - 0.1), (end, y - 0.1), (peak, height), (peak - b + a, height))
    roof = box(peak - (b - a) / 2, height - parts.floor, parts.weight / 2, height)
    bar = box((start + end) / 2 + lean * ((bottom + top) / 2 - y), bottom, parts.weight / 2, top)
    return without(right, box(right=0, bottom=height / 2)) + foot + leg + roof + bar


def oe(parts: Parts) -> Outline:
    """The left half of O runs into the stem of E."""
    ring, right = parts["O"], parts.on_stem(parts["E"], 0.28)
    # Its overshoot goes, since the curve now runs on into flat strokes.
    ring = carving.sized(ring, ring.bounds.width, parts.height)
    gap = 0.22 * ring.bounds.width
    half = within(carving.centred(ring, -gap, parts.height / 2), box(right=-gap))
    runs = ink.upward(half, -gap - 0.1)
    if len(runs) != 2:
        raise UnsuitableError
    links = (box(-gap - 0.1, bottom, parts.weight / 2, top) for bottom, top in runs)
    return sum(links, half + within(right, box(left=0)))


def _sharing_a_side(parts: Parts, left: Outline, y: float) -> Outline:
    shared = run_at(left, y, -1)[1] - 1.05 * parts.letters.stem
    return left + parts["e"].moved(shared - parts["e"].bounds.left)


def small_oe(parts: Parts) -> Outline:
    return _sharing_a_side(parts, parts["o"], 0.45 * parts.letters.x_height)


def small_ae(parts: Parts) -> Outline:
    """The a loses the foot of its stem, so that its bowl runs straight into the e."""
    letter, height = parts["a"], parts.letters.x_height
    if (
        max(
            len(ink.upward(letter, letter.bounds.left + share * letter.bounds.width))
            for share in (0.3, 0.45)
        )
        < 3
    ):
        raise UnsuitableError
    right = run_at(letter, 0.45 * height, -1)[1]
    left = right - parts.letters.stem
    spur = carving.polygon(
        (left - LAP, -height),
        (right + height, -height),
        (right + height, 0.4 * height),
        (right, 0.4 * height),
        ((left + right) / 2, 0.22 * height),
        (left - LAP, 0.1 * height),
    )
    return _sharing_a_side(parts, without(letter, spur), 0.45 * height)


def thorn(parts: Parts) -> Outline:
    """The bowl of P, lowered."""
    bowl = within(
        parts.on_stem(parts["P"], 0.2), box(left=parts.weight - LAP, bottom=0.2 * parts.height)
    )
    if parts.letters.has_serifs:
        bowl = carving.scaled(bowl, 1, min(1, 0.56 * parts.height / bowl.bounds.height))
    return parts.stem + bowl.moved(0, 0.5 * parts.height - ink.middle(bowl)[1])


def small_thorn(parts: Parts) -> Outline:
    """The p with the ascender of b."""
    letter, height = parts["p"], parts.letters.x_height
    middle = sum(run_at(letter, height / 2)) / 2
    return parts.long_stem + within(letter, box(left=middle, bottom=0.3 * parts.letters.descender))
