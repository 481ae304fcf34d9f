"""Recall: what the references that share a character's components say about it.

The network's layout comes from a style averaged over references. Recall corrects it with what the
most similar references really did. In Hangul, where designers repeat jamo almost exactly, it also
predicts the ink itself.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from glyphsmith.cores import release_freed_memory
from glyphsmith.imaging.canvas import SIZE
from glyphsmith.imaging.registration import blur, overlap, register, warp
from glyphsmith.model.jamo import jamo_traits, shown_halves
from glyphsmith.model.keys import NO_LENS, Keys, grind_lens
from glyphsmith.model.network import Layout
from glyphsmith.model.reconstruction import Lesson
from glyphsmith.model.references import FITTED_TO
from glyphsmith.model.regression import Regression, predict, predict_left_out, solve
from glyphsmith.model.threads import Threads

_FLOW_STEPS_PER_PIXEL = 4
# With fewer glyphs than this, too few components have been seen in each setting.
_MANY = 150
_FLOW_SHARES, _INK_SHARES = (0.0, 0.5, 1.0), (0.0, 0.5, 0.85)
# Where a font does not repeat its jamo, recalled ink gains a little overlap by blur alone.
_REPEATING, _CLEAR_GAIN = 0.8, 0.08
_JUDGED, _PIECE = 128, 32
_FINAL_BEGINS, _FADE = 0.56, 0.12


class Memory(NamedTuple):
    """What a style keeps of its references, in whole numbers that compress well."""

    features: Tensor
    jamo: Tensor
    corrections: Tensor
    # At half size, and empty unless ink is recalled.
    ink: Tensor
    # How far to follow the recalled flow, and the recalled ink.
    shares: Tensor
    lens: Tensor = NO_LENS


class Recollection(NamedTuple):
    flow: Tensor
    # At half size.
    ink: Tensor
    # How far to trust `ink` in the upper and in the lower half.
    trust: Tensor

    def hint(self, warped: Tensor) -> Tensor:
        """What to add to the warped source to get the best draft."""
        return (self.full_size_ink() - warped) * by_row(self.trust, SIZE)

    def full_size_ink(self) -> Tensor:
        return functional.interpolate(self.ink, SIZE, mode="bilinear").clamp(0, 1)

    def rows(self, rows: Tensor | slice) -> "Recollection":
        return Recollection(*(part[rows] for part in self))


class Recall:
    def __init__(self, memory: Memory, threads: Threads) -> None:
        self._memory = memory
        self._regression = threads.submit(Regression, Keys(memory.features, memory.jamo)).result()
        inverses = self._regression.invert(threads)
        self._flow = solve(inverses, memory.corrections / _FLOW_STEPS_PER_PIXEL, threads)
        self._ink = solve(inverses, memory.ink / 255, threads) if len(memory.ink) else None

    def __call__(self, chars: Sequence[str], sources: Tensor, layout: Layout) -> Recollection:
        keys = Keys.of(chars, sources, layout.context, self._memory.lens)
        flow_share, ink_share = self._memory.shares
        likeness = list(self._regression.likeness(keys))
        flow = layout.flow + flow_share * predict(self._flow, likeness)
        if self._ink is None:
            return without_ink(flow)
        trust = ink_share * shown_halves(keys.jamo, self._memory.jamo)
        return Recollection(flow, predict(self._ink, likeness), trust)


def memorise(
    chars: Sequence[str], lesson: Lesson, layout: Layout, with_ink: bool, threads: Threads
) -> tuple[Memory, Recollection]:
    """Also returns what would be recalled for each reference if it were the one missing."""
    pieces = [slice(start, start + _PIECE) for start in range(0, len(chars), _PIECE)]
    flow, context, _ = layout
    is_many, is_hangul = len(chars) >= _MANY, bool(jamo_traits(chars[:1])[0, 0] >= 0)
    lens = threads.submit(grind_lens, context).result() if is_many and not is_hangul else NO_LENS
    found = threads.map(lambda r: Keys.of(chars[r], lesson.sources[r], context[r], lens), pieces)
    keys = Keys(*map(torch.cat, zip(*found, strict=True)))
    inverses = threads.submit(Regression, keys).result().invert(threads)

    def left_out(maps: Tensor) -> Tensor:
        release_freed_memory()
        solution = solve(inverses, maps, threads)
        return threads.submit(predict_left_out, solution, inverses, maps).result()

    corrections = lesson.flow - flow
    is_rich = is_many and is_hangul
    if is_rich:
        # Registered again from the consensus, a jamo gets the same flow in every syllable.
        guess = flow + left_out(corrections)
        again = threads.map(lambda rows: _refined(lesson.rows(rows), guess[rows]), pieces)
        corrections = torch.cat(list(again)) - flow
    else:
        # A few references show the font's broad proportions, but not where any one stroke goes.
        smoothing = (4 if is_hangul else 8) / len(chars) ** 0.5
        corrections = threads.submit(blur, corrections, smoothing).result()
    change, shares = left_out(corrections), _flow_shares(len(chars), is_hangul)
    candidates = [without_ink(flow + share * change) for share in shares]
    plain_score, best = threads.submit(_best, candidates, lesson).result()
    flow_share, ink_share, recalled = shares[best], 0.0, candidates[best]

    ink = torch.zeros(0, 1, SIZE // 2, SIZE // 2)
    if is_rich and with_ink:
        halved = functional.avg_pool2d(lesson.targets, 2)
        shown, guessed = shown_halves(keys.jamo, keys.jamo, least=2), left_out(halved)
        candidates = [Recollection(recalled.flow, guessed, s * shown) for s in _INK_SHARES]
        score, best = threads.submit(_best, candidates, lesson).result()
        if best and score >= min(_REPEATING, plain_score + _CLEAR_GAIN):
            ink, ink_share, recalled = halved, _INK_SHARES[best], candidates[best]
    memory = Memory(
        *keys,
        (corrections * _FLOW_STEPS_PER_PIXEL).round().clamp(-127, 127).char(),
        (ink * 255).round().byte(),
        torch.tensor([flow_share, ink_share]),
        lens,
    )
    return memory, recalled


def _flow_shares(references: int, is_hangul: bool) -> tuple[float, ...]:
    """The choices to judge. Among the references that the frame was fitted to, one left out seems
    to contradict the rest, so with no others the share is the one that suits most fonts.
    """
    if references > FITTED_TO:
        return _FLOW_SHARES
    return ((1.0 if is_hangul else 0.6) * min(1, references / 4),)


def by_row(halves: Tensor, size: int) -> Tensor:
    """Spreads each glyph's values for its upper and lower half over the rows of an image."""
    lower = ((torch.arange(size) / size - _FINAL_BEGINS) / _FADE + 0.5).clamp(0, 1)
    return torch.lerp(halves[:, :1], halves[:, 1:], lower)[:, None, :, None]


def _refined(lesson: Lesson, guess: Tensor) -> Tensor:
    return blur(guess + register(warp(lesson.sources, guess), lesson.targets), 0.7)


def without_ink(flow: Tensor) -> Recollection:
    return Recollection(flow, torch.zeros(len(flow), 1, 1, 1), torch.zeros(len(flow), 2))


def _best(candidates: Sequence[Recollection], lesson: Lesson) -> tuple[float, int]:
    """The highest overlap with the references, and the candidate that has it."""
    judged, scores = lesson.rows(slice(_JUDGED)), []
    for recalled in (candidate.rows(slice(_JUDGED)) for candidate in candidates):
        warped = warp(judged.sources, recalled.flow)
        draft = (2 * (warped + recalled.hint(warped)) - 0.5).clamp(0, 1)
        scores.append(float(overlap(draft, judged.targets).mean()))
    return max(scores), scores.index(max(scores))
