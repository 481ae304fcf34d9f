"""The seed: a small font that holds the pictured characters and nothing else."""

import unicodedata
from collections.abc import Iterable, Mapping
from string import ascii_letters

import numpy as np

from glyphsmith.capture.cutouts import Cutout, measure_slant, source_of
from glyphsmith.capture.ink import find_ink, pieces_of
from glyphsmith.capture.likeness import describe, unlikeness
from glyphsmith.capture.lines import cut_line
from glyphsmith.capture.pictures import Picture, read_picture
from glyphsmith.capture.placement import common_scale, scales, standing_outlines
from glyphsmith.capture.spacing import evenly_spaced, placed_like_source
from glyphsmith.capture.typeface import Typeface
from glyphsmith.errors import InputError, LimitError
from glyphsmith.imaging.canvas import Images
from glyphsmith.outlines.outline import Outline

MOST_PICTURES = 4000
# In pixels. Larger pictures are reduced.
_LONGEST_SIDE, LONGEST_LINE = 768, 2400
_MOST_PIECES = 40
# Diagonals and bowls say nothing about slant.
_STEMMED = frozenset("bdhilmnpqrtuBDEFHILMNPRTUгипнтцшщГИПНТЦШЩηιμπΓΗΠΤ")


def seed_from_images(images: Iterable[tuple[str, str, bytes]]) -> Typeface:
    """Each is a character, what messages call its picture, and the file."""
    cutouts, names = {}, {}
    for char, name, data in images:
        cutouts[char], names[char] = _cutout(char, read_picture(name, data, _LONGEST_SIDE)), name
    if not cutouts:
        return Typeface(0, {})
    seed = _seed(cutouts, scales(cutouts))
    if lost := cutouts.keys() - seed.glyphs.keys():
        raise InputError(f"{names[min(lost)]} has too little ink to trace")
    return seed


def seed_from_line(image: bytes, text: str, name: str) -> Typeface:
    """Characters that are not clear in the picture are left out."""
    cutouts = cut_line(read_picture(name, image, LONGEST_LINE), plain_text(text))
    return _seed(cutouts, dict.fromkeys(cutouts, common_scale(cutouts)))


def unlabelled_ink(name: str, data: bytes) -> Images:
    return _cutout(None, read_picture(name, data, _LONGEST_SIDE)).ink


def spaced(outlines: Mapping[str, Outline], slant: float) -> Typeface:
    return evenly_spaced(Typeface(slant, placed_like_source(outlines, slant)))


def plain_text(text: str) -> str:
    """With accents joined to their letters, and single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def check_count(pictures: int) -> None:
    if pictures > MOST_PICTURES:
        raise LimitError(f"{pictures:,} pictures are past the limit of {MOST_PICTURES:,}")


def _seed(cutouts: Mapping[str, Cutout], scale: Mapping[str, float]) -> Typeface:
    slant = measure_slant([cutout.ink for char, cutout in cutouts.items() if char in _STEMMED])
    return spaced(standing_outlines(cutouts, scale), slant)


def _cutout(char: str | None, picture: Picture) -> Cutout:
    if char is not None:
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
        found.sort(
            key=lambda c: min(unlikeness(describe(c), each) for each in char or ascii_letters)
        )
    if pieces_of(found[0].ink)[1] > _MOST_PIECES:
        raise InputError(f"{picture.name} shows too many marks to be one character")
    return found[0]
