"""The thesis's triplet test (section 3.1.1), as a sheet for people and as a task for a classifier.

A row has three triplets of one family's letters. The middle one is real, and so is one of the
others. A method is perfect if the judge can only guess, which fools it in half of the rows.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import jinja2
import numpy as np
import torch
from fontTools.pens.svgPathPen import SVGPathPen
from torch import Tensor, nn

from glyphsmith.model.optimiser import Optimiser
from glyphsmith.outlines.outline import Outline
from glyphsmith.similarity.overlap import plates
from glyphsmith_training.capture.trials import GAUGE, Trial

Letters = Mapping[str, Outline]
_BATCH, _RATE = 32, 0.004


class Row(NamedTuple):
    family: str
    method: str
    generated: Literal["left", "right"]
    # Left, middle and right: the alphabet, and which three of its letters are shown.
    triplets: list[tuple[Letters, str]]


def make_row(trial: Trial, method: str, drawn: Letters, random: np.random.Generator) -> Row:
    chars = "".join(random.choice([c for c in trial.unseen if c in drawn], 9, replace=False))
    is_left = random.random() < 0.5
    alphabets = (drawn, trial.real, trial.real)[:: 1 if is_left else -1]
    triplets = [(letters, chars[i::3]) for i, letters in enumerate(alphabets)]
    return Row(trial.face.family, method, "left" if is_left else "right", triplets)


class Judge:
    """A small network that tells a real letter from a generated one."""

    def __init__(self, pairs: Sequence[tuple[Letters, Letters]], steps: int) -> None:
        """Each pair is a real alphabet and its capture, of a family that is not on the sheet."""
        torch.manual_seed(0)
        layers: list[nn.Module] = []
        for inputs, outputs in ((1, 20), (20, 32), (32, 48), (48, 64)):
            layers += [nn.Conv2d(inputs, outputs, 3, 2, 1), nn.GroupNorm(4, outputs), nn.ReLU()]
        self._network = nn.Sequential(*layers, nn.Flatten(), nn.Linear(64 * 4 * 4, 1))
        real, made = (torch.cat([_images(p[i], "".join(p[i])) for p in pairs]) for i in (0, 1))
        optimiser = Optimiser(list(self._network.parameters()))
        labels = torch.tensor([0.0, 1.0]).repeat_interleave(_BATCH)[:, None]
        for step in range(steps):
            batch = torch.cat([pool[torch.randint(len(pool), (_BATCH,))] for pool in (real, made)])
            loss = nn.functional.binary_cross_entropy_with_logits(self._network(batch), labels)
            rate = _RATE * min((step + 1) / 20, 1 - step / steps)
            optimiser.step(torch.autograd.grad(loss, optimiser.parameters), rate)

    @torch.no_grad()
    def is_fooled(self, row: Row) -> bool:
        left, _, right = (self._network(_images(*triplet)).sum() for triplet in row.triplets)
        return bool(left > right) != (row.generated == "left")


def sheet(rows: Sequence[Row]) -> str:
    """One printable page of HTML, which gives nothing away."""
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    paths = [
        [[_path(letters, c) for c in chars] for letters, chars in row.triplets] for row in rows
    ]
    return templates.get_template("triplets.html").render(rows=paths)


def _images(letters: Letters, chars: str) -> Tensor:
    images = plates({char: letters[char] for char in chars + GAUGE if char in letters}, GAUGE)
    return torch.from_numpy(np.stack([images[char] for char in chars]))[:, None]


def _path(letters: Letters, char: str) -> str:
    zoom = 40 / float(np.median([letters[c].bounds.height for c in GAUGE if c in letters]))
    box, pen = letters[char].bounds, SVGPathPen(None, ntos=lambda value: f"{value:.1f}")
    letters[char].transformed((zoom, 0, 0, -zoom, 50 - zoom * (box.left + box.right) / 2, 75)).draw(
        pen
    )
    return str(pen.getCommands())
