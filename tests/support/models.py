"""Small fonts and models for tests of the completion path."""

import subprocess
import sys

import torch

from glyphsmith.charsets.catalog import charset
from glyphsmith.model.bundle import Bundle
from glyphsmith.model.config import tiny
from glyphsmith.model.network import MXFont
from glyphsmith.storage import open_store

SYLLABLES = charset("ksx1001")[::47]


def tiny_bundle(folder, ink_bias=0.0):
    """An untrained model, which copies its source. A large bias makes it draw white or black."""
    torch.manual_seed(0)
    network = MXFont(tiny())
    torch.nn.init.constant_(network.restyler.out[0].bias, ink_bias)
    Bundle.of(network, 0).write(open_store(folder))
    return folder


def glyphsmith(*arguments, **options):
    command = [sys.executable, "-m", "glyphsmith", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)
