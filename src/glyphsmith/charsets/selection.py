"""From the character options to the characters that they ask for."""

from dataclasses import dataclass

from glyphsmith.charsets.catalog import charset, is_han
from glyphsmith.charsets.han_forms import NATIONAL_SETS, han_form
from glyphsmith.charsets.languages import language
from glyphsmith.charsets.lists import listed_chars, read_chars_file
from glyphsmith.errors import InputError

__all__ = ["Resolved", "Selection", "read_chars_file", "resolve"]

# A script is begun by this many of its letters, not counting those that serve as symbols.
BEGUN = 4
_SYMBOLS = frozenset("ΔΩΣΠμπ฿ー")
# Science fonts carry a handful more of Greek, and Korean or kana fonts a few Han such as 年月日.
_BEGUN_GREEK, _BEGUN_HAN_BESIDE_SYLLABLES = 12, 100
# Shapers always split this Thai vowel, and show boxes if the font lacks either part.
_SARA_AM, _SARA_AM_PARTS = "ำ", "\u0e4dา"


@dataclass(frozen=True)
class Selection:
    """The options add up. With none, the scripts that the font has begun are filled out."""

    chars: str = ""
    charsets: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()


@dataclass(frozen=True)
class Resolved:
    chars: tuple[str, ...]
    # The charsets that were chosen because no option was given.
    filled_out: tuple[str, ...] = ()


def begun_charsets(present: frozenset[str]) -> tuple[str, ...]:
    letters = present - _SYMBOLS
    counts = {
        name: len(letters.intersection(charset(name)))
        for name in ("latin-core", "cyrillic", "greek", "thai", "kana", "hangul")
    }
    counts["vietnamese"] = len(
        letters.intersection(charset("vietnamese")).difference(charset("latin-core"), "ẼẽỸỹ")
    )
    begun = [
        name for name, n in counts.items() if n >= (_BEGUN_GREEK if name == "greek" else BEGUN)
    ]
    han = sum(map(is_han, present))
    is_aside = counts["hangul"] + counts["kana"] > han
    if han >= (_BEGUN_HAN_BESIDE_SYLLABLES if is_aside else BEGUN):
        begun.append(NATIONAL_SETS[han_form((), present)])
    return tuple(begun)


def resolve(selection: Selection, present: frozenset[str]) -> Resolved:
    """`present` holds the characters that the font draws. They stay in the result."""
    filled_out = begun_charsets(present) if selection == Selection() else ()
    chars = "".join(
        [
            listed_chars(selection.chars),
            *map(charset, (*selection.charsets, *filled_out)),
            *(language(code).letters for code in selection.languages),
        ]
    )
    if not chars and selection.chars:
        raise InputError("the character list holds only spaces")
    if not chars:
        raise InputError("the font has begun no script that can be filled out; name the characters")
    if _SARA_AM in chars:
        chars += "".join(part for part in _SARA_AM_PARTS if part not in present)
    return Resolved(tuple(dict.fromkeys(chars)), filled_out)
