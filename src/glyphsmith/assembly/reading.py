"""Reading each part back, as a proofreader would, among the font's other parts.

Labelling can hand a stroke to the wrong part: the post of ㅜ to the final below it, say. That part
would misspell every syllable that it was put in. Such a slip depends on the neighbour, so a part is
believed only if it looks like one of its name that had other neighbours, and no more like another
jamo than like that one. The source can speak for a form that only one setting has, as ㄱ on ㅗ.
"""

import numpy as np
from numpy.typing import NDArray

from glyphsmith.assembly.kinship import JAMO, PART
from glyphsmith.assembly.parts import DONOR, GROUP, Parts
from glyphsmith.assembly.paths import coverage
from glyphsmith.assembly.skeleton import skeleton_of
from glyphsmith.assembly.slots import MOST_SLOTS, slots_in
from glyphsmith.outlines.plane import Floats, Segments

_GRID = 24
# In pixels. It keeps a lone stem from being stretched across its width.
_MARGIN = 14
_CELLS = np.arange(_GRID)
_BLUR = np.exp(-(((_CELLS[::2, None] + 0.5 - _CELLS) / 1.3) ** 2) / 2)
# A part is unlike its namesakes beyond both of these: a distance, and times the font's usual one.
_UNLIKE, _UNUSUAL = 0.33, 3.0
# Half of that is enough if another jamo is this much nearer.
_NEARER = 0.85
# With fewer witnesses than this, a part may just be a form that they do not show.
_WITNESSES = 4
_SAMPLE = 40


def legible(parts: Parts, sides: list[Segments], han_form: str) -> NDArray[np.bool_]:
    """For each part. `sides` are their polygons."""
    pictures = np.array([*map(_picture, sides)])
    own, other, witnesses = _distances(parts, pictures)
    heard = witnesses >= _WITNESSES
    if not heard.any():
        return np.ones(len(parts), bool)
    unlike = max(_UNLIKE, _UNUSUAL * float(np.median(own[heard])))
    confusable = other < _NEARER * own
    misread = heard & (own > np.where(confusable, unlike / 2, unlike))

    def from_source(part: int) -> float:
        donor, group = parts.parts[part, :2]
        skeleton = skeleton_of(parts.chars[donor], han_form)
        assert skeleton
        starts, steps, strokes = skeleton.edge
        mine = group >> skeleton.slots[strokes] & 1 > 0
        source = np.stack([starts[mine], (starts + steps)[mine]], 1) @ (1, 1j)
        return float(np.linalg.norm(_picture(source) - pictures[part]))

    usual = np.quantile([*map(from_source, range(0, len(parts), len(parts) // _SAMPLE + 1))], 0.75)
    for part in np.flatnonzero(misread & (other > unlike)).tolist():
        misread[part] = from_source(part) > usual
    # The stroke that one part lacks is in another from the same glyph.
    return ~np.isin(parts.parts[:, DONOR], parts.parts[misread, DONOR])


def _distances(parts: Parts, pictures: Floats) -> Floats:
    """For each part: to its nearest witness, to the nearest other jamo, and how many witnesses."""
    traits, groups = parts.traits[parts.parts[:, DONOR]], parts.parts[:, GROUP]
    found = np.zeros((3, len(parts)))
    for named in parts.by_names.values():
        rivals = np.flatnonzero(groups == groups[named[0]])
        apart = np.sqrt(np.maximum(0, 2 - 2 * pictures[named] @ pictures[rivals].T))
        same = traits[named, None, :, PART] == traits[rivals, :, PART]
        mine = np.isin(range(MOST_SLOTS), slots_in(int(groups[named[0]])))
        namesakes, lacking = same[..., mine].all(2), traits[rivals, :, PART] == 0
        witnesses = namesakes & (lacking | ~same)[..., ~mine].all(2) & (named[:, None] != rivals)
        # Ideographs have many parts that differ in name alone.
        others = ~namesakes & (traits[rivals, 0, JAMO] > 0)
        found[:2, named] = [apart.min(1, where=by, initial=2) for by in (witnesses, others)]
        found[2, named] = witnesses.sum(1)
    return found


def _picture(sides: Segments) -> Floats:
    """Stretched to fill the grid and blurred, with length 1."""
    points = sides.view(np.float64).reshape(-1, 2)
    low, high = points.min(0) - _MARGIN / 2, points.max(0) + _MARGIN / 2
    fitted = ((points - low) * (_GRID / (high - low))).view(np.complex128).reshape(-1, 2)
    picture: Floats = (_BLUR @ coverage(fitted, _GRID) @ _BLUR.T).ravel()
    return picture / float(np.linalg.norm(picture) + 1e-9)
