"""The reader's training loop."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from glyphsmith.capture.alphabets import Floats, Kind
from glyphsmith.capture.reader import SIGNATURE_SIZE, SLANT_UNIT, STRETCH_UNIT, Outputs, Reader
from glyphsmith.capture.strips import SHORTEST
from glyphsmith.engine import Progress
from glyphsmith.model.optimiser import Optimiser
from glyphsmith_training.capture.lines import Example
from glyphsmith_training.capture.space import second_forms
from glyphsmith_training.capture.studies import Study

_BATCH, _COUNTEREXAMPLES, _RATE = 46, 2, 0.004
_SHARPNESS = 14


class Targets(NamedTuple):
    face: Tensor
    code: Tensor
    stretch: Tensor
    slant: Tensor
    kind: Tensor
    second_forms: Tensor
    likeness: Tensor


def train_reader(
    examples: Sequence[Sequence[Example]],
    studies: Sequence[Study],
    codes: Floats,
    spreads: Floats,
    steps: int,
    progress: Progress,
) -> Reader:
    """`examples`, `studies` and `codes` have one entry for each face."""
    torch.manual_seed(0)
    random, reader = np.random.default_rng(0), Reader()
    writing = [(i, e) for i, own in enumerate(examples) for e in own if e.is_writing]
    others = [example for own in examples for example in own if not example.is_writing]
    targets = _targets(writing, studies, codes)
    importance = torch.tensor(spreads / spreads.sum(), dtype=torch.float32)
    # Each face's typical signature. Telling them apart teaches the signature, and then they go.
    signatures = (0.1 * torch.randn(len(studies), SIGNATURE_SIZE)).requires_grad_()
    optimiser = Optimiser([*reader.parameters(), signatures], weight_decay=0.05)
    for step in range(steps):
        rows = random.integers(len(writing), size=_BATCH)
        batch = [writing[row][1] for row in rows]
        batch += [others[row] for row in random.integers(len(others), size=_COUNTEREXAMPLES)]
        outputs = reader(_cropped(batch, random))
        wanted = Targets(*(column[rows] for column in targets))
        loss = _loss(outputs, wanted, importance, signatures)
        rate = _RATE * min((step + 1) / 30, 1, 1.4 * (1 - step / steps))
        optimiser.step(torch.autograd.grad(loss, optimiser.parameters), rate)
        progress("training", step + 1, steps)
    return reader.eval()


def _targets(
    writing: Sequence[tuple[int, Example]], studies: Sequence[Study], codes: Floats
) -> Targets:
    forms = [second_forms(study) for study in studies]
    rows = [
        (
            i,
            codes[i],
            [np.log(studies[i].stretch * example.stretch) / STRETCH_UNIT],
            [(studies[i].slant * example.stretch + example.slant) / SLANT_UNIT],
            list(Kind).index(studies[i].kind),
            forms[i],
            [studies[i].likeness],
        )
        for i, example in writing
    ]
    columns = (torch.from_numpy(np.array(column)) for column in zip(*rows, strict=True))
    return Targets(*(c.float() if c.is_floating_point() else c for c in columns))


def _cropped(batch: Sequence[Example], random: np.random.Generator) -> Tensor:
    crops = []
    for example in batch:
        start = random.integers(example.strip.shape[1] - SHORTEST + 1)
        crops.append(np.roll(example.strip[:, start : start + SHORTEST], random.integers(-1, 2), 0))
    return torch.from_numpy(np.stack(crops))[:, None] / 255


def _loss(outputs: Outputs, wanted: Targets, importance: Tensor, signatures: Tensor) -> Tensor:
    binary, count = functional.binary_cross_entropy_with_logits, len(wanted.face)
    is_writing = (torch.arange(len(outputs.code)) < count).float()[:, None]
    own = Outputs(*(column[:count] for column in outputs))
    has_forms = ~wanted.second_forms.isnan()
    cosines = functional.normalize(own.signature) @ functional.normalize(signatures).T
    return (
        6 * (functional.huber_loss(own.code, wanted.code, reduction="none") @ importance).mean()
        + functional.smooth_l1_loss(own.stretch, wanted.stretch, beta=0.2)
        + 0.5 * functional.smooth_l1_loss(own.slant, wanted.slant, beta=0.2)
        + 0.3 * functional.cross_entropy(own.kind, wanted.kind)
        + 0.4 * binary(own.second_forms[has_forms], wanted.second_forms[has_forms])
        + binary(outputs.is_writing, is_writing)
        + binary(own.likeness, wanted.likeness)
        + 0.15 * functional.cross_entropy(_SHARPNESS * cosines, wanted.face)
    )
