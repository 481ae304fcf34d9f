"""Moves each new glyph to every master, so that it follows the axes like its neighbours.

A copied contour moves exactly as its donor does, and any other by the font's measured strain. Parts
that were placed on a base letter, such as accents, then travel with the side of it that they touch.
"""

import unicodedata
from functools import cache

import numpy as np

from glyphsmith.fonts.donors import Donors, Loan
from glyphsmith.fonts.draft import Addition, Draft
from glyphsmith.fonts.masters import Array, Masters, Motion
from glyphsmith.fonts.strain import Strain
from glyphsmith.glyph import Method

_REFERENCES, _FEWEST_REFERENCES = 52, 6
# A part this near to where its donor has it also travels as it does there.
_NEAR_EM = 0.05


def reference_ids(draft: Draft, kind: str | None = None) -> list[int]:
    """Plain glyphs that show how the font varies, of one Unicode category if it has enough."""
    face = draft.face
    plain = sorted(c for c in face.reference_chars if not unicodedata.decomposition(c))
    alike = [char for char in plain if unicodedata.category(char) == kind]
    if len(alike) < _FEWEST_REFERENCES:
        alike = [char for char in plain if char.isalnum()] or sorted(face.reference_chars)
    # The first cased letters are the basic alphabet; in other scripts any will do.
    step = len(alike) // _REFERENCES + 1 if kind == "Lo" else 1
    return [face.glyph_ids[char] for char in alike[::step][:_REFERENCES]]


def base_ids(draft: Draft) -> set[int]:
    bases = filter(None, map(draft.old_base, draft.additions))
    return {draft.face.glyph_ids[base] for base in bases}


class Follower:
    def __init__(self, draft: Draft, masters: Masters) -> None:
        self._draft = draft
        self._masters = masters
        self._upem = draft.face.upem
        self._strain = cache(self._measure_strain)
        copies = any(new.glyph.method is not Method.GENERATE for new in draft.additions)
        cubic = draft.additions[0].shape.cubic
        self._donors = Donors(draft.face, base_ids(draft), cubic=cubic) if copies else None

    def follow(self, addition: Addition) -> tuple[Array, Array]:
        """The movement at each master of its points (masters, points, 2), and of its advance."""
        glyph, base = addition.glyph, self._draft.old_base(addition)
        base_id = self._draft.face.glyph_ids[base] if base else None
        strain = self._strain(unicodedata.category(glyph.char))
        advance = strain.advance_shifts(glyph.advance)
        contours = [np.array(nodes, float)[:, :2] for nodes in addition.shape.contours]
        if not contours:
            return np.zeros((len(self._masters), 0, 2)), advance

        shifts = strain.shifts(contours, glyph.advance)
        loans = self._donors.loans(contours, base_id) if self._donors else {}
        host: list[int] = []
        parts: list[list[int]] = []
        for loan, copied in loans.items():
            motion, members = self._masters.motion(loan.glyph_id), list(copied)
            predicted = _edges(contours, shifts, members)[1].mean(axis=0)
            for index, number in copied.items():
                shifts[index] = _borrowed(contours[index], loan, motion, number)
            if not host and _is_host(loan, motion, addition, base_id):
                host = members
                advance = motion.advance_shifts * glyph.advance / max(1, motion.advance)
            else:
                if loan.flip != (1, 1) or max(map(abs, loan.offset)) > _NEAR_EM * self._upem:
                    found = _edges(contours, shifts, members)[1].mean(axis=0)
                    _nudge(shifts, members, predicted - found)
                parts.append(members)
        if host:
            lent = {index for copied in loans.values() for index in copied}
            drawn = [index for index in range(len(contours)) if index not in lent]
            for members in filter(None, [*parts, drawn]):
                _attach(contours, shifts, members, host)
        return np.concatenate(shifts, axis=1), advance

    def _measure_strain(self, kind: str) -> Strain:
        # Marks have no width to speak of, and are as heavy as the lower case.
        ids = reference_ids(self._draft, kind if kind in ("Lu", "Lo") else "Ll")
        return Strain([self._masters.motion(glyph_id) for glyph_id in ids])


