"""Small pictures of glyphs, with size and position taken out so that only shape is compared.

Each glyph is centred on its ink and scaled by the ink's spread. Unlike a bounding box, those move
by fractions of a pixel and barely notice a swash.
"""

import numpy as np
from numpy.typing import NDArray

from glyphsmith.imaging.canvas import Images

SIDE = 24
Pictures = NDArray[np.uint8]
Vectors = NDArray[np.float32]
# The picture reaches this many standard deviations from the centre.
_REACH = 2.2
# A bare stem stays a stem, and is not stretched into a block.
_NARROWEST = 0.45


def pictures_of(images: Images) -> Pictures:
    (y, height), (x, width) = spread(images.sum(2)), spread(images.sum(1))
    rows = _sampler(y, np.maximum(height, _NARROWEST * width), images.shape[1])
    columns = _sampler(x, np.maximum(width, _NARROWEST * height), images.shape[2])
    shrunk = rows @ images @ columns.transpose(0, 2, 1)
    return np.asarray(np.rint(255 * shrunk.clip(0, 1)), np.uint8)


def spread(profiles: Vectors) -> tuple[Vectors, Vectors]:
    """The centre and the standard deviation of each row's ink."""
    places = np.arange(profiles.shape[1], dtype=np.float32)
    shares = profiles / np.maximum(profiles.sum(1, keepdims=True), 1e-3)
    centres = shares @ places
    return centres, np.sqrt(np.maximum(shares @ places**2 - centres**2, 1))


def pooled(pictures: Pictures | Vectors, side: int) -> Vectors:
    """The mean of each cell in a grid of `side` by `side`."""
    cells = np.repeat(np.eye(side, dtype=np.float32), SIDE // side, 1) * (side / SIDE)
    return np.asarray(cells @ pictures @ cells.T, np.float32)


def likeness(these: Pictures, those: Pictures) -> Vectors:
    """The correlation of each of these with each of those, blurred so that weight counts little."""
    return _direction(these) @ _direction(those).T


def _direction(pictures: Pictures) -> Vectors:
    distances = np.arange(0.5, SIDE, 2)[:, None] - np.arange(SIDE)
    blur = np.exp(-((distances / 1.3) ** 2) / 2).astype(np.float32)
    flat = (blur @ pictures @ blur.T).reshape(len(pictures), -1)
    flat -= flat.mean(1, keepdims=True)
    return np.asarray(flat / np.maximum(np.linalg.norm(flat, axis=1, keepdims=True), 1e-3))


def _sampler(centres: Vectors, deviations: Vectors, size: int) -> Vectors:
    """For each glyph, the matrix that resamples one axis through a triangular filter."""
    steps = (2 * _REACH / SIDE * deviations)[:, None, None]
    offsets = np.arange(SIDE, dtype=np.float32)[:, None] - (SIDE - 1) / 2
    distances = np.arange(size, dtype=np.float32) - (centres[:, None, None] + steps * offsets)
    radii = np.maximum(steps, 1)
    return np.asarray(np.maximum(1 - np.abs(distances) / radii, 0) / radii, np.float32)
