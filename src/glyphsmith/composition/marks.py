"""The accents that can be composed, and how an accented letter is spelled with them."""

import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from functools import cache


class Place(StrEnum):
    ABOVE = "above"
    BELOW = "below"
    # At the right end of the letter's foot.
    FOOT = "foot"
    # Beside the top of an ascender.
    SIDE = "side"
    # At the upper right of o and u.
    SHOULDER = "shoulder"


@dataclass(frozen=True)
class Mark:
    name: str
    place: Place
    combining: str = ""
    spacing: str = ""
    # Whether it grows out of the letter.
    joins: bool = False


GRAVE = Mark("grave", Place.ABOVE, "\u0300", "ˋ")
ACUTE = Mark("acute", Place.ABOVE, "\u0301", "´ˊ")
CIRCUMFLEX = Mark("circumflex", Place.ABOVE, "\u0302", "ˆ")
TILDE = Mark("tilde", Place.ABOVE, "\u0303", "˜")
MACRON = Mark("macron", Place.ABOVE, "\u0304", "ˉ")
BREVE = Mark("breve", Place.ABOVE, "\u0306", "˘")
DOT = Mark("dot", Place.ABOVE, "\u0307", "˙")
DIERESIS = Mark("dieresis", Place.ABOVE, "\u0308", "¨")
HOOK = Mark("hook", Place.ABOVE, "\u0309")
RING = Mark("ring", Place.ABOVE, "\u030a", "˚")
DOUBLE_ACUTE = Mark("double acute", Place.ABOVE, "\u030b", "˝")
CARON = Mark("caron", Place.ABOVE, "\u030c", "ˇ")
HORN = Mark("horn", Place.SHOULDER, "\u031b", joins=True)
DOT_BELOW = Mark("dot below", Place.BELOW, "\u0323")
COMMA_BELOW = Mark("comma below", Place.BELOW, "\u0326")
CEDILLA = Mark("cedilla", Place.BELOW, "\u0327", "¸", joins=True)
OGONEK = Mark("ogonek", Place.FOOT, "\u0328", "˛", joins=True)
SIDE_CARON = Mark("side caron", Place.SIDE)
CYRILLIC_BREVE = Mark("Cyrillic breve", Place.ABOVE)
TONOS = Mark("tonos", Place.ABOVE, spacing="΄")
# Those above are common enough to have norms of their own.
COMMON = (
    *(GRAVE, ACUTE, CIRCUMFLEX, TILDE, MACRON, BREVE, DOT, DIERESIS, HOOK, RING, DOUBLE_ACUTE),
    *(CARON, HORN, DOT_BELOW, COMMA_BELOW, CEDILLA, OGONEK, SIDE_CARON, CYRILLIC_BREVE, TONOS),
)

TURNED_COMMA = Mark("turned comma", Place.ABOVE, "\u0312")
# Each of the rest is a common mark, scaled in x and y and moved to its own place.
BORROWED = {
    TURNED_COMMA: (COMMA_BELOW, -1, -1),
    Mark("double grave", Place.ABOVE, "\u030f"): (DOUBLE_ACUTE, -1, 1),
    Mark("inverted breve", Place.ABOVE, "\u0311"): (BREVE, 1, -1),
    Mark("dieresis below", Place.BELOW, "\u0324"): (DIERESIS, 1, 1),
    Mark("ring below", Place.BELOW, "\u0325"): (RING, 1, 1),
    Mark("circumflex below", Place.BELOW, "\u032d"): (CIRCUMFLEX, 1, 1),
    Mark("breve below", Place.BELOW, "\u032e"): (BREVE, 1, 1),
    Mark("tilde below", Place.BELOW, "\u0330"): (TILDE, 1, 1),
    Mark("macron below", Place.BELOW, "\u0331"): (MACRON, 1, 1),
}
COMBINING = {mark.combining: mark for mark in (*COMMON, *BORROWED) if mark.combining}
SPACING = {char: mark for mark in COMMON for char in mark.spacing} | {"`": GRAVE, "¯": MACRON}


@dataclass(frozen=True)
class Spelling:
    root: str
    marks: tuple[Mark, ...]


def script_of(char: str) -> str:
    return unicodedata.name(char, "").partition(" ")[0]


def _drawn_as(mark: Mark, root: str, count: int) -> Mark:
    """Unicode names one mark where tradition draws another."""
    if mark is CARON and root in "dltL":
        return SIDE_CARON
    if mark is CEDILLA and root in "GKLNRgklnr" and count == 1:
        return TURNED_COMMA if root == "g" else COMMA_BELOW
    if mark is BREVE and script_of(root) == "CYRILLIC":
        return CYRILLIC_BREVE
    return TONOS if mark is ACUTE and script_of(root) == "GREEK" else mark


def spelling(char: str) -> Spelling | None:
    """None unless `char` is a letter with accents that are all known."""
    letters = unicodedata.normalize("NFD", char)
    root, accents = letters[:1], letters[1:]
    if not accents or not root.isalpha() or not COMBINING.keys() >= set(accents):
        return None
    return Spelling(root, tuple(_drawn_as(COMBINING[a], root, len(accents)) for a in accents))


@cache
def accented_letters() -> dict[Spelling, str]:
    """Every Latin, Greek and Cyrillic letter that has a spelling."""
    chars = map(chr, (*range(0x1EFF, 0x1DFF, -1), *range(0x4FF, 0xBF, -1)))
    return {spelled: char for char in chars if (spelled := spelling(char))}
