"""Keeping broken and repeated faces out of a dataset."""

from collections import defaultdict
from string import ascii_letters, digits

import numpy as np
from numpy.typing import ArrayLike

from glyphsmith.imaging.canvas import SIZE, Frame, Images, Script
from glyphsmith.imaging.rasteriser import Rasteriser

# Faces closer than this in overlap show the model nothing new.
DUPLICATE_OVERLAP = 0.97


def alphabet_fault(font: Rasteriser, images: Images | None = None) -> str | None:
    """The first filter of Kolář's thesis (section 3.1): no letter or digit blank or repeated.

    `images` are those of the letters and then the digits, if they have been rendered already.
    """
    seen: dict[bytes, str] = {}
    for index, char in enumerate(ascii_letters + digits):
        if not font.draws(char):
            return f"{char!r} is blank or undefined"
        image = font.render(char, Script.UPPER, Frame()) if images is None else images[index]
        twin = seen.setdefault(image.tobytes(), char)
        if twin != char:
            return f"{twin!r} and {char!r} are identical"
    return None


def distinct(images: Images) -> list[int]:
    """Indices of the images that have ink and appear only once: repeats are placeholders."""
    places = defaultdict(list)
    for index, image in enumerate(images):
        places[image.tobytes()].append(index)
    return [found[0] for found in places.values() if len(found) == 1 and images[found[0]].any()]


def overlap(these: ArrayLike, those: ArrayLike) -> float:
    """Intersection over union of grey ink."""
    return float(np.minimum(these, those).sum() / max(np.maximum(these, those).sum(), 1e-6))


class Lookalikes:
    """Finds faces that repeat earlier ones by their rendered shapes, whatever they are called."""

    def __init__(self) -> None:
        self._seen: dict[str, list[tuple[str, Images]]] = defaultdict(list)

    def earlier(self, name: str, chars: str, images: Images) -> str | None:
        """The name of a face that drew `chars` this way already. A new face is remembered."""
        small = images.reshape(-1, SIZE // 2, 2, SIZE // 2, 2).mean((2, 4))
        for other_name, other in self._seen[chars]:
            if overlap(small, other) > DUPLICATE_OVERLAP:
                return other_name
        self._seen[chars].append((name, small))
        return None
