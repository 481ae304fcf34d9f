"""From a picture of a line, and its text, to the best cutout of each of its characters."""

import re
from dataclasses import replace

import numpy as np

from glyphsmith.capture.alignment import Matcher, align
from glyphsmith.capture.cutouts import Cutout, source_of
from glyphsmith.capture.fragments import Fragments
from glyphsmith.capture.ink import only, pieces_of
from glyphsmith.capture.pictures import Picture
from glyphsmith.capture.proofreading import Proofreader, Reading
from glyphsmith.capture.rows import find_rows
from glyphsmith.errors import InputError, LimitError
from glyphsmith.fonts.mark_places import is_mark

MOST_CHARACTERS = 120
_MOST_PIECES_EACH = 12
_LIGATURES = {"ffi": "ﬃ", "ffl": "ﬄ", "ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ"}


def cut_line(picture: Picture, text: str) -> dict[str, Cutout]:
    """`text` has single spaces. Characters with no clear instance are missing from the result."""
    chars = text.replace(" ", "")
    _check_text(chars)
    rows = [Fragments(row) for row in find_rows(picture, len(chars))]
    rows = [row for row in rows if row.piece_count <= _MOST_PIECES_EACH * len(chars)]
    fused = re.sub("|".join(_LIGATURES), lambda letters: _LIGATURES[letters[0]], text)
    try:
        fragments, readings = _read(rows, text, picture.name)
    except InputError:
        if fused == text:
            raise
        fragments, readings = _read(rows, fused, picture.name)
    before = " " + "".join(reading.run.char for reading in readings)
    usable = [
        reading
        for previous, reading in zip(before, readings, strict=False)
        if reading.run.char in chars and not reading.is_doubtful
        # An f reaches over its neighbour, so no straight cut parts them.
        if not (reading.is_cut and "f" in (previous, reading.run.char))
    ]
    if not usable:
        raise InputError(f"no character in {picture.name} stands clear of its neighbours")
    return _best_cutouts(fragments, usable)


def _read(rows: list[Fragments], text: str, name: str) -> tuple[Fragments, list[Reading]]:
    """The row that fits the text best. Any other is a heading or a neighbouring line."""
    matchers = (Matcher(row, text) for row in rows)
    found = [(alignment, matcher) for matcher in matchers if (alignment := align(matcher, text))]
    mismatch = f"the text does not match the writing in {name}"
    if not found:
        raise InputError(f"{mismatch}: no line there is of its length")
    alignment, matcher = min(found, key=lambda pair: pair[0].cost)
    proofreader = Proofreader(matcher, alignment.runs)
    if (index := proofreader.first_mismatch()) is not None:
        if 2 * sum(reading.is_doubtful for reading in proofreader.readings) > len(alignment.runs):
            raise InputError(
                f"{mismatch}, or it is too ornate to check: without the text, its style is read"
            )
        place = [i for i, char in enumerate(text) if char != " "][index]
        words = text[: place + 1].split()[-1][:-1] + text[place:].split()[0]
        raise InputError(f"{mismatch}, at or near the {text[place]} of {words!r}")
    return matcher.fragments, proofreader.readings


def _check_text(chars: str) -> None:
    if not chars:
        raise InputError("the line's text is empty")
    if len(chars) > MOST_CHARACTERS:
        raise LimitError(f"the line's text is past the limit of {MOST_CHARACTERS} characters")
    for char in chars:
        source_of(char)
        if is_mark(char):
            raise InputError(
                f"the combining mark U+{ord(char):04X} cannot be cut from a line: "
                "give it a picture of its own"
            )


def _best_cutouts(fragments: Fragments, readings: list[Reading]) -> dict[str, Cutout]:
    # The best comes last and so wins: whole before cut, then the likest.
    ranked = sorted(readings, key=lambda reading: (reading.is_cut, reading.cost), reverse=True)
    runs = {reading.run.char: reading.run for reading in ranked}
    return {
        char: _without_dust(char, fragments.cutout(first, end))
        for char, first, end in sorted(runs.values())
    }


def _without_dust(char: str, cutout: Cutout) -> Cutout:
    """Without the pieces that float above or below a character that is all one stroke."""
    labels, _ = pieces_of(cutout.ink)
    if not char.isalnum() or pieces_of(source_of(char).render(char))[1] > 1:
        return cutout
    areas = np.bincount(labels.ravel())
    areas[0] = 0
    beside_body = labels[(labels == areas.argmax()).any(1)]
    kept = (np.isin(labels, beside_body) | (areas[labels] > areas.max() / 4)) & (labels > 0)
    return replace(cutout, ink=only(cutout.ink, kept)).cropped()
