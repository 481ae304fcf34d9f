"""Writing as the reader sees it: one level strip of a fixed height, not cut into letters."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from glyphsmith.imaging.canvas import Images

HEIGHT, SHORTEST, _LONGEST = 48, 256, 4096
# The strip's height in standard deviations of the ink's. Unlike the ink's top and bottom, that
# hardly depends on which letters the line has.
_SPREADS = 5.2
_LOOSE_HEIGHT, _LOOSE_GAP = 64, 14


def strip_of(row: Images) -> Images:
    profile, heights = row.sum(1), np.arange(len(row)) + 0.5
    middle = float(np.average(heights, weights=profile))
    spread = float(np.average((heights - middle) ** 2, weights=profile)) ** 0.5
    reach = max(_SPREADS * spread / 2, 1)
    margin = int(reach) + 1
    padded = Image.fromarray(np.pad(row, ((margin, margin), (margin // 4, margin // 4))))
    taken = min(padded.width, 2 * reach * _LONGEST / HEIGHT)
    box = (0, margin + middle - reach, taken, margin + middle + reach)
    size = (max(1, round(taken * HEIGHT / 2 / reach)), HEIGHT)
    strip = np.asarray(padded.resize(size, Image.Resampling.BILINEAR, box))
    # A short word is read over and over.
    return np.tile(strip, -(-SHORTEST // size[0]))


def row_of(inks: Sequence[Images]) -> Images:
    """Loose characters side by side. Their sizes mean nothing, so all get one height."""
    columns = []
    for ink in inks:
        width = min(max(1, round(ink.shape[1] * _LOOSE_HEIGHT / len(ink))), 3 * _LOOSE_HEIGHT)
        image = Image.fromarray(ink).resize((width, _LOOSE_HEIGHT), Image.Resampling.BILINEAR)
        columns.append(np.pad(np.asarray(image), ((0, 0), (0, _LOOSE_GAP))))
    return np.hstack(columns)
