"""The faces that the reader learns from: a dataset's training faces with both Latin cases."""

from collections.abc import Iterator
from pathlib import Path
from string import ascii_letters, digits
from typing import NamedTuple

from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Script
from glyphsmith_training.datasets.manifest import Manifest, ShardEntry


class Teacher(NamedTuple):
    face: Face
    entry: ShardEntry


def teachers(manifest: Manifest, corpus: Path) -> Iterator[Teacher]:
    """`corpus` is the folder that the dataset was built from. Faces are opened one at a time."""
    for entry in manifest.shards:
        if entry.script is Script.LOWER and entry.split == "train" and not entry.source.capitals:
            faces = open_font((corpus / entry.file).read_bytes()).faces
            face = next(face for face in faces if f"{face.family} {face.style}" == entry.face)
            glyphs = (face.shaper.get_nominal_glyph(ord(char)) for char in ascii_letters + digits)
            if all(glyph and face.shaper.get_glyph_extents(glyph).width for glyph in glyphs):
                yield Teacher(face, entry)
