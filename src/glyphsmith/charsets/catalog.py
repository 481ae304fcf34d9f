"""The named character sets.

They hold letters, syllables and ideographs only: a national standard's box drawing and symbols are
no part of its script. National sets come from decoding byte pairs, because the codecs encode more
than the standards hold (`euc_kr` spells out all 11,172 syllables).
"""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from itertools import product
from string import ascii_letters

from glyphsmith.errors import InputError

EUC_CELLS = range(0xA1, 0xFF)
BIG5_CELLS = (*range(0x40, 0x7F), *EUC_CELLS)


def is_han(char: str) -> bool:
    return (
        "\u4e00" <= char <= "\u9fff"
        or "\u3400" <= char <= "\u4dbf"
        or "\uf900" <= char <= "\ufaff"
        or "\U00020000" <= char <= "\U0003ffff"
    )


def span(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


def _letters(chars: str, without: str = "") -> str:
    return "".join(c for c in chars if unicodedata.category(c)[0] in "LM" and c not in without)


def _decoded(codec: str, first_row: int, last_row: int, cells: Iterable[int] = EUC_CELLS) -> str:
    pairs = product(range(first_row, last_row + 1), cells)
    return "".join(c for pair in pairs if (c := bytes(pair).decode(codec, "ignore")) > "\x7f")


def _big5(last_row: int) -> str:
    return "".join(filter(is_han, _decoded("big5", 0xA4, last_row, BIG5_CELLS)))


def _vietnamese() -> str:
    return ascii_letters + "ÀÁÂÃÈÉÊÌÍÒÓÔÕÙÚÝàáâãèéêìíòóôõùúýĂăĐđĨĩŨũƠơƯư" + span("Ạ", "ỹ")


_RECIPES: dict[str, Callable[[], str]] = {
    "latin-core": lambda: ascii_letters + _letters(span("À", "ž"), "ĸŉ") + "ȘșȚțẀẁẂẃẄẅỲỳ",
    "vietnamese": _vietnamese,
    "cyrillic": lambda: span("Ѐ", "џ") + "Ґґ",
    "greek": lambda: _letters(span("Ά", "ώ")),
    "thai": lambda: span("ก", "\u0e3a") + span("฿", "๛"),
    "kana": lambda: span("ぁ", "ゖ") + "ゝゞ" + span("ァ", "ヺ") + "ーヽヾ",
    "hangul": lambda: span("가", "힣"),
    "ksx1001": lambda: _decoded("euc_kr", 0xB0, 0xC8),
    "ksx1001-hanja": lambda: _decoded("euc_kr", 0xCA, 0xFD),
    "gb2312": lambda: _decoded("gb2312", 0xB0, 0xF7),
    "big5": lambda: _big5(0xF9),
    "big5-common": lambda: _big5(0xC6),
    "jis0208": lambda: _decoded("euc_jp", 0xB0, 0xF4),
}
NAMES = tuple(_RECIPES)


def _spelling(name: str) -> str:
    """So that "KS X 1001" and "latin_core" are understood."""
    return "".join(filter(str.isalnum, name.lower()))


@cache
def charset(name: str) -> str:
    for known, recipe in _RECIPES.items():
        if _spelling(known) == _spelling(name):
            return recipe()
    raise InputError(f"unknown charset {name!r}; the charsets are {', '.join(NAMES)}")
