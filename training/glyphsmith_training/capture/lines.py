"""The reader's examples: lines as photographed, clean lines, loose letters, and no writing."""

import math
from collections.abc import Iterator
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

import numpy as np
from fontTools.misc.transform import Transform
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

from glyphsmith.capture.cutouts import Cutout
from glyphsmith.capture.ink import find_ink
from glyphsmith.capture.strips import row_of, strip_of
from glyphsmith.capture.typesetting import set_line
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Images
from glyphsmith_training.capture.photographs import photograph
from glyphsmith_training.capture.phrases import LATIN, OTHERS, phrase

_LENGTH = 20
_LOOSE_SETS = (ascii_lowercase, ascii_uppercase, ascii_letters + digits)


class Example(NamedTuple):
    strip: NDArray[np.uint8]
    # What was done to the face: its widths' factor, and slant added.
    stretch: float = 1
    slant: float = 0
    is_writing: bool = True


def examples(face: Face, count: int, random: np.random.Generator) -> Iterator[Example]:
    """Of every eight, four are photographed, three are clean and one is loose letters."""
    for turn in range(count):
        stretch = math.exp(random.normal(0, 0.1)) if random.random() < 0.6 else 1
        slant = random.uniform(-0.05, 0.25) if random.random() < 0.15 else 0
        em = random.uniform(30, 64)
        shape = Transform(em * stretch, 0, em * slant, em, 0, 0)
        if turn % 8 == 7:
            row: Images | None = _loose(face, shape.scale(1.5), random)
        elif turn % 2:
            row = set_line(face, _text(face, random), shape, random.normal(0.01, 0.02))
        else:
            row = _photographed(face, shape, em, random)
        if row is not None and row.any():
            yield Example(_stored(row), stretch, slant)


def counterexamples(face: Face, random: np.random.Generator) -> Iterator[Example]:
    """Several lines run together, a texture, and scattered shapes."""
    shape = Transform().scale(24)
    lines = [set_line(face, phrase(face, LATIN, 60, random), shape) for _ in range(4)]
    width = min(line.shape[1] for line in lines)
    block = np.vstack([line[:, :width] for line in lines[: random.integers(2, 5)]])
    size = (64, int(random.integers(64, 400)))
    grain = np.exp(random.uniform(0, 3, 2))
    texture = ndimage.gaussian_filter(random.standard_normal(size, np.float32), grain)
    blots = np.clip(4 * (texture / texture.std() - random.uniform(0, 1)), 0, 1)
    for row in (block, blots, _shapes(size, random)):
        if row.any():
            yield Example(_stored(row), is_writing=False)


def _text(face: Face, random: np.random.Generator) -> str:
    foreign = phrase(face, OTHERS, _LENGTH * 2 // 3, random) if random.random() < 0.12 else ""
    text = foreign or phrase(face, LATIN, _LENGTH, random)
    if random.random() < 0.1:
        text = f"{text[:-4]} {random.integers(10_000)}"
    case = random.random()
    return text.upper() if case < 0.17 else text.title() if case < 0.45 else text


def _photographed(
    face: Face, shape: Transform, em: float, random: np.random.Generator
) -> Images | None:
    tilt = random.normal(0, 2)
    tilted = Transform().rotate(math.radians(tilt)).transform(shape)
    clean = set_line(face, _text(face, random), tilted, random.normal(0.01, 0.02))
    if (ink := find_ink(photograph(clean, em, random), em)) is None:
        return None
    # Levelling is slow, so it is only imitated, with its error.
    turn = random.normal(-tilt, 0.1)
    level = Image.fromarray(ink).rotate(turn, Image.Resampling.BICUBIC)
    return np.asarray(level).clip(0, 1)


def _loose(face: Face, shape: Transform, random: np.random.Generator) -> Images:
    chars = random.choice(list(_LOOSE_SETS[random.integers(3)]), random.integers(2, 14))
    inks = (set_line(face, str(char), shape) for char in chars)
    return row_of([Cutout(ink).cropped().ink for ink in inks if ink.any()])


def _shapes(size: tuple[int, int], random: np.random.Generator) -> Images:
    draw = ImageDraw.Draw(image := Image.new("F", size[::-1]))
    for _ in range(random.integers(1, 12)):
        xs, ys = (sorted(random.integers(0, side, 2).tolist()) for side in size[::-1])
        box, width = (xs[0], ys[0], xs[1], ys[1]), int(random.integers(2, 30))
        match random.integers(3):
            case 0:
                draw.line(box, 1, width // 4 + 1)
            case 1:
                draw.ellipse(box, None, 1, width)
            case _:
                draw.rectangle(box, None, 1, width)
    return np.asarray(image)


def _stored(row: Images) -> NDArray[np.uint8]:
    return np.rint(255 * strip_of(Cutout(row).cropped().ink)).astype(np.uint8)
