"""What a camera does to a line: blur, uneven light, a shadow and noise."""

import numpy as np
from scipy import ndimage

from glyphsmith.imaging.canvas import Images


def photograph(ink: Images, em: float, random: np.random.Generator) -> Images:
    """Grey, from 0 for black. `em` is the writing's size in pixels."""
    ink = ndimage.gaussian_filter(np.pad(ink, round(em / 4)), random.uniform(0.3, 0.3 + em / 55))
    y, x = np.ogrid[: len(ink), : ink.shape[1]]
    along = ((x + random.uniform(-1, 1) * y) / ink.shape[1]).astype(np.float32)
    shadow = 1 + np.tanh((along - random.uniform(0.1, 0.9)) * random.uniform(8, 50))
    light = random.uniform(0.6, 0.85) + random.uniform(-0.15, 0.15) * along
    light *= 1 - random.uniform(0, 0.2) * shadow
    noise = random.uniform(0.004, 0.02) * random.standard_normal(ink.shape, np.float32)
    return np.asarray(np.clip((1 - random.uniform(0.6, 0.9) * ink) * light + noise, 0, 1), "f4")
