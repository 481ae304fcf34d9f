"""Gaussian process regression over characters, with a covariance that is learned for each font.

In each slot, two characters can share anything at all, a kind, a similar jamo, or the very part.
Each of the 64 combinations has a variance of its own: one font moves its initials for every final,
and another only for having one. The variances follow MacKay's fixed-point rule for the evidence.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve, lapack

from glyphsmith.assembly.kinship import JAMO, relation
from glyphsmith.outlines.compiled import kernel, subroutine
from glyphsmith.outlines.plane import Floats, Indices

# How many characters each round of learning looks at. The cost grows with the cube.
THOROUGH, QUICK = (300, 300, 300, 500, 500, 1000), (300, 300, 1000)
# For each relation, what a slot's four components are worth: outright, and per unit of similarity.
_BASIS = np.array(
    [[[1, 0, 0, 0], [0, 0, 0, 0]], [[1, 1, 0, 0], [0, 0, 1, 0]], [[1, 1, 0, 1], [0, 0, 1, 0]]],
    float,
)
_TERMS = np.einsum("apx,bqy,crz->abcpqrxyz", _BASIS, _BASIS, _BASIS).reshape(27 * 8, 64)
# In the values' units squared. Keeps a font of exact copies from being believed without limit.
_LEAST_NOISE = 0.003


class Regression(NamedTuple):
    # The covariance, as a polynomial in the slots' similarities for each combination of relations.
    terms: Floats
    # For each character; infinite for one that is not learned from.
    noise: Floats


def learn(
    traits: Indices, similarity: Floats, values: Floats, usable: NDArray[np.bool_],
    rounds: tuple[int, ...],
) -> tuple[Regression, Floats]:  # fmt: skip
    """Also returns each row of `values`, which have mean 0, as predicted from the others alone."""
    spread = float(np.square(values[usable]).mean()) if usable.any() else 0
    if spread < _LEAST_NOISE:
        return Regression(np.zeros((27, 8)), np.full(len(values), np.inf)), np.zeros_like(values)
    variances, noise = np.full(64, spread / 64), spread / 50
    for size in rounds:
        rows = np.flatnonzero(usable)[:size]
        known, terms = traits[rows], (_TERMS @ variances).reshape(27, 8)
        inverse = _inverse(_covariance(known, known, similarity, terms), noise + _LEAST_NOISE)
        weights = inverse @ values[rows]
        explained, expected = (
            _sum_terms(known, similarity, pairs).ravel() @ _TERMS
            for pairs in (weights @ weights.T / values.shape[1], inverse)
        )
        variances *= np.abs(explained) / np.maximum(expected, 1e-9)
        noise *= np.square(weights).mean() / inverse.diagonal().mean()
    guesses = np.empty_like(values)
    guesses[rows] = values[rows] - weights / inverse.diagonal()[:, None]
    others = np.setdiff1d(np.arange(len(values)), rows)
    guesses[others] = _covariance(traits[others], known, similarity, terms) @ weights
    # A character that surprises the rest should sway its kin less.
    surprise = np.square(values - guesses).mean(1)
    doubt = 0.75 + 0.25 * surprise / (np.median(surprise[usable]) + _LEAST_NOISE)
    noises = np.where(usable, noise * doubt + _LEAST_NOISE, np.inf)
    return Regression((_TERMS @ variances).reshape(27, 8), noises), guesses


def solve(traits: Indices, similarity: Floats, values: Floats, learned: Regression) -> Floats:
    """The weights for `predict`."""
    rows, weights = np.isfinite(learned.noise), np.zeros_like(values)
    if rows.any():
        covariance = _covariance(traits[rows], traits[rows], similarity, learned.terms)
        covariance[np.diag_indices_from(covariance)] += learned.noise[rows]
        factor = cho_factor(covariance.T, overwrite_a=True, check_finite=False)
        weights[rows] = cho_solve(factor, values[rows], check_finite=False)
    return weights


def _inverse(covariance: Floats, noise: float) -> Floats:
    covariance[np.diag_indices_from(covariance)] += noise
    factor, _ = lapack.dpotrf(covariance.T, lower=True, overwrite_a=True)
    half: Floats = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
    return half.T + np.tril(half, -1)


@subroutine
def _relations(a: Indices, i: int, b: Indices, j: int) -> int:
    return 9 * relation(a, i, b, j, 0) + 3 * relation(a, i, b, j, 1) + relation(a, i, b, j, 2)


@subroutine
def _polynomial(terms: Floats, row: int, p: float, q: float, r: float) -> float:
    low: float = terms[row, 0] + terms[row, 1] * r + (terms[row, 2] + terms[row, 3] * r) * q
    high: float = terms[row, 4] + terms[row, 5] * r + (terms[row, 6] + terms[row, 7] * r) * q
    return low + high * p


@subroutine
def _similar(
    a: Indices, i: int, b: Indices, j: int, similarity: Floats
) -> tuple[float, float, float]:
    return (
        similarity[a[i, 0, JAMO], b[j, 0, JAMO]],
        similarity[a[i, 1, JAMO], b[j, 1, JAMO]],
        similarity[a[i, 2, JAMO], b[j, 2, JAMO]],
    )


@kernel
def _covariance(a: Indices, b: Indices, similarity: Floats, terms: Floats) -> Floats:
    covariance = np.empty((len(a), len(b)))
    for i in range(len(a)):
        for j in range(len(b)):
            p, q, r = _similar(a, i, b, j, similarity)
            covariance[i, j] = _polynomial(terms, _relations(a, i, b, j), p, q, r)
    return covariance


@kernel
def _sum_terms(traits: Indices, similarity: Floats, pairs: Floats) -> Floats:
    """How the sum of `pairs`, which is symmetric, times the covariance grows with each term."""
    sums = np.zeros((27, 8))
    for i in range(len(traits)):
        for j in range(i + 1):
            p, q, r = _similar(traits, i, traits, j, similarity)
            row, pair = _relations(traits, i, traits, j), pairs[i, j] * (2 if j < i else 1)
            powers = (1.0, r, q, q * r, p, p * r, p * q, p * q * r)
            for term in range(8):
                sums[row, term] += pair * powers[term]
    return sums


@kernel
def predict(
    one: Indices, traits: Indices, similarities: Floats, terms: Floats, weights: Floats
) -> Floats:
    """For one character, by several regressions, which take the two `similarities` in turn."""
    values = np.zeros((len(terms), weights.shape[2]))
    for axis in range(2):
        for j in range(len(traits)):
            row, (p, q, r) = (
                _relations(one, 0, traits, j),
                _similar(one, 0, traits, j, similarities[axis]),
            )
            for which in range(axis, len(terms), 2):
                covariance = _polynomial(terms[which], row, p, q, r)
                for column in range(weights.shape[2]):
                    values[which, column] += covariance * weights[which, j, column]
    return values