def _is_host(loan: Loan, motion: Motion, addition: Addition, base_id: int | None) -> bool:
    """Whether the new glyph is built on this donor, and so takes its spacing."""
    in_place = loan.flip == (1, 1) and loan.offset == (0, 0)
    # Among square glyphs an equal advance says nothing.
    cased = addition.glyph.char.lower() != addition.glyph.char.upper()
    alike = cased and motion.advance == addition.glyph.advance
    return in_place and (loan.glyph_id == base_id or alike)


def _borrowed(points: Array, loan: Loan, motion: Motion, number: int) -> Array:
    old = motion.points[number] * loan.flip + loan.offset
    distances = abs(points[:, None] - old).sum(axis=-1)
    # Points that coincide at the default may part at a master, so their order decides.
    candidates = [np.flatnonzero(row <= row.min() + 0.01) for row in distances]
    picks = np.array([found[0] for found in candidates])
    turns = np.diff(picks, append=picks[0]) % len(old)
    direction = 1 if np.median(turns) <= len(old) / 2 else -1
    start = next((n for n, found in enumerate(candidates) if len(found) == 1), 0)
    for n in np.roll(np.arange(len(points)), -start)[1:]:
        picks[n] = min(candidates[n], key=lambda c: (direction * (c - picks[n - 1]) - 1) % len(old))
    return np.asarray(motion.shifts[number][:, picks] * loan.flip, float)


def _edges(contours: list[Array], shifts: list[Array], members: list[int]) -> tuple[Array, Array]:
    """The low and high corners of these contours' box (2, 2), and their shifts (2, masters, 2)."""
    points = np.concatenate([contours[index] for index in members])
    moved = points + np.concatenate([shifts[index] for index in members], axis=1)
    corners = np.array([points.min(axis=0), points.max(axis=0)])
    return corners, np.array([moved.min(axis=1), moved.max(axis=1)]) - corners[:, None]


def _attach(
    contours: list[Array], shifts: list[Array], members: list[int], host: list[int]
) -> None:
    """A part beside or above the host keeps its gap; within the host's span, its relative place."""
    (low, high), (low_shift, high_shift) = _edges(contours, shifts, host)
    corners, (own_low, own_high) = _edges(contours, shifts, members)
    share = (corners.mean(axis=0) - low) / np.maximum(high - low, 1)
    inside = low_shift + (high_shift - low_shift) * share - (own_low + own_high) / 2
    outside = np.where(share > 1, high_shift - own_low, low_shift - own_high)
    nudge = np.where((share < 0) | (share > 1), outside, inside)
    # Along a slant axis, what is higher goes further right.
    points = np.concatenate([contours[index] for index in host])
    moves = np.concatenate([shifts[index] for index in host], axis=1)
    lean = np.polyfit(points[:, 1], moves[..., 0].T, 1)[0] * (0 <= share[0] <= 1)
    nudge[:, 0] += np.where(abs(lean) > 0.1, lean, 0) * (share[1] - 0.5) * (high - low)[1]
    if share[1] < 0 and corners[1, 1] >= low[1]:
        # An ogonek or cedilla stays joined where it was joined.
        own = np.concatenate([contours[index] for index in members])
        joint = np.flatnonzero(own[:, 1] >= low[1])
        nearest = abs(own[joint, None] - points).sum(axis=-1).argmin(axis=1)
        own_moves = np.concatenate([shifts[index] for index in members], axis=1)
        nudge = (moves[:, nearest] - own_moves[:, joint]).mean(axis=1)
    _nudge(shifts, members, nudge)


def _nudge(shifts: list[Array], members: list[int], amount: Array) -> None:
    for index in members:
        shifts[index] = shifts[index] + amount[:, None]
