"""A common scale and baseline for cutouts, and their outlines in the font's units.

The source faces say how large each character usually is and where it sits. Where the pictures agree
with each other about scale or baseline, their own proportions are kept. Where they do not, as when
each was cropped and enlarged, a character is sized and seated like the source's.
"""

from collections import defaultdict
from collections.abc import Mapping
from statistics import geometric_mean, median

import numpy as np
from PIL import Image

from glyphsmith.capture.cutouts import Cutout, source_of, usual_box
from glyphsmith.outlines.outline import Bounds, Outline
from glyphsmith.outlines.rules import StrokeRules
from glyphsmith.outlines.tracing import trace

UPEM = 1000
# In pixels per em: the tracer's tolerances are made for about this size.
_TRACED_SIZES = (96, 160)
# Letters of one height may differ by the first factor, and x-height from cap height by the second.
_SAME_HEIGHT, _SAME_FACE = 1.22, 1.45
# In ems.
_ON_BASELINE, _NEAR_ITS_PLACE = 0.03, 0.2
# These descend in some styles only.
_FICKLE = "fJQ"


def common_scale(cutouts: Mapping[str, Cutout]) -> float:
    """Ems per pixel, if the pictures are all at one scale."""
    return geometric_mean(map(median, _scales_by_height(cutouts)))


def scales(cutouts: Mapping[str, Cutout]) -> dict[str, float]:
    """Ems per pixel for pictures that were made separately."""
    groups = _scales_by_height(cutouts)
    middles = [median(group) for group in groups]
    spread = max(max(s / median(group), median(group) / s) for group in groups for s in group)
    own = {char: _own_scale(char, cutout) for char, cutout in cutouts.items()}
    if spread > _SAME_HEIGHT or max(middles) > _SAME_FACE * min(middles) or _fill_boxes(cutouts):
        return own
    common = common_scale(cutouts)
    return {char: common if 0.5 < scale / common < 2 else scale for char, scale in own.items()}


def standing_outlines(
    cutouts: Mapping[str, Cutout], scale: Mapping[str, float]
) -> dict[str, Outline]:
    """Each at its height above the baseline. Where it lies sideways is left to spacing."""
    outlines = {char: _traced(cutout, scale[char]) for char, cutout in cutouts.items()}
    boxes = {char: outline.bounds for char, outline in outlines.items() if outline}
    seats = {char: _seat(char, boxes) for char in boxes}
    standing = [char for char in boxes if _stands(char)] or list(boxes)
    baseline = median([seats[char] for char in standing] or [0])
    strays = {
        char
        for char in boxes
        if abs(seats[char] - baseline) > UPEM * (_ON_BASELINE if _stands(char) else _NEAR_ITS_PLACE)
    }
    # Centred pictures put g's middle level with o's, which only its top gives away.
    sunk = [abs(seats[c] - baseline) > 0.06 * UPEM for c in boxes if c in "gpqy"]
    is_shared = len(set(scale.values())) == 1 and len(strays) <= len(boxes) / 5
    if not is_shared or (sunk and all(sunk)):
        strays = set(boxes)
    return {c: outlines[c].moved(0, -(seats[c] if c in strays else baseline)) for c in boxes}


def _fill_boxes(cutouts: Mapping[str, Cutout]) -> bool:
    """Whether the letters are far more alike in size than letters are, as if each was enlarged."""
    pairs = [(cutout.box, usual_box(char)) for char, cutout in cutouts.items() if char.isalpha()]
    if not pairs:
        return False
    pictured, usual = np.ptp(np.log([[max(b.width, b.height) for b in pair] for pair in pairs]), 0)
    return bool(pictured < 0.4 * usual)


def _stands(char: str) -> bool:
    """Whether it rests on the baseline in nearly every hand."""
    return char.isalpha() and char not in _FICKLE and abs(usual_box(char).bottom) < 0.02


def _own_scale(char: str, cutout: Cutout) -> float:
    usual, box = usual_box(char), cutout.box
    if char.isalnum() and not source_of(char).script.is_square:
        return usual.height / box.height
    return max(usual.width, usual.height) / max(box.width, box.height)


def _scales_by_height(cutouts: Mapping[str, Cutout]) -> list[list[float]]:
    """What each letter says of the scale, grouped by the lines that it reaches."""
    groups = defaultdict(list)
    for char in [c for c in cutouts if c.isalpha() and c not in _FICKLE] or list(cutouts):
        usual = usual_box(char)
        lines = (usual.top > 0.6, usual.bottom < -0.1) if char.islower() else ()
        groups[lines].append(_own_scale(char, cutouts[char]))
    return list(groups.values())


def _seat(char: str, boxes: Mapping[str, Bounds]) -> float:
    """Where the baseline is, going by this character alone."""
    usual, box = usual_box(char), boxes[char]
    if abs(usual.bottom) < 0.02 and char not in _FICKLE:
        return box.bottom - usual.bottom * UPEM
    if char.isalpha() and not source_of(char).script.is_square:
        peers = [c for c in boxes if _stands(c) and abs(usual_box(c).top - usual.top) < 0.03]
        return box.top - UPEM * usual.top * median(
            [boxes[c].height / UPEM / usual_box(c).height for c in peers] or [1]
        )
    return (box.top + box.bottom - (usual.top + usual.bottom) * UPEM) / 2


def _traced(cutout: Cutout, scale: float) -> Outline:
    pixels_per_em = 1 / (scale * cutout.pixel)
    zoom = float(np.clip(pixels_per_em, *_TRACED_SIZES)) / pixels_per_em
    margin = int(4 / zoom) + 2
    padded = Image.fromarray(np.pad(cutout.ink, margin))
    size = (round(padded.width * zoom), round(padded.height * zoom))
    image = np.asarray(padded.resize(size, Image.Resampling.BICUBIC))
    # Enlarging widens the soft edge, and the tracer expects one about a pixel wide.
    outline = trace(np.clip(0.5 + (image - 0.5) * max(zoom, 1), 0, 1), StrokeRules())
    unit = UPEM / pixels_per_em
    across, up = unit * padded.width / size[0], unit * padded.height / size[1]
    return outline.transformed((across, 0, 0, up, 0, cutout.bottom * scale * UPEM - margin * unit))
