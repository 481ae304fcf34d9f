"""Voiced kana, from a plain one and the mark that the font draws on its other voiced kana."""

import unicodedata

from glyphsmith.composition import carving, ink
from glyphsmith.composition.letters import Letters
from glyphsmith.outlines.outline import Outline

# Kana that leave their upper right free, so that the mark stands apart and in its usual place.
_DONORS = {"\u3099": "ガグゴザダブがごぶづ", "\u309a": "プポパぷぽぱ"}


def voicing(char: str) -> tuple[str, str] | None:
    """The plain kana and the combining mark."""
    parts = unicodedata.normalize("NFD", char)
    return (parts[0], parts[1]) if len(parts) == 2 and parts[1] in _DONORS else None


def _lifted(letters: Letters, donor: str, count: int) -> Outline:
    plain, em = unicodedata.normalize("NFD", donor)[0], letters.face.upem
    if not letters.own >= {donor, plain}:
        return Outline()
    parts = ink.pieces(letters[donor])
    if len(parts) != len(ink.pieces(letters[plain])) + count:
        return Outline()
    small = [part for part in parts if max(part.bounds.width, part.bounds.height) < 0.35 * em]
    small.sort(key=lambda part: sum(ink.middle(part)))
    return sum(small[-count:], Outline()) if len(small) >= count else Outline()


def voiced(letters: Letters, plain: str, mark: str) -> Outline:
    """Empty if the font has no mark to lift, or the kana leaves no room for it."""
    count, em = 2 if mark == "\u3099" else 1, letters.face.upem
    shape = next(filter(None, (_lifted(letters, donor, count) for donor in _DONORS[mark])), None)
    if shape is None or plain not in letters.own:
        return Outline()
    shape = shape.moved(min(0, letters.advance(plain) - shape.bounds.right))
    halo = carving.emboldened(shape, 0.04 * em, 0.04 * em)
    # As designers do: the mark moves into the corner, and the kana draws back from it.
    for step in range(7):
        body = letters[plain].moved(-0.008 * em * step, -0.004 * em * step)
        nudge = (
            min(0.006 * em * step, letters.advance(plain) - shape.bounds.right),
            0.007 * em * step,
        )
        if not ink.touches(halo.moved(*nudge), body):
            return body + shape.moved(*nudge)
    return Outline()
