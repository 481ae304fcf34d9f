"""The font's own glyphs as the model sees them: sorted by script, fitted, and rendered."""

import random
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import torch

from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Script, script_of
from glyphsmith.imaging.fitting import Fit, fit_source
from glyphsmith.imaging.rasteriser import Rasteriser
from glyphsmith.imaging.sources import Source
from glyphsmith.model.reconstruction import Lesson
from glyphsmith.model.threads import Threads

FITTED_TO, _PIECE = 24, 32
# Glyphs that the source cannot be registered onto are probably not what their slots say.
_LEAST_TRUST = 0.3


@dataclass(frozen=True)
class References:
    script: Script
    fit: Fit
    chars: tuple[str, ...]
    lesson: Lesson


def letters_by_script(face: Face) -> dict[Script, list[str]]:
    """Shuffled, always in the same way, so that any first few are a fair sample."""
    found = defaultdict(list)
    for char in sorted(face.reference_chars):
        if (script := script_of(char)) and _shows_style(char, script):
            found[script].append(char)
    for chars in found.values():
        random.Random(0).shuffle(chars)
    # Plain letters lead: accents and rare scripts in a font are often drawn with less care.
    for script in found.keys() & {Script.UPPER, Script.LOWER}:
        found[script].sort(key=lambda char: (not char.isalpha(), not char.isascii()))
    return dict(found)


def gather(face: Face, plain: Source, chars: list[str], threads: Threads) -> References | None:
    """None if none of `chars` looks like its character."""
    font, script = Rasteriser(face.sfnt, face.index), plain.script
    chars = [char for char in chars if plain.draws(char) and font.draws(char)]
    if not chars:
        return None
    probes = [char for char in chars if char.isalpha()][:FITTED_TO] or chars
    fit = threads.submit(fit_source, font, script, probes, plain.han_form, plain.file).result()
    chars = [char for char in chars if fit.source.draws(char)]

    def study(piece: list[str]) -> Lesson:
        sources = np.stack([fit.source.render(char) for char in piece])
        targets = np.stack([font.render(char, script, fit.frame) for char in piece])
        return Lesson.of(torch.from_numpy(sources)[:, None], torch.from_numpy(targets)[:, None])

    pieces = (chars[start : start + _PIECE] for start in range(0, len(chars), _PIECE))
    lesson = Lesson.joined(list(threads.stream(study, pieces)))
    kept = torch.nonzero(lesson.trust >= _LEAST_TRUST)[:, 0]
    if not len(kept):
        return None
    return References(script, fit, tuple(chars[i] for i in kept), lesson.rows(kept))


def _shows_style(char: str, script: Script) -> bool:
    """Whole letters, syllables and digits: no jamo, ligatures, modifiers or other widths."""
    if unicodedata.decomposition(char).startswith("<"):
        return False
    if script is Script.HANGUL:
        return "가" <= char <= "힣"
    return unicodedata.category(char) in ("Lu", "Ll", "Lo") or "0" <= char <= "9"
