"""Which country's forms of Han to draw: 骨 and 直 are written differently in each."""

from collections.abc import Iterable
from typing import Literal

from glyphsmith.charsets.catalog import charset, is_han
from glyphsmith.charsets.languages import language

HanForm = Literal["zh-Hans", "zh-Hant", "ja", "ko"]
NATIONAL_SETS: dict[HanForm, str] = {
    "zh-Hans": "gb2312",
    "ja": "jis0208",
    "zh-Hant": "big5",
    "ko": "ksx1001-hanja",
}
_FORM_OF_SCRIPT: dict[str, HanForm] = {
    "Hans": "zh-Hans",
    "Hant": "zh-Hant",
    "Jpan": "ja",
    "Hira": "ja",
    "Kana": "ja",
    "Kore": "ko",
}
# Chinese and Japanese fonts that carry a few syllables are not Korean; a Korean one has 2,350.
_KOREAN_SYLLABLES = 500


def han_form(languages: Iterable[str], present: frozenset[str]) -> HanForm:
    """The first language that writes Han decides; otherwise the font's characters do."""
    for code in languages:
        if form := _FORM_OF_SCRIPT.get(language(code).script):
            return form
    han = frozenset(filter(is_han, present))
    syllables = len(present.intersection(charset("ksx1001")))
    if syllables > min(len(han), _KOREAN_SYLLABLES) and len(han) < len(charset("gb2312")):
        return "ko"
    has_kana = not present.isdisjoint(charset("kana"))

    def fit(form: HanForm) -> tuple[float, bool]:
        national = frozenset(charset(NATIONAL_SETS[form]))
        shared = len(han & national)
        # A small font is told by the set that holds it, a large one by the set that it fills.
        share = 2.0 if shared > 0.97 * len(national) else round(shared / max(1, len(han)), 2)
        return share, share < 2 and form == "ja" and has_kana

    return max(NATIONAL_SETS, key=fit)
