"""One family's trial: a photograph of one line, and what each method draws from it."""

import io
import math
from dataclasses import dataclass, replace
from string import ascii_letters
from typing import Self

import numpy as np
from fontTools.misc.transform import Transform
from PIL import Image

from glyphsmith.api import complete_here
from glyphsmith.capture.origins import from_line
from glyphsmith.capture.typesetting import set_line
from glyphsmith.charsets.selection import Selection
from glyphsmith.completion.options import Options
from glyphsmith.engine import no_progress
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.permissions import Permissions
from glyphsmith.imaging.canvas import Images, Script
from glyphsmith.imaging.fitting import fit_source
from glyphsmith.imaging.rasteriser import Rasteriser
from glyphsmith.outlines.outline import Outline
from glyphsmith.outlines.tracing import trace
from glyphsmith.similarity.overlap import mean_overlap, outlines_of, plates
from glyphsmith_training.capture.photographs import photograph

# None is in the reader's training text.
TEXTS = (
    "Morning trains leave the coast",
    "Fresh bread and warm apple pie",
    "Please return books on Monday",
    "Garden tools sold here since then",
    "The harbour lights went out early",
)
# All letters are scaled to one x-height, which a picture cannot give in ems.
GAUGE = "aenors"
_EM = 56


@dataclass(frozen=True, eq=False)
class Trial:
    face: Face
    text: str
    picture: bytes
    real: dict[str, Outline]

    @classmethod
    def of(cls, face: Face, random: np.random.Generator) -> Self:
        text, tilt = TEXTS[random.integers(len(TEXTS))], math.radians(random.uniform(-3, 3))
        grey = photograph(set_line(face, text, Transform().rotate(tilt).scale(_EM)), _EM, random)
        Image.fromarray((255 * grey).astype(np.uint8)).save(
            file := io.BytesIO(), "JPEG", quality=85
        )
        return cls(face, text, file.getvalue(), outlines_of(face, ascii_letters))

    @property
    def unseen(self) -> str:
        return "".join(char for char in ascii_letters if char not in self.text)

    def captured(self, with_text: bool, model: str | None = None) -> dict[str, Outline]:
        """The letters of `glyphsmith create --line`, before they are spaced."""
        typeface = from_line(self.picture, self.text if with_text else None, "the line").typeface
        if typeface.glyphs.keys() >= set(ascii_letters):
            return {char: typeface.glyphs[char].outline for char in ascii_letters}
        options = Options(
            selection=Selection(ascii_letters), permissions=Permissions(trust_letters=True)
        )
        done, _ = complete_here(typeface.to_bytes(), options, model, False, no_progress)
        return outlines_of(open_font(done.font).faces[0], ascii_letters)

    def fitted_source(self) -> dict[str, Outline]:
        """Noto, fitted to the line's real letters. The pictured capital sets the cap height."""
        shown = sorted(set(filter(str.islower, self.text)))
        fit = fit_source(Rasteriser(self.face.sfnt, self.face.index), Script.LOWER, shown, "ja")
        upper, capital = replace(fit.source, script=Script.UPPER, italic=False), self.text[0]
        height = self.real[capital].bounds.top / self.face.upem / upper.bounds(capital).top
        frames = {fit.source: fit.frame, upper: replace(fit.frame, scale_y=height, shift_y=0)}
        drawn = {}
        for char in ascii_letters:
            source = fit.source if char.islower() else upper
            to_font = frames[source].to_canvas(source.script, self.face.upem, 0).inverse()
            drawn[char] = trace(source.render(char)).transformed(to_font)
        return drawn

    def nearest(self, library: list[dict[str, Images]]) -> dict[str, Images]:
        """The thesis's search by pixel difference, given the line's real letters."""
        shown = plates({c: self.real[c] for c in self.real if c in self.text + GAUGE}, GAUGE)
        shown = {char: image for char, image in shown.items() if char in self.text}
        return max(library, key=lambda other: mean_overlap(shown, other))

    def overlap(self, drawn: dict[str, Images]) -> float:
        real = plates(self.real, GAUGE)
        return mean_overlap({char: real[char] for char in self.unseen}, drawn)
