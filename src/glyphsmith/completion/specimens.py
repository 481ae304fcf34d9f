"""Real text for a proof: the Universal Declaration of Human Rights, as gflanguages ships it."""

import re
import unicodedata
from collections.abc import Iterator, Set
from functools import cache

from glyphsmith.charsets.languages import language_records

_LANGUAGES = re.split(
    r"\s+",
    """cs_Latn pl_Latn hu_Latn ro_Latn tr_Latn lv_Latn lt_Latn hr_Latn sk_Latn vi_Latn de_Latn
    fr_Latn es_Latn pt_Latn da_Latn is_Latn mt_Latn en_Latn ru_Cyrl uk_Cyrl sr_Cyrl kk_Cyrl el_Grek
    th_Thai ko_Kore ja_Jpan zh_Hans zh_Hant""",
)
_MOST_TEXTS, _LONGEST, _SHORTEST = 3, 160, 12


def sample_texts(new: Set[str], present: Set[str]) -> Iterator[tuple[str, str]]:
    """(language, passage) pairs that the font can set, chosen to show the most new glyphs."""
    passages = [
        (name, text) for code in _LANGUAGES for name, text in _passages(code, frozenset(present))
    ]
    unseen = set(new)
    for _ in range(_MOST_TEXTS):
        name, text = max(passages, key=lambda p: len(unseen & set(p[1])), default=("", ""))
        if unseen.isdisjoint(text):
            return
        unseen -= set(text)
        yield name, text


def _passages(code: str, present: frozenset[str]) -> Iterator[tuple[str, str]]:
    name, texts = _read(code)
    for text in texts:
        # A missing letter would be borrowed from another font and pass for ours.
        settable = "".join(char for char in text if char in present or char == " ")
        if all(char in present for char in text if char.isalpha()) and len(settable) >= _SHORTEST:
            yield name, settable


@cache
def _read(code: str) -> tuple[str, list[str]]:
    entry = (language_records() / f"{code}.textproto").read_text("utf-8")
    name = re.findall(r'^name: "(.*)"$', entry, re.MULTILINE)[0]
    texts = re.findall(r'^ *(?:specimen_\d+|tester|styles): "(.*)"$', entry, re.MULTILINE)
    lines = [line.replace("\\", "") for text in texts for line in text.split("\\n")]
    return name, [unicodedata.normalize("NFC", _shortened(line)) for line in lines]


def _shortened(line: str) -> str:
    """Cut between words, in the scripts that have spaces."""
    return line if len(line) <= _LONGEST else line[:_LONGEST].rsplit(" ", 1)[0]
