"""Putting a new character together from a library's parts.

A syllable whose jamo the font has all shown needs nothing else: the learned layout places them.
Otherwise the model draws the character, and parts replace what they fit of its traced outline.
"""

from itertools import combinations
from typing import NamedTuple

import pathops
from fontTools.misc.transform import Identity

from glyphsmith.assembly.choosing import Choice, best_parts, cheapest_cover
from glyphsmith.assembly.labelling import label, pieces
from glyphsmith.assembly.library import Library
from glyphsmith.assembly.shapes import Edge
from glyphsmith.assembly.skeleton import skeleton_of
from glyphsmith.assembly.slots import is_syllable
from glyphsmith.fonts.overlap import path_of
from glyphsmith.imaging.rasteriser import rasterise
from glyphsmith.outlines.outline import Outline
from glyphsmith.structure.check import check_structure

# Parts that share more ink than this many squares of a stroke's width have collided.
COLLISION = 1.0
# A part that costs this much for each slot halves the score.
_DOUBTFUL_COST = 6.0
# For the structure check, which keeps a mislabelled part from changing the character.
TOLERANCE = 5.5


class Assembled(NamedTuple):
    # In canvas pixels.
    outline: Outline
    # How much of its ink is the designer's, from 0 to 1.
    share: float
    # How well its worst part suits its place, from 0 to 1.
    score: float


def assemble(library: Library, char: str) -> Assembled | None:
    """A syllable made wholly of the designer's parts, or None."""
    if not is_syllable(char) or not (skeleton := skeleton_of(char, "ko")):
        return None
    choices = best_parts(library, char, skeleton)
    return _joined(library, cheapest_cover(choices, (1 << len(skeleton.profiles)) - 1), [])


def assemble_into(library: Library, char: str, traced: Outline, han_form: str) -> Assembled | None:
    """A traced drawing with the designer's parts in place of all that they fit; None if none do."""
    if not traced or not (skeleton := skeleton_of(char, han_form)):
        return None
    if not (labels := label(Edge.of(traced), skeleton)):
        return None
    choices = best_parts(library, char, skeleton, labels.profiles)
    chosen, rest = [], []
    for group, piece in pieces(traced, labels).items():
        if cover := cheapest_cover(choices, group):
            chosen += cover
        else:
            rest.append(piece)
    if not (mixed := _joined(library, chosen, rest)):
        return None
    after, before = (rasterise(outline, Identity)[None] for outline in (mixed.outline, traced))
    return mixed if check_structure(after, before, TOLERANCE)[0].passed else None


def _joined(library: Library, chosen: list[Choice], traced: list[Outline]) -> Assembled | None:
    """None if nothing was chosen, or if one part has run into another. They may touch."""
    if not chosen:
        return None
    parts = [library.outline(choice.part).transformed(choice.placement) for choice in chosen]
    outline, paths = sum(parts + traced, Outline()), [path_of(part) for part in parts + traced]
    try:
        shared = [pathops.op(*pair, pathops.PathOp.INTERSECTION) for pair in combinations(paths, 2)]
    except pathops.PathOpsError:
        return None
    most = max(path.area for path in shared)
    if most and most > COLLISION * Edge.of(outline).stroke_width ** 2:
        return None
    areas = [path.area for path in paths]
    worst = max(choice.cost / choice.group.bit_count() for choice in chosen)
    score = 1 / (1 + (worst / _DOUBTFUL_COST) ** 2)
    return Assembled(outline, sum(areas[: len(parts)]) / sum(areas), score)
