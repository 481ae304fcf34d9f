"""Characters that share one shape, so that the font's glyph for one serves the others."""

import unicodedata
from collections.abc import Iterator

from glyphsmith.composition.letters import Letters
from glyphsmith.composition.marks import Spelling, accented_letters, spelling

# In each group the Latin letter, if there is one, comes first.
_LETTERS = (
    "AАΑ BВΒ CСϹ EЕΕ FϜ HНΗ IІΙӀ JЈͿ KКΚ MМΜ NΝ OОΟ PРΡ QԚ SЅ TТΤ WԜ XХΧ YΥҮ ZΖ "
    "ГΓ ПΠ ФΦ ÐĐƉ ƏӘ ÆӔ ƟӨ ƩΣ ƷӠ "
    "aа cсϲ eе hһ iі jјϳ lӏ oоο pр qԛ sѕ wԝ xх yу æӕ əәǝ ɵө ʒӡ ĸк μµ"
)
_SIGNS = "Δ∆ Ω\u2126 -\u2010\u2011\xad ’ʼ ‘ʻ ;\u037e ·\u0387 —― /∕ |ǀ"
_GROUPS = {char: group for group in f"{_LETTERS} {_SIGNS}".split() for char in group}
_CURSIVE_GROUPS = {char: group for group in ("uи", "nп", "mт") for char in group}


def latin_twin(char: str) -> str:
    return _GROUPS.get(char, char)[0]


def _look_alikes(letters: Letters, char: str) -> str:
    if char.islower() and letters.lower_is_capitals:
        return "".join(twin.lower() for twin in _GROUPS.get(char.upper(), ""))
    if char in _CURSIVE_GROUPS and letters.is_cursive:
        return _CURSIVE_GROUPS[char]
    return _GROUPS.get(char, "")


def _candidates(letters: Letters, char: str) -> Iterator[str]:
    # Unicode's own duplicates, such as the angstrom sign. Korea's ideographs are too.
    if char < "\u2e80" or "\uf900" <= char <= "\ufa0b":
        yield unicodedata.normalize("NFC", char)
    yield from _look_alikes(letters, char)
    if spelled := spelling(char):
        for root in _look_alikes(letters, spelled.root):
            yield accented_letters().get(Spelling(root, spelled.marks), "")


def twin(letters: Letters, char: str) -> str | None:
    """A character of the font's own that has the shape of `char`."""
    return next((other for other in _candidates(letters, char) if other in letters.own), None)
