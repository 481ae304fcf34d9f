"""The company that a new glyph is judged in: its relatives in the font, and running text."""

import unicodedata
from collections import defaultdict
from itertools import cycle, islice

from glyphsmith.charsets.components import decompositions
from glyphsmith.completion.specimens import sample_texts
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Script, script_of
from glyphsmith_services.review.advice import parts

# The letters that designers space against.
_CONTROLS = "nHoOaEeR"
# Plain consonants, with nothing above or below.
_THAI_CARRIERS = "นกอมบทด"
_RELATIVES, _LEAD_IN, _LINE = 6, 14, 150


class Company:
    def __init__(self, own: Face, completed: Face) -> None:
        self._present = completed.chars
        letters = sorted(filter(str.isalpha, own.reference_chars)) or sorted(own.reference_chars)
        letters.sort(key=lambda char: char not in _CONTROLS)
        self._letters = letters
        self._by_script: dict[Script | None, list[str]] = defaultdict(list)
        for char in letters:
            self._by_script[script_of(char)].append(char)

    def relatives(self, char: str) -> list[str]:
        """The designer's letters that have most in common with it, the closest first."""
        left, found = list(self._kin(char)), list[str]()
        # A character such as 明 counts as one component, but is best seen beside 日 and 月.
        wanted = unshown = parts(char).union(decompositions()[char][1] if _has_parts(char) else ())
        script = script_of(char)
        while left and len(found) < _RELATIVES:
            best = max(left, key=lambda c: (len(parts(c) & unshown), len(parts(c) & wanted)))
            found.append(best)
            left.remove(best)
            unshown -= parts(best)
            # Once its parts are shown, a letter is best seen among the controls.
            if not unshown and not (script and script.is_square):
                wanted = unshown
        return list(islice(cycle(found), _RELATIVES))

    def lineup(self, char: str) -> str:
        """The character in the middle of its relatives."""
        relatives = self.relatives(char)
        return "".join([*relatives[-2::-2], self._carrier(char), char, *relatives[1::2]])

    def passage(self, char: str) -> str:
        """Real text that has the character early on, or else text with it put into the words."""
        if text := self._sample({char}):
            start = text.rfind(" ", 0, max(0, text.index(char) - _LEAD_IN // 2)) + 1
            start = max(start, text.index(char) - 2 * _LEAD_IN)
            while start and _needs_carrier(text[start]):
                start -= 1
            return _filled(f"{text[start:]} {text[:start]}")
        kin = self._kin(char)
        text = self._sample(set(kin[:500])) or " ".join(
            "".join(kin[start : start + 4]) for start in range(0, min(len(kin), _LINE), 4)
        )
        pieces = (_filled(text)[start : start + _LEAD_IN] for start in range(0, _LINE, _LEAD_IN))
        return "".join(_with(char, piece) for piece in pieces)

    def _carrier(self, char: str) -> str:
        """A Thai mark sits on a Thai consonant, even if the designer has drawn none."""
        if script_of(char) is not Script.THAI or not _needs_carrier(char):
            return ""
        return next((letter for letter in _THAI_CARRIERS if letter in self._present), "")

    def _kin(self, char: str) -> list[str]:
        return self._by_script.get(script_of(char)) or self._letters

    def _sample(self, chars: set[str]) -> str:
        return next((text for _, text in sample_texts(chars, self._present)), "")


def _has_parts(char: str) -> bool:
    return script_of(char) is Script.HAN and char in decompositions()


def _needs_carrier(char: str) -> bool:
    return unicodedata.category(unicodedata.normalize("NFKD", char)[0]) == "Mn"


def _filled(text: str) -> str:
    return "".join(islice(cycle(" ".join(text.split()) + " "), _LINE))


def _with(char: str, piece: str) -> str:
    """After a letter, where a mark has something to sit on."""
    after = next((n + 1 for n, other in enumerate(piece) if n and other.isalpha()), 0)
    return piece[:after] + char + piece[after:]
