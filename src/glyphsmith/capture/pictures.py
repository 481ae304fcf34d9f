"""From a PNG or JPEG file, as people save it, to one upright grey image."""

import io
import warnings
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps

from glyphsmith.errors import InputError, LimitError
from glyphsmith.imaging.canvas import Images

MOST_BYTES, MOST_PIXELS = 64 << 20, 64_000_000
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


@dataclass(frozen=True)
class Picture:
    name: str
    # From 0 for black to 1 for white. The ink may be either.
    grey: Images
    # How many of the file's pixels lie along one of these.
    reduction: int


def check_file_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise LimitError(f"{name} is larger than the limit of {MOST_BYTES >> 20} MiB")


def read_picture(name: str, data: bytes, longest_side: int) -> Picture:
    """`name` is for messages. A larger picture is reduced until it fits `longest_side`."""
    check_file_size(name, len(data))
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image: Image.Image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG"))
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(image)
        # Pillow would clip 16 bits to 8, not scale them.
        if image.mode == "I;16":
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        reduction = -(-max(image.size) // longest_side)
        image = image.convert("RGBA").reduce(reduction)
    except Image.DecompressionBombError as error:
        raise LimitError(f"{name} is past the limit of {MOST_PIXELS:,} pixels") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{name} cannot be read as a PNG or JPEG picture") from error
    return Picture(name, _grey(np.divide(np.asarray(image), 255, dtype=np.float32)), reduction)


def _grey(pixels: Images) -> Images:
    colour, alpha = pixels[..., :3], pixels[..., 3]
    solid = alpha > alpha.max() / 2
    if not solid.any():
        return np.ones_like(alpha)
    tones = [colour @ _LUMA, *np.moveaxis(colour, 2, 0)]
    # Yellow on white or red on green shows far better in one channel than in brightness.
    spreads = [tone[solid].std() * (1 if i else 1.5) for i, tone in enumerate(tones)]
    tone = tones[int(np.argmax(spreads))]
    if not solid.all():
        is_card = solid[np.ix_(solid.any(1), solid.any(0))].mean() > 0.75
        if not is_card or tone[solid].std() < 0.05:
            return np.asarray(1 - alpha / alpha.max(), np.float32)
    return np.asarray(tone * alpha + np.median(tone[solid]) * (1 - alpha), np.float32)
