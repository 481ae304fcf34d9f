"""Glyph images in one safetensors file, each beside its fitted source.

Every pair is compressed alone, so training reads any glyph without unpacking its neighbours.
"""

import zlib

import numpy as np
import safetensors.numpy

from glyphsmith.imaging.canvas import SIZE, Images


def pack_shard(sources: Images, targets: Images) -> bytes:
    pairs = np.rint(np.stack([sources, targets], 1) * 255).astype(np.uint8)
    blobs = [zlib.compress(pair.tobytes(), 1) for pair in pairs]
    offsets = np.cumsum([0, *map(len, blobs)])
    pixels = np.frombuffer(b"".join(blobs), np.uint8)
    return safetensors.numpy.save({"offsets": offsets, "pixels": pixels})


class Shard:
    def __init__(self, data: bytes) -> None:
        arrays = safetensors.numpy.load(data)
        self._offsets, self._pixels = arrays["offsets"], arrays["pixels"]

    def pair(self, index: int) -> Images:
        """The source and the font's own glyph, stacked."""
        blob = zlib.decompress(self._pixels[self._offsets[index] : self._offsets[index + 1]].data)
        return np.frombuffer(blob, np.uint8).reshape(2, SIZE, SIZE) * np.float32(1 / 255)
