"""The level rows of writing in a photograph, any of which may be the line that was meant."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from glyphsmith.capture.cutouts import Cutout
from glyphsmith.capture.ink import find_ink
from glyphsmith.capture.pictures import Picture
from glyphsmith.errors import InputError
from glyphsmith.imaging.canvas import Images

MOST_TILT = 15
_MOST_ROWS, _LEAST_HEIGHT, _FEW_CHARACTERS = 4, 12, 8


def find_rows(picture: Picture, length: int) -> list[Cutout]:
    """`length` is how many characters the line has, which bounds how thick its strokes are."""
    window = max(picture.grey.shape) / max(length, 2)
    # Writing is the rarer tone, so it skews the picture away from its local mean.
    detail = picture.grey - ndimage.uniform_filter(picture.grey, round(window) | 1)
    is_light = (detail * detail * detail).mean() > 0
    ink = find_ink(1 - picture.grey if is_light else picture.grey, window)
    if ink is None:
        raise InputError(f"{picture.name} is blank")
    ink = _level(Cutout(ink).cropped().ink)
    bands = sorted(set(_bands(ink)), key=lambda band: -ink[slice(*band)].sum())
    rows = [ink[top:end] for top, end in bands[:_MOST_ROWS] if end - top >= _LEAST_HEIGHT]
    if not rows:
        raise InputError(f"the writing in {picture.name} is under {_LEAST_HEIGHT} pixels high")
    return [Cutout(np.ascontiguousarray(row)).cropped() for row in rows]


def main_row(picture: Picture) -> Cutout:
    """With no text to go by, the line that was meant is the one with the most writing."""
    return max(find_rows(picture, _FEW_CHARACTERS), key=lambda row: row.ink.sum() / len(row.ink))


def _level(ink: Images) -> Images:
    """Turned until the tops and feet of letters stack into the sharpest rows."""
    edges = np.diff(ink, axis=0, prepend=0, append=0)
    rows, columns = np.nonzero(np.abs(edges) > 0.1)
    strength = edges[rows, columns]

    def sharpness(degrees: float) -> float:
        heights = 2 * (rows + np.tan(np.radians(degrees)) * columns)
        stacked = np.bincount(np.rint(heights - heights.min()).astype(int), strength)
        return float(np.square(np.convolve(stacked, [1, 3, 5, 6, 5, 3, 1])).sum())

    rough = max(np.arange(-MOST_TILT, MOST_TILT + 0.1, 0.25), key=sharpness)
    tilt = max(rough + np.arange(-0.2, 0.21, 0.05), key=sharpness)
    if abs(tilt) < 0.08:
        return ink
    turned = ndimage.rotate(np.pad(ink, 3), -tilt, order=3)
    return np.asarray(np.where(turned > 0.02, np.minimum(turned, 1), 0), np.float32)


def _bands(ink: Images) -> Iterator[tuple[int, int]]:
    """Runs of inked rows, each with the dots and accents that float just outside it."""
    inked = ndimage.label((ink > 0.5).any(1))[0]
    runs = [(found.start, found.stop) for (found,) in ndimage.find_objects(inked)]
    for top, end in runs:
        height = end - top
        near = [
            (start, stop)
            for start, stop in runs
            if stop - start < 0.5 * height and max(top - stop, start - end) < 0.45 * height
        ]
        edges = [top, end, *(edge for run in near for edge in run)]
        yield max(min(edges) - 1, 0), max(edges) + 1
    # A line such as 二三 has gaps that run right across it.
    if runs:
        yield max(runs[0][0] - 1, 0), runs[-1][1] + 1
