"""Which letters can be assembled, from what, and in which kinds of font."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import itemgetter

from glyphsmith.composition.assembly import cursive, cyrillic, legged, ligatures
from glyphsmith.composition.assembly.parts import Parts
from glyphsmith.composition.letters import Letters
from glyphsmith.outlines.outline import Outline


@dataclass(frozen=True)
class Design:
    build: Callable[[Parts], Outline]
    # The letter's left and right: | is a stem, measured without its serifs.
    sides: str
    # The Latin letters that it is cut from, which must have their usual shapes.
    donors: str
    # Whether it is built as a capital and then shrunk to the x-height.
    shrunk: bool = False
    confidence: float = 0.8


def _both_cases(capitals: str, design: Design) -> dict[str, Design]:
    shrunk = replace(design, shrunk=True)
    return dict.fromkeys(capitals, design) | {capitals[0].lower(): shrunk}


DESIGNS = {
    **_both_cases("ГΓ", Design(cyrillic.ge, "|)", "F")),
    **_both_cases("ПΠ", Design(cyrillic.pe, "||", "FH")),
    **_both_cases("Ц", Design(cyrillic.tse, "||", "LHT")),
    **_both_cases("Џ", Design(cyrillic.dzhe, "||", "LH")),
    **_both_cases("Ш", Design(cyrillic.sha, "||", "LH")),
    **_both_cases("Щ", Design(cyrillic.shcha, "||", "LHT")),
    **_both_cases("Ь", Design(cyrillic.soft_sign, "|)", "P")),
    **_both_cases("Ъ", Design(cyrillic.hard_sign, "()", "PT")),
    **_both_cases("Ы", Design(cyrillic.yeru, "||", "PH")),
    **_both_cases("Њ", Design(cyrillic.nje, "|)", "PH")),
    **_both_cases("Ю", Design(cyrillic.yu, "|)", "HO")),
    **_both_cases("И", Design(cyrillic.i, "||", "NH")),
    **_both_cases("Я", Design(cyrillic.ya, "(|", "R")),
    **_both_cases("Ж", Design(cyrillic.zhe, "()", "K", confidence=0.7)),
    **_both_cases("З", Design(cyrillic.ze, "()", "")),
    **_both_cases("Ч", Design(cyrillic.che, "(|", "Hh")),
    **_both_cases("Л", Design(legged.el, "(|", "FH", confidence=0.65)),
    **_both_cases("Д", Design(legged.de, "()", "FH", confidence=0.65)),
    **dict.fromkeys("ФΦ", Design(cyrillic.ef, "()", "HO")),
    "Б": Design(cyrillic.be, "|)", "PF"),
    "Э": Design(cyrillic.e, "()", "C"),
    "Є": Design(cyrillic.ukrainian_ye, "()", "C"),
    "У": Design(cyrillic.u, "()", "y"),
    "Θ": Design(cyrillic.theta, "()", "O"),
    "Λ": Design(cyrillic.lambda_, "()", "V"),
    "э": Design(cyrillic.small_e, "()", "c"),
    "є": Design(cyrillic.small_ye, "()", "c"),
    "ф": Design(cyrillic.small_ef, "()", "op"),
    "в": Design(itemgetter("B"), "|)", "B", shrunk=True),
    "к": Design(itemgetter("K"), "|)", "K", shrunk=True),
    "м": Design(itemgetter("M"), "||", "M", shrunk=True),
    "н": Design(itemgetter("H"), "||", "H", shrunk=True),
    "т": Design(itemgetter("T"), "()", "T", shrunk=True),
    "Æ": Design(ligatures.ae, "()", "AE"),
    "Œ": Design(ligatures.oe, "()", "OE"),
    "Þ": Design(ligatures.thorn, "|)", "PH"),
    "æ": Design(ligatures.small_ae, "()", "ae"),
    "œ": Design(ligatures.small_oe, "()", "oe"),
    "þ": Design(ligatures.small_thorn, "|)", "pb"),
}
# A true italic's lower case is written, not built like capitals.
CURSIVE_DESIGNS = {
    "к": Design(cursive.ka, "|)", "nk"),
    "н": Design(cursive.en, "||", "nu"),
    "ц": Design(cursive.tse, "||", "u"),
    "ч": Design(cursive.che, "(|", "u"),
    "ш": Design(cursive.sha, "||", "u"),
    "щ": Design(cursive.shcha, "||", "u"),
    "ю": Design(cursive.yu, "|)", "no"),
}
_ALSO_CURSIVE = "эєœþф"
_ALSO_CURSIVE_WITHOUT_SERIFS = "жзклмнчъыьюяњæ"


def design_for(letters: Letters, char: str) -> Design | None:
    if char.islower() and letters.is_cursive:
        kept = _ALSO_CURSIVE + _ALSO_CURSIVE_WITHOUT_SERIFS * (not letters.has_serifs)
        return DESIGNS[char] if char in kept else CURSIVE_DESIGNS.get(char)
    return DESIGNS.get(char)
