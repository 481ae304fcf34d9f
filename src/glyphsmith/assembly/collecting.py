"""Taking a font's glyphs apart into a library.

A mislabelled part would spoil every character that it was put in, so a glyph gives parts only if
all of them are typical: as full as others of their name, and about where the layout expects them.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphsmith.assembly.labelling import Labels, label, pieces
from glyphsmith.assembly.layout import learn_layout, traits_of
from glyphsmith.assembly.library import Library
from glyphsmith.assembly.shapes import PROFILE_ROWS, Edge, box_of_profile
from glyphsmith.assembly.skeleton import Skeleton, skeleton_of
from glyphsmith.assembly.slots import MOST_SLOTS, slots_of
from glyphsmith.outlines.outline import Outline
from glyphsmith.outlines.plane import Floats

# Fewer glyphs than this cannot show what is typical.
FEWEST_DONORS = 30
# How far a part's fullness may be from the usual, as a ratio.
_FULLNESS_RATIO = 1.22
# Where two parts are drawn as one, the line between their profiles is a guess.
_JOINED_DOUBT = 0.15
_ODD_DOUBT = 10.0


class _Donor(NamedTuple):
    char: str
    outline: Outline
    edge: Edge
    skeleton: Skeleton
    labels: Labels


def collect(glyphs: Iterable[tuple[str, Outline]], han_form: str) -> Library | None:
    """`glyphs` are of one script, in canvas pixels. None if too few of them come apart."""
    donors = []
    for char, outline in glyphs:
        if outline and (skeleton := skeleton_of(char, han_form)):
            edge = Edge.of(outline)
            if labels := label(edge, skeleton):
                donors.append(_Donor(char, outline, edge, skeleton, labels))
    if len(donors) < FEWEST_DONORS:
        return None

    # Glyphs that look odd get a second try, starting from the layout that the others show.
    _, likely, odd = _study(donors, _oddly_full(donors))
    for i in np.flatnonzero(odd):
        donor = donors[i]
        labels = label(donor.edge, donor.skeleton, likely[i, : len(donor.labels.profiles)])
        donors[i] = donor._replace(labels=labels or donor.labels)
    profiles = _padded([donor.labels.profiles for donor in donors])
    odd = _oddly_full(donors) | _misplaced(profiles - likely)
    weights, _, odd = _study(donors, odd)

    parts = [
        (i, group, piece)
        for i, donor in enumerate(donors)
        if not odd[i] and len(set(donor.labels.groups)) > 1
        for group, piece in pieces(donor.outline, donor.labels).items()
    ]
    if not parts:
        return None
    strokes = np.array([donor.skeleton.stroke_counts for donor in donors])
    return Library.of(
        [donor.char for donor in donors], strokes, np.nan_to_num(profiles), weights, parts
    )


def _study(
    donors: list[_Donor], odd: NDArray[np.bool_]
) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """The layout's weights, each donor's profiles as the others predict them, and who is odd."""
    profiles = _padded([donor.labels.profiles for donor in donors])
    sources = _padded([donor.skeleton.profiles for donor in donors])
    traits = traits_of([donor.char for donor in donors])
    weights, likely = np.zeros_like(profiles), sources.copy()
    for slot in range(MOST_SLOTS):
        rows = np.isfinite(profiles[:, slot, 0, 0])
        if not rows.any():
            continue
        joined = np.array([1 << slot not in donor.labels.groups for donor in donors])
        doubt = (_JOINED_DOUBT * joined + _ODD_DOUBT * odd)[rows]
        offsets = (profiles - sources)[rows, slot]
        weights[rows, slot], predicted = learn_layout(traits[rows], offsets, doubt, slot)
        likely[rows, slot] += predicted
    return weights, likely, _oddly_full(donors) | _misplaced(profiles - likely)


def _misplaced(errors: Floats) -> NDArray[np.bool_]:
    worst: Floats = np.nanmax(np.abs(box_of_profile(errors)), axis=(1, 2))
    return worst > max(7.0, 2 * float(np.median(worst)))


def _oddly_full(donors: list[_Donor]) -> NDArray[np.bool_]:
    """Too full with a neighbour's stroke, or too empty without one of its own."""
    slots = [dict(zip(slots_of(d.char), d.labels.fullness.tolist(), strict=True)) for d in donors]
    by_name = defaultdict(list)
    for name, fullness in (item for glyph in slots for item in glyph.items()):
        by_name[name].append(fullness)
    overall = float(np.median([value for values in by_name.values() for value in values]))
    # Two votes for the font's overall figure keep a rare part from vouching for itself.
    usual = {name: np.median([*values, overall, overall]) for name, values in by_name.items()}
    ratios = [max(max(f / usual[n], usual[n] / f) for n, f in glyph.items()) for glyph in slots]
    return np.array(ratios) > _FULLNESS_RATIO


def _padded(profiles: list[Floats]) -> Floats:
    """Stacked, with NaN for the slots that a glyph lacks."""
    stack = np.full((len(profiles), MOST_SLOTS, PROFILE_ROWS, 2), np.nan)
    for row, own in zip(stack, profiles, strict=True):
        row[: len(own)] = own
    return stack
