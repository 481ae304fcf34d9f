"""The space of alphabets, fitted to studies of real faces.

A face's code is the leading principal components of its portrait. Each form's points are then
regressed on the codes, from the faces that use that form and that it could be fitted to.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphsmith.capture.alphabets import CHARS, CODE_SIZE, TWO_FORMED, Floats, Kind, form_name
from glyphsmith_training.capture.forms import forms
from glyphsmith_training.capture.studies import Study

# In faces' worth of evidence. Later components are held back more.
_RIDGE = np.linspace(0.1, 4, CODE_SIZE)
# In x-heights: this far from the usual, a letter is another design, such as an old-style 5.
_STRAY = 0.17
# A second form with fewer faces would not follow the code.
_FEWEST_FACES = 20


def codes_of(studies: Sequence[Study], weights: Floats) -> tuple[Floats, Floats]:
    """Each face's code, and the spread of each component before it was scaled to 1."""
    portraits = np.stack([study.portrait for study in studies])
    portraits -= np.average(portraits, 0, weights)
    rooted = portraits * np.sqrt(weights / weights.sum())[:, None]
    variances, vectors = (
        part[..., ::-1][..., :CODE_SIZE] for part in np.linalg.eigh(rooted @ rooted.T)
    )
    return portraits @ rooted.T @ vectors / variances, np.sqrt(variances)


def second_forms(study: Study) -> Floats:
    """For each of TWO_FORMED: 1 if the face uses the second form, 0 if not, NaN if it has none."""
    fits = np.array([[_overlap(study, c, second) for c in TWO_FORMED] for second in (False, True)])
    return np.where(fits[1] > 0, fits[1] > fits[0], np.nan)


def fit_alphabets(
    studies: Sequence[Study], codes: Floats, weights: Floats
) -> dict[str, NDArray[Any]]:
    """The arrays that `Alphabets` takes."""
    arrays: dict[str, NDArray[Any]] = {}
    for kind in Kind:
        rows = [i for i, study in enumerate(studies) if study.kind is kind]
        own, inputs = [studies[i] for i in rows], np.insert(codes[rows], 0, 1, axis=1)
        for char in CHARS:
            for number, form in enumerate(forms(kind, char)):
                name = form_name(kind, char, number > 0)
                if (
                    number
                    and sum(_overlap(s, char, True) > _overlap(s, char, False) for s in own)
                    < _FEWEST_FACES
                ):
                    continue
                points = np.stack([study.points[name] for study in own])
                weighted = inputs.T * weights[rows] * _trust(own, char, number > 0)
                normal = weighted @ inputs + np.diag([1e-6, *_RIDGE])
                basis = np.linalg.solve(normal, weighted @ points.reshape(len(own), -1))
                arrays[f"{name}.points"] = basis.reshape(len(basis), -1, 2).astype(np.float16)
                arrays[f"{name}.nodes"] = form.nodes
        # Random styles are drawn from these, so the faces that fit well count the most.
        regular = weights[rows] * np.array([study.likeness for study in own]) ** 6
        spread = np.cov(codes[rows].T, aweights=regular, bias=True)
        moments = np.vstack([np.average(codes[rows], 0, regular), spread])
        arrays[f"{kind}.codes"] = moments.astype(np.float32)
    return arrays


def _trust(studies: Sequence[Study], char: str, is_second: bool) -> Floats:
    own, other = (
        np.array([_overlap(s, char, f) for s in studies]) for f in (is_second, not is_second)
    )
    # Thin strokes overlap less however well they fit, so each face is its own yardstick.
    relative = np.minimum(own / [study.likeness for study in studies], 1)
    trust = own**2 * relative**6 * np.where(own >= other, 1, 0.01)
    if char not in "gjpqy":
        heights = [s.points[form_name(s.kind, char, is_second)][:, 1] for s in studies]
        caps = [s.points[form_name(s.kind, "H", False)][:, 1].max() for s in studies]
        lines = np.array(
            [
                (y.min(), y.max() - cap if char.isdigit() else 0)
                for y, cap in zip(heights, caps, strict=True)
            ]
        )
        usual = 0 if char.isdigit() else np.median(lines[own >= np.median(own)], 0)
        trust *= np.where(np.abs(lines - usual).max(1) < _STRAY, 1, 0.002)
    return np.asarray(trust + 1e-6)


def _overlap(study: Study, char: str, is_second: bool) -> float:
    return study.overlaps.get(form_name(study.kind, char, is_second), 0)
