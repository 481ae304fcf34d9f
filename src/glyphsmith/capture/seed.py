"""The seed: a small font that holds the pictured characters and nothing else."""

from collections.abc import Mapping

import numpy as np

from glyphsmith.capture.cutouts import Cutout, measure_slant, source_of
from glyphsmith.capture.ink import find_ink, pieces_of
from glyphsmith.capture.likeness import describe, unlikeness
from glyphsmith.capture.pictures import Picture, read_picture
from glyphsmith.capture.placement import scales, standing_outlines
from glyphsmith.capture.spacing import evenly_spaced, placed_like_source
from glyphsmith.capture.typeface import Typeface
from glyphsmith.errors import InputError, LimitError

DEFAULT_FAMILY = "Captured"
MOST_PICTURES = 4000
_LONGEST_SIDE, _MOST_PIECES = 768, 40
# Diagonals and bowls say nothing about slant.
_STEMMED = frozenset("bdhilmnpqrtuBDEFHILMNPRTUгипнтцшщГИПНТЦШЩηιμπΓΗΠΤ")


def font_from_images(images: Mapping[str, bytes]) -> bytes:
    """A TTF from PNG or JPEG files, keyed by the character that each shows."""
    return seed_from_images(images, {char: f"the picture of {char}" for char in images}).to_bytes()


def seed_from_images(images: Mapping[str, bytes], names: Mapping[str, str]) -> Typeface:
    """`names` holds what messages call each character's picture."""
    if not images:
        raise InputError("there are no pictures")
    check_count(len(images))
    cutouts = {
        char: _cutout(char, read_picture(names[char], data, _LONGEST_SIDE))
        for char, data in images.items()
    }
    seed = _seed(cutouts, scales(cutouts))
    for char in images.keys() - seed.glyphs.keys():
        raise InputError(f"{names[char]} has too little ink to trace")
    return seed


def check_count(pictures: int) -> None:
    if pictures > MOST_PICTURES:
        raise LimitError(f"{pictures:,} pictures are past the limit of {MOST_PICTURES:,}")


def _seed(cutouts: Mapping[str, Cutout], scale: Mapping[str, float]) -> Typeface:
    slant = measure_slant([cutout.ink for char, cutout in cutouts.items() if char in _STEMMED])
    glyphs = placed_like_source(standing_outlines(cutouts, scale), slant)
    return evenly_spaced(Typeface(DEFAULT_FAMILY, slant, glyphs))


def _cutout(char: str, picture: Picture) -> Cutout:
    source_of(char)
    grey = picture.grey
    rim = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    light_share = (rim > (grey.min() + grey.max()) / 2).mean()
    # A tight crop or a shadow leaves the rim mixed. Then the shape decides which tone is ink.
    tones = [grey] if light_share > 0.97 else [1 - grey] if light_share < 0.03 else [grey, 1 - grey]
    inks = (find_ink(tone, 0.6 * max(grey.shape)) for tone in tones)
    found = [Cutout(ink, pixel=picture.reduction).cropped() for ink in inks if ink is not None]
    if not found:
        raise InputError(f"{picture.name} is blank")
    if len(found) > 1:
        found.sort(key=lambda cutout: unlikeness(describe(cutout), char))
    if pieces_of(found[0].ink)[1] > _MOST_PIECES:
        raise InputError(f"{picture.name} shows too many marks to be one character")
    return found[0]
