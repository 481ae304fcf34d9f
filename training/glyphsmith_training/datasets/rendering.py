"""One script of one face becomes a shard: a source is fitted to it, and both are rendered."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import freetype
import numpy as np

from glyphsmith.charsets.han_forms import han_form
from glyphsmith.errors import InputError
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Frame, Script
from glyphsmith.imaging.fitting import Fit, fit_source
from glyphsmith.imaging.rasteriser import Rasteriser
from glyphsmith.imaging.sources import Source
from glyphsmith_training.curation import faults
from glyphsmith_training.curation.catalogue import Entry, face_id
from glyphsmith_training.curation.pictures import pictures_of
from glyphsmith_training.curation.specimens import UNMAPPED, WRITINGS
from glyphsmith_training.datasets.repertoire import FEWEST_GLYPHS, candidates
from glyphsmith_training.datasets.screening import distinct
from glyphsmith_training.datasets.shard import pack_shard

_PROBES = 10
# Below this, the glyphs are not the characters that they claim to be.
_LEAST_AGREEMENT = 0.6


@dataclass(frozen=True)
class Rendered:
    data: bytes
    chars: str
    source: Source
    frame: Frame
    # Left out, each with the reason.
    wrong_glyphs: dict[str, str]


def render(most_glyphs: int, entries: Sequence[Entry]) -> Iterator[dict[Script, Rendered | str]]:
    """For each entry, its scripts' shards, or why there is none."""
    for entry in entries:
        outcomes: dict[Script, Rendered | str] = {}
        face = None
        for script in WRITINGS[entry.writing][0]:
            try:
                face = face or _open(entry)
                outcomes[script] = _shard(face, entry, script, most_glyphs)
            except (InputError, OSError, freetype.FT_Exception) as error:
                outcomes[script] = str(error)
        yield outcomes


def _open(entry: Entry) -> Face:
    data, identity = entry.path.read_bytes(), entry.identity
    if face_id(data, identity.place) != identity.face:
        raise InputError("the file has changed since it was scanned")
    return open_font(data).faces[identity.place]


def _shard(face: Face, entry: Entry, script: Script, most_glyphs: int) -> Rendered:
    font, form = Rasteriser(face.sfnt, face.index), han_form((), face.chars)
    chars = candidates(script, form, face.reference_chars.difference(entry.wrong_glyphs))
    fit = _fit(font, Source(script, han_form=form), chars)
    random.Random(entry.file).shuffle(chars)
    chars = [char for char in chars[:most_glyphs] if fit.source.draws(char)]
    targets = np.stack([font.render(char, script, fit.frame) for char in chars])
    sources = np.stack([fit.source.render(char) for char in chars])
    wrong = faults.placeholders(chars, targets, sources, font.render(UNMAPPED, script, fit.frame))
    wrong |= faults.swapped(chars, pictures_of(targets), [pictures_of(sources)])
    keep = [i for i in distinct(targets) if chars[i] not in wrong]
    if len(keep) < min(FEWEST_GLYPHS, most_glyphs):
        raise InputError("its glyphs are blank or identical")
    data, kept = pack_shard(sources[keep], targets[keep]), "".join(chars[i] for i in keep)
    return Rendered(data, kept, fit.source, fit.frame, wrong)


def _fit(font: Rasteriser, plain: Source, chars: list[str]) -> Fit:
    probes = [char for char in chars[: 2 * _PROBES] if plain.draws(char)][:_PROBES]
    if len(chars) < FEWEST_GLYPHS or not probes:
        raise InputError("its glyphs are blank or identical")
    fit = fit_source(font, plain.script, probes, plain.han_form)
    if fit.agreement < _LEAST_AGREEMENT:
        raise InputError("its glyphs do not look like their characters")
    return fit
