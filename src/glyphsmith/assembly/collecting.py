"""Taking a font's glyphs apart into a library.

A mislabelled part would spoil every character that it was put in, so a glyph gives parts only if
all of them are typical: as full as others of their name, and about where the layout expects them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphsmith.assembly.kinship import traits_of
from glyphsmith.assembly.labelling import Labels, label, pieces
from glyphsmith.assembly.layout import Arrangement, Layout
from glyphsmith.assembly.library import Library
from glyphsmith.assembly.parts import Parts
from glyphsmith.assembly.paths import Path
from glyphsmith.assembly.regression import QUICK
from glyphsmith.assembly.shapes import PROFILE_ROWS, Edge, box_of_profile
from glyphsmith.assembly.skeleton import Skeleton, skeleton_of, source_profiles
from glyphsmith.assembly.slots import MOST_SLOTS, slots_of
from glyphsmith.cores import spread
from glyphsmith.outlines.outline import Outline
from glyphsmith.outlines.plane import Floats

# Fewer glyphs than this cannot show what is typical.
FEWEST_DONORS = 30
# How far a part's fullness may be from the usual, as a ratio.
_FULLNESS_RATIO = 1.22


class _Donor(NamedTuple):
    char: str
    outline: Outline
    advance: float
    edge: Edge
    skeleton: Skeleton
    labels: Labels


def collect(
    offered: Sequence[str], designed: Callable[[str], tuple[Outline, float]], han_form: str
) -> Library | None:
    """From characters of one script. `designed` gives each one's outline and advance in pixels.

    None if too few of them come apart.
    """

    def take_apart(piece: Sequence[str]) -> Iterator[_Donor]:
        for char in piece:
            if skeleton := skeleton_of(char, han_form):
                outline, advance = designed(char)
                if outline and (labels := label(edge := Edge.of(outline), skeleton)):
                    yield _Donor(char, outline, advance, edge, skeleton, labels)

    donors = list(spread(take_apart, offered, 64))
    if len(donors) < FEWEST_DONORS:
        return None

    # Glyphs that look odd get a second try, starting from the layout that the others show.
    chars = [donor.char for donor in donors]
    sources, odd = source_profiles(chars, han_form), _oddly_full(donors)
    known = Arrangement(_profiles(donors) - sources, np.zeros(len(odd)), np.zeros((len(odd), 1)))
    likely = Layout.learn(traits_of(chars), known, ~odd, QUICK)[1].profiles + sources
    for i in np.flatnonzero(odd | _misplaced(_profiles(donors) - likely)):
        donor = donors[i]
        labels = label(donor.edge, donor.skeleton, likely[i, : len(donor.labels.profiles)])
        donors[i] = donor._replace(labels=labels or donor.labels)
    profiles = _profiles(donors)
    odd = _oddly_full(donors) | _misplaced(profiles - likely)

    found = [
        (i, group, Path.of(piece))
        for i, donor in enumerate(donors)
        if not odd[i] and len(set(donor.labels.groups)) > 1
        for group, piece in pieces(donor.outline, donor.labels).items()
    ]
    if not found:
        return None
    strokes = np.array([donor.skeleton.stroke_counts for donor in donors])
    parts = Parts.of(chars, strokes, np.nan_to_num(profiles), found)
    return Library.learn(parts, np.array([donor.advance for donor in donors]), han_form)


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


def _profiles(donors: list[_Donor]) -> Floats:
    """Stacked, with NaN for the slots that a glyph lacks."""
    stack = np.full((len(donors), MOST_SLOTS, PROFILE_ROWS, 2), np.nan)
    for row, donor in zip(stack, donors, strict=True):
        row[: len(donor.labels.profiles)] = donor.labels.profiles
    return stack
