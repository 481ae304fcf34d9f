"""Phrases with natural letter statistics, from the Universal Declaration of Human Rights."""

import re
from functools import cache

import numpy as np

from glyphsmith.charsets.languages import language_records
from glyphsmith.fonts.face import Face

# English is listed more than once, so that it is chosen more often.
LATIN = ("en_Latn",) * 5 + tuple(f"{code}_Latn" for code in ("de", "fr", "es", "nl", "pl", "cs"))
OTHERS = ("ru_Cyrl", "el_Grek", "ko_Kore", "ja_Jpan", "zh_Hans")
_TRIES = 12


def phrase(face: Face, languages: tuple[str, ...], length: int, random: np.random.Generator) -> str:
    """About `length` characters that `face` can set. Empty if none were found."""
    for _ in range(_TRIES):
        text = _declaration(languages[random.integers(len(languages))])
        start = random.integers(len(text) - length)
        found = text[start : start + length].strip()
        if all(face.shaper.get_nominal_glyph(ord(char)) for char in found):
            return found
    return ""


@cache
def _declaration(code: str) -> str:
    entry = (language_records() / f"{code}.textproto").read_text("utf-8")
    passages = re.findall(r'^ *specimen_\d+: "(.*)"$', entry, re.MULTILINE)
    return " ".join(passages).replace("\\n", " ").replace("\\", "")
