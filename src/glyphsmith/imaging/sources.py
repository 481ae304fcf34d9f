"""The source faces: Noto Sans and Serif, which say what a character is before it gets a style."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from glyphsmith.fonts.container import open_font
from glyphsmith.imaging.canvas import Frame, Images, Script
from glyphsmith.imaging.rasteriser import Rasteriser
from glyphsmith.outlines.outline import Bounds
from glyphsmith.packaged import noto_alphabets, noto_cjk_sans, noto_cjk_serif, noto_thai

_ITALIC_SLANT = math.tan(math.radians(12))
# Ems of stem gained per unit of weight, for faces that come in one weight only.
_STEM_PER_WEIGHT = 0.00015


@dataclass(frozen=True)
class Source:
    script: Script
    serif: bool = False
    italic: bool = False
    weight: int = 400
    han_form: str = "zh-Hans"
    # All-caps and small-caps fonts take their lower case from the capitals.
    capitals: bool = False
    # The path of a face of the user's own, which then replaces Noto.
    file: str | None = None

    def draws(self, char: str) -> bool:
        return self._choose(char) is not None

    def render(self, char: str) -> Images:
        rasteriser, extra_stem, shown = self._require(char)
        # Serif faces gain weight in their stems far more than in their hairlines.
        embolden = (extra_stem, extra_stem * (0.3 if self.serif else 0.8))
        upright = Frame(slant=_ITALIC_SLANT, shift_x=-0.055) if self.italic else Frame()
        return rasteriser.render(shown, self.script, upright, embolden)

    def bounds(self, char: str) -> Bounds:
        """In ems."""
        rasteriser, _, shown = self._require(char)
        return rasteriser.measure(shown)[1]

    def advance(self, char: str) -> float:
        """In canvas pixels."""
        rasteriser, _, shown = self._require(char)
        return rasteriser.measure(shown)[0] * self.script.pixels_per_em

    def _require(self, char: str) -> tuple[Rasteriser, float, str]:
        if (chosen := self._choose(char)) is None:
            raise KeyError(char)
        return chosen

    def _choose(self, char: str) -> tuple[Rasteriser, float, str] | None:
        """The first face that has the character, its emboldening, and the character to show."""
        shown = char.upper() if self.capitals and len(char.upper()) == 1 else char
        for rasteriser, variable in self._faces():
            if rasteriser.draws(shown):
                return rasteriser, 0 if variable else (self.weight - 400) * _STEM_PER_WEIGHT, shown
        return None

    def _faces(self) -> Iterator[tuple[Rasteriser, bool]]:
        """Each face, and whether it is already at this source's weight."""
        if self.file:
            yield _open_own(self.file, Path(self.file).stat().st_mtime_ns), False
            return
        for path, index, variable in self._files():
            yield _open(path, index, self.weight if variable else None), variable

    def _files(self) -> list[tuple[Path, int, bool]]:
        form = "ko" if self.script is Script.HANGUL else self.han_form
        cjk_sans = (*noto_cjk_sans(form), True)
        if self.script.is_square:
            return [(noto_cjk_serif(form), 0, False), cjk_sans] if self.serif else [cjk_sans]
        if self.script is Script.THAI:
            return [(noto_thai(self.serif), 0, True)]
        return [(noto_alphabets(self.serif, self.italic), 0, True), cjk_sans]


@lru_cache(maxsize=256)
def _open(path: Path, index: int, weight: int | None) -> Rasteriser:
    rasteriser = Rasteriser(str(path), index)
    if weight is not None:
        rasteriser.vary({"wght": weight})
    return rasteriser


@lru_cache(maxsize=2)
def _open_own(path: str, modified: int) -> Rasteriser:
    return Rasteriser(open_font(Path(path).read_bytes()).faces[0].sfnt)
