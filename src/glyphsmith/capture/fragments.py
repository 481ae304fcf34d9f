"""A row's ink, in fragments so small that every character is a run of them.

Connected ink is cut wherever it narrows, in case two letters touch there, and dots and accents are
tied to what lies under them. Which cuts are real is left to the alignment.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from glyphsmith.capture.cutouts import Cutout, measure_slant
from glyphsmith.capture.ink import only, pieces_of, stroke_width

Labels = NDArray[np.int32]
Lengths = NDArray[np.float64]


class Fragments:
    """They are numbered from 0, left to right. A run is `first` up to but not including `end`."""

    def __init__(self, row: Cutout) -> None:
        self.ink = row.ink
        self.slant = measure_slant([row.ink])
        self.stroke = stroke_width(row.ink)
        self._pieces, self.piece_count = pieces_of(row.ink)

    def __len__(self) -> int:
        return len(self.lefts)

    @cached_property
    def lefts(self) -> Lengths:
        """With the slant taken out, as are `rights`."""
        return _extremes(self._columns, self._labels)[0]

    @cached_property
    def rights(self) -> Lengths:
        return _extremes(self._columns, self._labels)[1]

    @cached_property
    def is_speck(self) -> NDArray[np.bool_]:
        """Whether each could be dust."""
        areas = np.bincount(self._labels.ravel())[1:]
        return (areas < 1.5 * self.stroke**2) & ~self.is_cut[:-1] & ~self.is_cut[1:]

    @cached_property
    def is_cut(self) -> NDArray[np.bool_]:
        """Whether connected ink runs across the start of each, and the end of the last."""
        crossed = np.zeros(len(self) + 1, bool)
        for first, last in zip(*_extremes(self._labels, self._pieces), strict=True):
            crossed[int(first) : int(last)] = True
        return crossed

    def gap_before(self, index: int) -> float:
        return float(self.lefts[index:].min() - self.rights[:index].max())

    def cutout(self, first: int, end: int) -> Cutout:
        slices = self._slices[first:end]
        left = max(min(columns.start for _, columns in slices) - 2, 0)
        window = np.s_[:, left : max(columns.stop for _, columns in slices) + 2]
        labels = self._labels[window]
        return Cutout(only(self.ink[window], (labels > first) & (labels <= end)), left).cropped()

    @cached_property
    def _slices(self) -> list[tuple[slice, slice]]:
        return list(ndimage.find_objects(self._labels))

    @cached_property
    def _columns(self) -> Labels:
        rows, columns = np.indices(self.ink.shape)
        return np.asarray(np.rint(columns - self.slant * (len(self.ink) - rows)), np.int32)

    @cached_property
    def _labels(self) -> Labels:
        """Each pixel's fragment, counted from 1."""
        labels, count = np.zeros_like(self._pieces), 0
        for piece, window in enumerate(ndimage.find_objects(self._pieces), 1):
            inside = self._pieces[window] == piece
            columns = self._columns[window][inside]
            columns -= columns.min()
            cuts = self._narrows(np.bincount(columns))
            parts = np.unique(np.searchsorted(cuts, columns, "right"), return_inverse=True)[1]
            labels[window][inside] = count + 1 + parts
            count += parts.max() + 1
        lefts, rights = _extremes(self._columns, labels)
        hosts = self._hosts(labels, lefts, rights)
        places = np.unique((lefts + rights + np.arange(count) / count)[hosts], return_inverse=True)
        return np.asarray(np.append(0, places[1] + 1)[labels], np.int32)

    def _narrows(self, profile: NDArray[np.intp]) -> list[int]:
        """The thinnest column of each thin stretch that has more ink on both sides."""
        smooth = ndimage.gaussian_filter1d(profile.astype(float), max(1, self.stroke / 3))
        is_lowest = smooth == ndimage.minimum_filter1d(smooth, max(3, len(self.ink) // 6) | 1)
        walls = np.minimum(np.maximum.accumulate(smooth), np.maximum.accumulate(smooth[::-1])[::-1])
        stretches, count = ndimage.label(
            is_lowest & (smooth < 2.5 * self.stroke) & (walls > smooth + self.stroke / 2)
        )
        return [round(np.flatnonzero(stretches == i + 1).mean()) for i in range(count)]

    def _hosts(self, labels: Labels, lefts: Lengths, rights: Lengths) -> NDArray[np.intp]:
        """For each fragment, the taller one that it lies over or under, or else itself."""
        tops, feet = _extremes(np.indices(labels.shape, np.int32)[0], labels)
        heights = feet - tops
        shared = np.minimum.outer(rights, rights) - np.maximum.outer(lefts, lefts) + 1
        is_clear = np.minimum.outer(feet, feet) < np.maximum.outer(tops, tops)
        shared *= is_clear & (heights[:, None] < 0.6 * heights)
        return np.where(shared.max(1) > 0, shared.argmax(1), np.arange(len(lefts)))


def _extremes(values: Labels, labels: Labels) -> tuple[Lengths, Lengths]:
    """The least and the greatest value under each label."""
    inked = labels > 0
    index = np.arange(1, labels.max() + 1)
    under = (values[inked].astype(float), labels[inked], index)
    return ndimage.minimum(*under), ndimage.maximum(*under)
