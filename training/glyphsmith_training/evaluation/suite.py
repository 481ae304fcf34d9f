"""What a script is tested on: faces and characters that the model was not trained on.

Each face has a third of the test characters set aside for scoring. No classifier sees those
glyphs and none is ever a reference, so the classifiers' accuracy on them is a fair ceiling.
"""

import random
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from string import ascii_letters
from typing import Literal, NamedTuple

from pydantic import BaseModel

from glyphsmith.charsets.catalog import charset
from glyphsmith.charsets.han_forms import han_form
from glyphsmith.errors import InputError
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Script, script_of
from glyphsmith.imaging.rasteriser import Rasteriser
from glyphsmith.imaging.sources import Source
from glyphsmith_training.datasets.manifest import ShardEntry
from glyphsmith_training.datasets.provenance import family_of
from glyphsmith_training.datasets.repertoire import candidates
from glyphsmith_training.datasets.screening import Lookalikes, alphabet_fault, distinct
from glyphsmith_training.evaluation import pictures

REFERENCES = 4
_TEST_CHARS, _OTHER_CHARS, _FEWEST_CHARS, _FEWEST_FACES = 120, 200, 12, 2
_CHARSETS = {
    Script.HAN: ("gb2312", "jis0208", "big5"),
    Script.HANGUL: ("hangul",),
    Script.KANA: ("kana",),
    Script.THAI: ("thai",),
}


class TooFewFacesError(InputError):
    """There are not enough unseen faces of a script to tell styles apart."""


class Specimen(BaseModel, frozen=True):
    """One unseen face, and the use that each of its characters is put to."""

    name: str
    family: str
    path: Path
    index: int
    scored: str
    # The rest of the test characters that it draws. Both classifiers learn from them.
    practice: str
    # More glyphs for the style classifier.
    others: str

    @cached_property
    def face(self) -> Face:
        return faces_in(self.path)[self.index]

    @cached_property
    def font(self) -> Rasteriser:
        return Rasteriser(self.face.sfnt, self.index)


class Suite(BaseModel, frozen=True):
    format_version: Literal[1] = 1
    script: Script
    chars: str
    # How many of `chars` are in no training shard. An alphabet has none to spare.
    unseen: int
    specimens: tuple[Specimen, ...]


class Candidate(NamedTuple):
    path: Path
    face: Face


def faces_in(path: Path) -> Sequence[Face]:
    """Empty for a file that is not a usable font."""
    try:
        return open_font(path.read_bytes()).faces
    except (InputError, OSError):
        return ()


def unseen_faces(paths: Sequence[Path], trained: Sequence[ShardEntry]) -> list[Candidate]:
    """Every family's first face comes before any family's second."""
    families, turns = {shard.family for shard in trained}, Counter[str]()
    ranked = []
    for path in sorted(paths, key=lambda path: (len(path.name), path.name)):
        for face in faces_in(path):
            if (family := family_of(face)) not in families:
                turns[family] += 1
                ranked.append(((turns[family], zlib.crc32(family.encode())), Candidate(path, face)))
    return [candidate for _, candidate in sorted(ranked, key=lambda entry: entry[0])]


def choose_suite(
    script: Script, faces: Sequence[Candidate], trained: Sequence[ShardEntry], most: int
) -> Suite:
    pool = {char for name in _CHARSETS.get(script, ()) for char in charset(name)} or ascii_letters
    pool = {char for char in pool if script_of(char) is script and char.isalpha()}
    faces = [found for found in faces if len(pool & found.face.glyph_ids.keys()) >= _FEWEST_CHARS]
    coverage = Counter(char for _, face in faces for char in pool & face.glyph_ids.keys())
    seen = {char for shard in trained for char in shard.chars}
    common = sorted(char for char, count in coverage.items() if 2 * count >= len(faces))
    random.Random(0).shuffle(common)
    common.sort(key=lambda char: (char in seen, -coverage[char]))
    chars = "".join(filter(Source(script).draws, common[:_TEST_CHARS]))

    chosen = list(islice(_distinct(script, faces, chars), most))
    if len(chosen) < _FEWEST_FACES:
        raise TooFewFacesError(
            f"{script} needs {_FEWEST_FACES} faces of families that training did not use, "
            f"and the fonts hold {len(chosen)}"
        )
    specimens = (_specimen(script, found, chars, turn) for turn, found in enumerate(chosen))
    unseen = sum(char not in seen for char in chars)
    return Suite(script=script, chars=chars, unseen=unseen, specimens=tuple(specimens))


def _distinct(script: Script, faces: Sequence[Candidate], chars: str) -> Iterator[Candidate]:
    """Faces that draw most of `chars`, each in its own way."""
    lookalikes = Lookalikes()
    for path, face in faces:
        font = Rasteriser(face.sfnt, face.index)
        own = "".join(filter(font.draws, chars))
        if len(own) < max(_FEWEST_CHARS, len(chars) / 2):
            continue
        images, probes = pictures.of_font(font, own), slice(_FEWEST_CHARS)
        # Repeats are placeholders, or the readings that some Korean fonts put in place of Han.
        if len(distinct(images)) < len(own) or (script not in _CHARSETS and alphabet_fault(font)):
            continue
        if not lookalikes.earlier(path.name, own[probes], images[probes]):
            yield Candidate(path, face)


def _specimen(script: Script, found: Candidate, chars: str, turn: int) -> Specimen:
    path, face = found
    font, mapped = Rasteriser(face.sfnt, face.index), frozenset(face.glyph_ids)
    own = list(filter(font.draws, chars))
    # Faces take turns, so that every character is left some to be learned from.
    start, count = turn * (len(chars) // 3 + 1) % len(own), len(own) // 3
    own = own[start:] + own[:start]
    if script in _CHARSETS:
        others = candidates(script, han_form((), mapped), mapped)
    else:
        others = list(ascii_letters)
    others = [char for char in others[: 2 * _OTHER_CHARS] if char not in chars and font.draws(char)]
    return Specimen(
        name=f"{face.family} {face.style}",
        family=family_of(face),
        path=path,
        index=face.index,
        scored="".join(own[:count]),
        practice="".join(own[count:]),
        others="".join(others[:_OTHER_CHARS]),
    )
