"""Putting a new character together from a library's parts.

A syllable whose jamo the font has all shown needs nothing else: the learned layout places them.
Otherwise the model draws the character, and parts replace what they fit of its traced outline.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from glyphsmith.assembly.choosing import Choice, best_parts, cheapest_cover
from glyphsmith.assembly.contacts import contact
from glyphsmith.assembly.kinship import traits_of
from glyphsmith.assembly.labelling import label, pieces
from glyphsmith.assembly.library import Library, third_slots
from glyphsmith.assembly.paths import Path
from glyphsmith.assembly.shapes import Edge
from glyphsmith.assembly.skeleton import skeleton_of
from glyphsmith.assembly.slots import is_syllable, slots_of
from glyphsmith.outlines.outline import Outline
from glyphsmith.outlines.plane import Floats
from glyphsmith.structure.check import check_structure

# Parts have collided when the edge round their shared ink is this many stroke widths long.
COLLISION = 4.5
# Parts may touch if the font is at least this likely to have them touch.
_LIKELY = 0.3
# A part is pushed clear of another in this many steps, by this many pixels at most.
_PUSHES, _FURTHEST_PUSH = 6, 2.5
_TRIES = 4
# For the structure check, which keeps a mislabelled part from changing the character.
TOLERANCE = 5.5


class Assembled(NamedTuple):
    # In canvas pixels.
    path: Path
    chosen: list[Choice]
    # In canvas pixels; None unless the layout knows it.
    advance: float | None = None


def assemble(library: Library, char: str) -> Assembled | None:
    """A syllable made wholly of the designer's parts, or None."""
    if not is_syllable(char):
        return None
    traits, offered = traits_of([char]), library.offered(char)
    (wanted,), (advance,), (touching,) = library.layout.predict(traits)
    for _ in range(_TRIES):
        choices = best_parts(library.parts, offered, traits, wanted)
        if not (chosen := cheapest_cover(choices, (1 << len(slots_of(char))) - 1)):
            break
        paths, clash = _kept_apart(library, _placed(library, chosen), touching)
        if not clash:
            return Assembled(Path.joined(paths), chosen, float(advance) or None)
        worse = max((c for c in chosen if c.group & clash), key=lambda choice: choice.cost)
        offered = offered[offered != worse.part]
    return None


def assemble_into(library: Library, char: str, traced: Outline, han_form: str) -> Assembled | None:
    """A traced drawing with the designer's parts in place of all that they fit; None if none do."""
    offered = library.offered(char)
    if not (traced and len(offered) and (skeleton := skeleton_of(char, han_form))):
        return None
    if not (labels := label(Edge.of(traced), skeleton)) or len(set(labels.groups.tolist())) < 2:
        return None
    traits, slots = traits_of([char]), len(labels.profiles)
    (wanted,), _, (touching,) = library.layout.predict(traits)
    if not is_syllable(char):
        wanted[:slots] += skeleton.profiles
        # One name can stand for variant forms, such as 青 and 靑.
        donors, groups = library.parts.parts[offered, :2].T
        same_form = library.parts.strokes[donors] == skeleton.stroke_counts
        offered = offered[same_form[np.arange(len(offered)), groups >> 1]]
    # The layout and the drawing err in different ways.
    wanted[:slots] = (wanted[:slots] + labels.profiles) / 2
    choices = best_parts(library.parts, offered, traits, wanted)
    covers = {group: cheapest_cover(choices, group) for group in labels.groups.tolist()}
    if not (chosen := [choice for cover in covers.values() for choice in cover]):
        return None
    drawn = {group: Path.of(piece) for group, piece in pieces(traced, labels).items()}
    rest = {group: path for group, path in drawn.items() if not covers[group]}
    paths, clash = _kept_apart(library, _placed(library, chosen) | rest, touching)
    mixed = Path.joined(paths)
    after, before = mixed.image()[None], Path.joined([*drawn.values()]).image()[None]
    if clash or not check_structure(after, before, TOLERANCE)[0].passed:
        return None
    return Assembled(mixed, chosen)


def _placed(library: Library, chosen: list[Choice]) -> dict[int, Path]:
    slack = library.habits.slack
    return {c.group: library.parts.path(c.part).transformed(c.placement(slack)) for c in chosen}


def _kept_apart(
    library: Library, paths: dict[int, Path], touching: Floats
) -> tuple[list[Path], int]:
    """The paths, pushed apart unless the font would have them touch, and any slots that clash."""
    sides, pushes = {g: path.sides() for g, path in paths.items()}, dict.fromkeys(paths, 0j)
    clearance, likelihoods = float(library.habits.clearance[0]), touching.tolist()
    for _ in range(_PUSHES):
        clash = 0
        for first, second in combinations(paths, 2):
            gap, way, buried = contact(sides[first], sides[second])
            may_touch = max(likelihoods[slot] for slot in third_slots(first, second)) >= _LIKELY
            if buried > COLLISION if may_touch else gap < clearance:
                clash = first | second
                # A little further, or curved edges would never quite get there.
                push = way * (0.5 if may_touch else (clearance - gap) / 2 + 0.05)
                for group, shift in ((first, push), (second, -push)):
                    sides[group] += shift
                    pushes[group] += shift
        if not clash or max(map(abs, pushes.values())) > _FURTHEST_PUSH:
            break
    return [
        path.transformed((1, 0, 0, 1, push.real, push.imag)) if push else path
        for path, push in zip(paths.values(), pushes.values(), strict=True)
    ], clash
