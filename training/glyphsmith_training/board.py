"""Losses and sample sheets as TensorBoard events.

An object store cannot append, so each checkpoint gets a file of its own. It is named by its step,
and a resumed run that repeats a step replaces it.
"""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from tensorboardX import SummaryWriter
from torch import Tensor

from glyphsmith.storage import Store


def write_events(
    store: Store, step: int, scalars: Mapping[str, float], samples: Sequence[Tensor]
) -> None:
    """Each stack of `samples` becomes one row of the sheet."""
    sheet = torch.cat([torch.cat(list(stack.float().cpu()), 2) for stack in samples], 1)
    with tempfile.TemporaryDirectory() as folder:
        with SummaryWriter(folder) as writer:
            for name, value in scalars.items():
                writer.add_scalar(name, value, step)
            writer.add_image("source_drawn_true", 1 - sheet.clamp(0, 1).numpy(), step)
        (events,) = Path(folder).iterdir()
        store.write(f"events.out.tfevents.{step:010}", events.read_bytes())
