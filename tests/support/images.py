"""Canvas images for tests: exact ones, and ones with the model's kind of error."""

import numpy as np
from scipy import ndimage

from glyphsmith.imaging.rasteriser import rasterise


def drawn(outline):
    """The image of an outline that is in pixel units already."""
    return rasterise(outline, (1, 0, 0, 1, 0, 0))


def wobbled(image, amount=0.17, seed=0):
    """Softened, with edges moved by a smooth field whose deviation is `amount` pixels."""
    noise = np.random.default_rng(seed).normal(size=(2, *image.shape))
    field = ndimage.gaussian_filter(noise, (0, 4, 4))
    places = np.indices(image.shape) + field * (amount / field.std())
    return ndimage.gaussian_filter(ndimage.map_coordinates(image, places, order=1), 0.45)


def overlap(a, b):
    return np.minimum(a, b).sum() / np.maximum(a, b).sum()
