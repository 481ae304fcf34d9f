"""Which characters of each script a dataset renders."""

import random
from functools import cache
from string import ascii_lowercase, ascii_uppercase, digits

from glyphsmith.charsets.catalog import charset
from glyphsmith.imaging.canvas import Script, script_of

# A face with fewer of a script is not trained on for it.
FEWEST_GLYPHS = 20
_SPECIAL = "ÆŒÞÐØŁĐŊÉÇÅÑŠĄÜßæœþðøłđŋıéçåñšąü&?@€£§"


@cache
def _pool(script: Script, han_form: str) -> tuple[str, ...]:
    """Common characters first, in an order that every face shares."""
    if script is Script.HAN:
        national = {"ja": "jis0208", "zh-Hant": "big5-common", "ko": "ksx1001-hanja"}
        chars = list(charset(national.get(han_form, "gb2312"))[:4000])
    elif script is Script.HANGUL:
        chars = list(charset("ksx1001") + charset("hangul")[::13])
    elif script in (Script.KANA, Script.THAI):
        chars = [char for char in charset(script) if char.isalpha()]
    else:
        rest = _SPECIAL + digits + charset("cyrillic")[16:80] + charset("greek")
        letters = ascii_uppercase + ascii_lowercase
        chars = random.Random(0).sample(letters, len(letters)) + list(rest)
        return tuple(char for char in chars if script_of(char) is script)
    return tuple(dict.fromkeys(random.Random(0).sample(chars, len(chars))))


def candidates(script: Script, han_form: str, present: frozenset[str]) -> list[str]:
    return [char for char in _pool(script, han_form) if char in present]
