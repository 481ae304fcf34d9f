"""Where a new font can start: a line, loose pictures, or chance.

Each gives a seed. Pictured letters keep their own shapes. Where the line reader's alphabet can
stand beside them, or there are none, it supplies the other Latin letters and the digits.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from string import ascii_letters

import numpy as np

from glyphsmith.attributes.controls import Controls
from glyphsmith.capture.alphabets import CHARS, Alphabets, Design
from glyphsmith.capture.conditioning import fitted_to, random_design
from glyphsmith.capture.cutouts import Cutout, measure_slant
from glyphsmith.capture.impressions import Impression, read_row
from glyphsmith.capture.learned import learned
from glyphsmith.capture.pictures import read_picture
from glyphsmith.capture.placement import UPEM
from glyphsmith.capture.rows import main_row
from glyphsmith.capture.seed import (
    LONGEST_LINE,
    plain_text,
    seed_from_images,
    seed_from_line,
    spaced,
    unlabelled_ink,
)
from glyphsmith.capture.strips import row_of
from glyphsmith.capture.typeface import Seed
from glyphsmith.errors import InputError
from glyphsmith.imaging.canvas import Images
from glyphsmith.imaging.rasteriser import rasterise
from glyphsmith.outlines.outline import Outline
from glyphsmith.similarity.overlap import mean_overlap, plates

_FEWEST_LETTERS, _MOST_FITTED, _MOST_UNLABELLED = 3, 26, 64
# An alphabet that redraws the pictured letters worse than this would look foreign beside them.
_LEAST_OVERLAP = 0.62


def from_line(image: bytes, text: str | None, name: str) -> Seed:
    if text is None:
        return _from_impression(read_line(image, name))
    seed = Seed(seed_from_line(image, text, name), plain_text(text).replace(" ", ""))
    return _rounded_out(seed)


def from_pictures(
    labelled: Iterable[tuple[str, str, bytes]], unlabelled: Iterable[tuple[str, bytes]]
) -> Seed:
    """Each is its character if it has one, what messages call it, and the file."""
    typeface = seed_from_images(labelled)
    seed = Seed(typeface, "".join(char for char, glyph in typeface.glyphs.items() if glyph.outline))
    inks = [unlabelled_ink(*picture) for picture in islice(unlabelled, _MOST_UNLABELLED)]
    if not inks and not seed.pictured:
        raise InputError("there are no pictures")
    if not inks:
        return _rounded_out(seed)
    impression = read_row(row_of(inks))
    if not impression.is_writing:
        raise InputError("the pictures that are not named for a character do not look like letters")
    note = f"Used for style alone, as no name says what they show: {len(inks):,} of the pictures."
    return _rounded_out(replace(seed, notes=(note,)), impression)


def at_random(seed: int, controls: Controls, serifs: bool | None = None) -> Seed:
    if seed < 0:
        raise InputError(f"a seed is a whole number from 0 up, not {seed}")
    drawn = _from_design(random_design(Alphabets(learned()), seed, controls, serifs), 1)
    return replace(drawn, notes=(f"The random style's seed is {seed}.",))


def read_line(image: bytes, name: str) -> Impression:
    row = main_row(read_picture(name, image, LONGEST_LINE)).ink
    if not (impression := read_row(row)).is_writing:
        raise InputError(f"{name} does not look like one line of writing")
    # Stems give the slant more exactly, unless diagonals have misled the measurement.
    if abs((slant := measure_slant([row])) - impression.design.slant) < 0.06:
        return replace(impression, design=replace(impression.design, slant=slant))
    return impression


def _from_impression(impression: Impression) -> Seed:
    return _from_design(impression.design, impression.likeness)


def _from_design(design: Design, confidence: float) -> Seed:
    drawn = Alphabets(learned()).draw(design)
    return Seed(spaced(drawn, design.slant), made=dict.fromkeys(drawn, confidence))


def _rounded_out(seed: Seed, of_others: Impression | None = None) -> Seed:
    """`of_others` is the style of unlabelled pictures, which is used however well it fits."""
    typeface, alphabets = seed.typeface, Alphabets(learned())
    own = {char: glyph.outline for char, glyph in typeface.glyphs.items() if glyph.outline}
    letters = {c: own[c] for c in [c for c in ascii_letters if c in own][:_MOST_FITTED]}
    if of_others is None and len(letters) < _FEWEST_LETTERS:
        return seed
    impression = of_others or read_row(_set_side_by_side([*letters.values()]))
    design, likeness = impression.design, impression.likeness
    if letters:
        design = replace(design, slant=design.slant if of_others else typeface.slant)
        design, gauge = fitted_to(alphabets, design, letters), "".join(letters)
        redrawn = alphabets.sketch(design, gauge)
        likeness = mean_overlap(plates(letters, gauge), plates(redrawn, gauge))
    if of_others is None and likeness < _LEAST_OVERLAP:
        return seed
    drawn = alphabets.draw(design, "".join(char for char in CHARS if char not in own))
    made = dict.fromkeys(drawn, likeness)
    return replace(seed, typeface=spaced(own | drawn, design.slant), made=made)


def _set_side_by_side(letters: Sequence[Outline]) -> Images:
    zoom, inks = 64 / UPEM, []
    for outline in letters:
        image = rasterise(outline, (zoom, 0, 0, zoom, 3 - zoom * outline.bounds.left, 40))
        inks.append(image[:, : 6 + round(zoom * outline.bounds.width)])
    return Cutout(np.hstack(inks)).cropped().ink
