"""A face's style as a short vector, from which tags are learned.

It stands where the thesis has a frozen AlexNet. The raw description has three parts: measured
attributes, the proportions of the glyphs, and where their edges run. Each part is standardised on
the library, and the two long ones are cut to their principal components.
"""

from collections.abc import Sequence
from dataclasses import fields

import numpy as np

from glyphsmith.attributes.measuring import Attributes
from glyphsmith_training.curation.catalogue import Catalogue
from glyphsmith_training.curation.pictures import Pictures, Vectors, pooled
from glyphsmith_training.curation.specimens import SHOWN

_ATTRIBUTES = len(fields(Attributes))
_COMPONENTS = (None, 12, 24)
_SAMPLE, _CHUNK = 1000, 250
_DIRECTIONS, _CELLS = 4, 3


def features_of(catalogue: Catalogue, numbers: Sequence[int]) -> Vectors:
    sample = _describe(*catalogue.looks(numbers[:: len(numbers) // _SAMPLE + 1]))
    bases = [_Basis(part, count) for part, count in zip(sample, _COMPONENTS, strict=True)]
    chunks = (numbers[start : start + _CHUNK] for start in range(0, len(numbers), _CHUNK))
    described = (_describe(*catalogue.looks(chunk)) for chunk in chunks)
    rows = [np.hstack(list(map(_Basis.project, bases, parts))) for parts in described]
    return np.vstack(rows).astype(np.float32)


def _describe(pictures: Pictures, measures: Vectors) -> tuple[Vectors, Vectors, Vectors]:
    sizes, attributes = measures[:, :-_ATTRIBUTES], measures[:, -_ATTRIBUTES:]
    weight, width, slant, contrast, serifs = attributes.T
    advances = sizes[:, -SHOWN:]
    told = [weight, width, slant, np.log(contrast), np.sqrt(serifs), np.isnan(weight)]
    told.append(np.log(advances.std(1) + 0.02))
    down, across = np.gradient(pictures[:, :SHOWN] / np.float32(255), axis=(2, 3))
    angles = np.arange(_DIRECTIONS, dtype=np.float32) * np.float32(np.pi / _DIRECTIONS)
    edges = [pooled(np.abs(np.cos(a) * across + np.sin(a) * down), _CELLS) for a in angles]
    return np.stack(told, 1), sizes, np.sqrt(np.stack(edges, 1).reshape(len(pictures), -1))


class _Basis:
    def __init__(self, sample: Vectors, components: int | None) -> None:
        known = np.ma.masked_invalid(sample)
        self._mean, self._deviation = known.mean(0).filled(0), known.std(0).filled(1) + 1e-3
        self._axes = np.eye(sample.shape[1])
        if components:
            standard = self.project(sample)
            variances, axes = np.linalg.eigh(standard.T @ standard / len(sample))
            # Half whitened: a minor component is heard, but not as loudly as the first.
            scales = (variances[-components:].clip(1e-3) * variances[-1].clip(1e-3)) ** -0.25
            self._axes = axes[:, -components:] * scales

    def project(self, part: Vectors) -> Vectors:
        """A measurement that failed counts as average."""
        standard = np.nan_to_num((part - self._mean) / self._deviation).clip(-4, 4)
        return np.asarray(standard @ self._axes, np.float32)
