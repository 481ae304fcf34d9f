"""What curation knows of one writing system in one face: a few small pictures, and its faults.

The first four characters are the probes that the classifier sees. For Latin they are the thesis's
a, l, 1 and ? (section 3.1). The rest tell faces apart and describe their style.
"""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, field
from functools import lru_cache
from itertools import islice, product
from string import ascii_letters, digits

import numpy as np

from glyphsmith.attributes.measuring import choose_probes, measure
from glyphsmith.charsets.han_forms import han_form
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import SIZE, Frame, Images, Script
from glyphsmith.imaging.rasteriser import Rasteriser
from glyphsmith.imaging.sources import Source
from glyphsmith_training.curation import faults
from glyphsmith_training.curation.pictures import Pictures, Vectors, pictures_of, spread
from glyphsmith_training.datasets.repertoire import FEWEST_GLYPHS, candidates
from glyphsmith_training.datasets.screening import alphabet_fault, distinct

PROBES, SHOWN = 4, 16
SMALL_CAPITALS = "its lower case is small capitals"
_CASE_FAULTS = {"upper": SMALL_CAPITALS, "lower": "its capitals are lower-case letters"}
# A face with more than these is wrong as a whole.
_FEW_WRONG_GLYPHS = 4
# Each writing system's scripts, and the characters that it prefers to show.
WRITINGS = {
    "latin": ((Script.UPPER, Script.LOWER), "al1?nogeimHORSEU"),
    "hangul": ((Script.HANGUL,), "가한글봄"),
    "han": ((Script.HAN,), "永山我高"),
    "kana": ((Script.KANA,), "あのアツ"),
    "thai": ((Script.THAI,), "กญอฐ"),
}
# The thesis's test for its subset with diacritics.
_DIACRITICS = "áčĎçÅåèÍ"
_ALPHABET = ascii_letters + digits + "?"
# Reduced, so that an oversized font stays on the canvas.
_FRAME = Frame(1.3, 1.3)
UNMAPPED = "\uffff"


@dataclass(frozen=True)
class Specimen:
    writing: str
    # Why the rules reject it, if they do.
    fault: str = ""
    chars: str = ""
    # The pictures of `chars`, and then the probes in a plain face.
    pictures: Pictures = field(default_factory=lambda: np.zeros(0, np.uint8))
    # Sizes that the pictures leave out, and then the attributes, with NaN where one failed.
    measures: Vectors = field(default_factory=lambda: np.zeros(0, np.float32))
    wrong_glyphs: dict[str, str] = field(default_factory=dict)
    diacritics: bool = False


def specimens_of(face: Face) -> Iterator[Specimen]:
    """One for each writing system that the face has enough of to train on."""
    font, mapped = Rasteriser(face.sfnt, face.index), frozenset(face.glyph_ids)
    form = han_form((), mapped)
    for writing, (scripts, preferred) in WRITINGS.items():
        pool = [char for script in scripts for char in candidates(script, form, mapped)]
        drawn = filter(font.draws, dict.fromkeys([*preferred, *pool]))
        if len(chars := list(islice(drawn, FEWEST_GLYPHS))) < FEWEST_GLYPHS:
            continue
        if writing == "latin":
            yield _latin(face, font)
        else:
            yield _other(face, font, writing, chars, Source(scripts[0], han_form=form))


def _latin(face: Face, font: Rasteriser) -> Specimen:
    images, plain = _render(font, _ALPHABET, Script.UPPER), _plain_alphabets()
    if fault := alphabet_fault(font, images):
        return Specimen("latin", fault)
    sans = _plain_images(Source(Script.UPPER), _ALPHABET)
    # The rules do not ask for a question mark, so its absence must not count against the face.
    if not font.draws("?"):
        images[-1] = sans[-1]
    pictures, undefined = pictures_of(images), _render(font, UNMAPPED, Script.UPPER)[0]
    case = faults.only_case(_ALPHABET, pictures, plain)
    wrong = faults.placeholders(_ALPHABET, images, sans, undefined)
    if not case:
        wrong |= faults.swapped(_ALPHABET, pictures, plain)
    chars = WRITINGS["latin"][1]
    shown = [_ALPHABET.index(char) for char in chars]
    # A few wrong glyphs are left out anyway, so the face is judged without them.
    for i in map(_ALPHABET.index, wrong if len(wrong) <= _FEW_WRONG_GLYPHS else ()):
        pictures[i] = plain[0][i]
    return Specimen(
        "latin",
        _CASE_FAULTS.get(case, ""),
        chars,
        np.concatenate([pictures[shown], plain[0][shown[:PROBES]]]),
        _measures(face, chars, images[shown], _ALPHABET[:-1]),
        wrong,
        _has_diacritics(font),
    )


def _has_diacritics(font: Rasteriser) -> bool:
    """Each must differ from the others, from its bare letter and from the undefined glyph."""
    if not all(map(font.draws, _DIACRITICS)):
        return False
    images = _render(font, _DIACRITICS + "acDAeI" + UNMAPPED, Script.UPPER)
    return set(range(len(_DIACRITICS))) <= set(distinct(images))


def _other(face: Face, font: Rasteriser, writing: str, pool: list[str], plain: Source) -> Specimen:
    pool = [char for char in pool if plain.draws(char)]
    images = _render(font, pool, plain.script)
    if len(kept := distinct(images)[:SHOWN]) < SHOWN:
        return Specimen(writing, "its glyphs are blank or identical")
    chars = "".join(pool[i] for i in kept)
    pictures = pictures_of(np.concatenate([images[kept], _plain_images(plain, chars[:PROBES])]))
    return Specimen(writing, "", chars, pictures, _measures(face, chars, images[kept], chars))


def _measures(face: Face, chars: str, images: Images, letters: str) -> Vectors:
    heights, widths = spread(images.sum(2))[1], spread(images.sum(1))[1]
    advances = [face.advance(c) / face.upem * SIZE if c in face.glyph_ids else 0 for c in chars]
    lengths = np.concatenate([heights, widths, np.sqrt(images.sum((1, 2))), advances])
    probes = choose_probes(letters)
    assert probes
    attributes = measure({char: face.outline(char) for char in probes.chars}, probes)
    sizes = np.log(np.maximum(lengths, 1) / np.median(heights))
    return np.concatenate([sizes, np.array(astuple(attributes), float)], dtype=np.float32)


def _render(font: Rasteriser, chars: Sequence[str], script: Script) -> Images:
    return np.stack([font.render(char, script, _FRAME) for char in chars])


@lru_cache(maxsize=16)
def _plain_images(source: Source, chars: str) -> Images:
    return np.stack([source.render(char) for char in chars])


@lru_cache(maxsize=1)
def _plain_alphabets() -> list[Pictures]:
    """Regular sans comes first."""
    styles = product((False, True), (False, True), (400, 800))
    return [pictures_of(_plain_images(Source(Script.UPPER, *style), _ALPHABET)) for style in styles]
