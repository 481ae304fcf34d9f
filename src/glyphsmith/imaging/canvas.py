"""The square that the model draws on, and the groups of characters that share a place on it.

No glyph is scaled to its own box. One frame places all of a font's glyphs of a script, so their
sizes, baseline and widths stay in proportion.
"""

import unicodedata
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from fontTools.misc.transform import Transform
from fontTools.unicodedata import script as unicode_script
from numpy.typing import NDArray

SIZE = 128
# Coverage from 0 to 1, with row 0 at the top; one image or a stack of them.
Images = NDArray[np.float32]


class Script(StrEnum):
    """Latin, Greek and Cyrillic are split by case, as x-height and cap height vary apart."""

    HANGUL = "hangul"
    HAN = "han"
    KANA = "kana"
    UPPER = "upper"
    LOWER = "lower"
    THAI = "thai"

    @property
    def is_square(self) -> bool:
        return self in (Script.HANGUL, Script.HAN, Script.KANA)

    @property
    def pixels_per_em(self) -> int:
        """Alphabets need room for tall ascenders and wide letters."""
        return 108 if self.is_square else 84


_BY_UNICODE_SCRIPT = {
    "Hang": Script.HANGUL,
    "Hani": Script.HAN,
    "Bopo": Script.HAN,
    "Hira": Script.KANA,
    "Kana": Script.KANA,
    "Thai": Script.THAI,
}


def script_of(char: str) -> Script | None:
    """None for scripts that the model does not draw. Digits and signs go with the capitals."""
    # Unicode files the baht sign under no script, but only the Thai source faces have it.
    code = "Thai" if char == "฿" else unicode_script(char)
    if code in _BY_UNICODE_SCRIPT:
        return _BY_UNICODE_SCRIPT[code]
    if code not in ("Latn", "Grek", "Cyrl", "Zyyy", "Zinh"):
        return None
    if unicodedata.east_asian_width(char) in "WF":
        return Script.KANA if "\u3040" <= char <= "\u30ff" else Script.HAN
    return Script.LOWER if char.islower() else Script.UPPER


@dataclass(frozen=True)
class Frame:
    """How a font's glyphs differ from the source face's in size, slant and position, in ems."""

    scale_x: float = 1
    scale_y: float = 1
    slant: float = 0
    shift_x: float = 0
    shift_y: float = 0

    def to_canvas(self, script: Script, upem: float, advance: float) -> Transform:
        """From font units to upright canvas pixels with y up, centred on the advance."""
        pixels, baseline = script.pixels_per_em, 23 if script.is_square else 36
        to_font = Transform(self.scale_x, 0, self.slant * self.scale_y, self.scale_y, 0, 0)
        return (
            Transform(pixels, 0, 0, pixels, SIZE / 2, baseline)
            .transform(to_font.inverse())
            .translate(-self.shift_x, -self.shift_y)
            .scale(1 / upem)
            .translate(-advance / 2, 0)
        )
