"""The letters that a language needs, from the gflanguages database.

It has one small file for each language and script, such as sr_Latn.textproto. Its own loader parses
all 1,700 of them, so the few lines needed are read straight from the one file here.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from glyphsmith.charsets.catalog import span
from glyphsmith.charsets.lists import listed_chars
from glyphsmith.errors import InputError
from glyphsmith.packaged import packaged

_CODE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?", re.ASCII)
_TRADITIONAL_REGIONS = ("tw", "hk", "mo")
# Where the most populous entry is not the one that people mean by the bare code.
_USUAL_SCRIPT = {
    "zh": "Hans",
    "yue": "Hant",
    "ja": "Jpan",
    "sr": "Cyrl",
    "bs": "Latn",
    "pa": "Guru",
}
_RENAMED = {"tl": "fil", "iw": "he", "in": "id", "mo": "ro", "cmn": "zh", "ms": "zlm"}


@dataclass(frozen=True)
class Language:
    code: str
    script: str
    population: int
    letters: str


def _field(text: str, name: str) -> str:
    found = re.search(rf'^\s*{name}: "?(.*?)"?$', text, re.MULTILINE)
    return found[1] if found else ""


def _letters(text: str) -> str:
    base = re.sub(r"(\w)-(\w)", lambda ends: span(ends[1], ends[2]), _field(text, "base"))
    # Accents of the alphabets arrive inside their precomposed letters; Thai's stand alone.
    marks = re.sub("[\u0300-\u036f]", "", _field(text, "marks"))
    words = re.sub(r"[{}◌\\]", " ", f"{base} {marks}")
    # Some entries list the lower case alone. Georgian has capitals but is not written with them.
    capitals = [c.title() for c in words if len(c.title()) == 1]
    chars = listed_chars(" ".join([words, *capitals]))
    return "".join(c for c in chars if unicodedata.category(c)[0] in "LM")


def _read(path: Path) -> Language:
    text = path.read_text(encoding="utf-8")
    code, script = path.stem.split("_")[:2]
    return Language(code, script, int(_field(text, "population") or 0), _letters(text))


def language_records() -> Path:
    return packaged("gflanguages", "data/languages")


@cache
def language(code: str) -> Language:
    """Looks up a code such as "cs", "pt-BR", "sr-Latn" or "zh-TW"."""
    found: list[Language] = []
    if parts := _CODE.fullmatch(code.strip().lower()):
        name, script, region = parts.groups("")
        name = _RENAMED.get(name, name)
        if not script and name == "zh" and region in _TRADITIONAL_REGIONS:
            script = "Hant"
        pattern = script.title() or _USUAL_SCRIPT.get(name, "*")
        found = [
            _read(path) for path in sorted(language_records().glob(f"{name}_{pattern}.textproto"))
        ]
    if not found:
        raise InputError(f"unknown language {code!r}; use a code such as cs, ja or sr-Latn")
    best = max(found, key=lambda entry: (bool(entry.letters), entry.population))
    if not best.letters:
        raise InputError(f"no letters are on record for language {code!r}; list them instead")
    return best
