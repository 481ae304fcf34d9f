"""A font or a picture, as a function that scores any face against it from 0 to 1."""

from collections import Counter
from collections.abc import Callable
from string import ascii_letters

from fontTools.misc.transform import Transform
from fontTools.unicodedata import script

from glyphsmith.errors import FontError
from glyphsmith.fonts.face import Face
from glyphsmith.similarity.overlap import mean_overlap, outlines_of, plates

# None for a face that lacks the letters to compare.
Scorer = Callable[[Face], float | None]

_MOST_LETTERS = 26
_SAMPLE = "Many of these lines were set in April, when a good judge took up the baker’s case"


def font_scorer(query: Face) -> Scorer:
    """By the overlap of letters of the script that the font has most of."""
    letters = sorted(filter(str.isalpha, query.reference_chars))
    if not letters:
        raise FontError("the font has no letters to compare")
    main = Counter(map(script, letters)).most_common(1)[0][0]
    letters = [char for char in letters if script(char) == main]
    # Few fonts share the rare letters of an alphabet, or the rare half of a large script.
    plain = [char for char in ascii_letters if char in query.reference_chars]
    if len(letters) < 2000 and len(plain) >= _MOST_LETTERS:
        letters = plain
    elif len(letters) >= 2000:
        letters = _commonest(letters) or letters
    own = outlines_of(query, letters[:: -(-len(letters) // _MOST_LETTERS)])

    def score(face: Face) -> float | None:
        theirs = outlines_of(face, own)
        if 2 * len(theirs) < len(own):
            return None
        return mean_overlap(wanted, plates(theirs, "".join(own)))

    wanted = plates(own, "".join(own))
    return score


def picture_scorer(name: str, picture: bytes) -> Scorer:
    """By the line reader's signatures of the picture, and of a line set in the face."""
    from glyphsmith.capture.cutouts import Cutout
    from glyphsmith.capture.impressions import read_row
    from glyphsmith.capture.origins import read_line
    from glyphsmith.capture.typesetting import set_line

    wanted = read_line(picture, name).signature

    def score(face: Face) -> float | None:
        if not all(char in face.glyph_ids for char in _SAMPLE if char.isalpha()):
            return None
        text = "".join(char for char in _SAMPLE if char in face.glyph_ids)
        if not (line := set_line(face, text, Transform().scale(48))).any():
            return None
        return float(1 + read_row(Cutout(line).cropped().ink).signature @ wanted) / 2

    return score


def _commonest(letters: list[str]) -> list[str]:
    """Those that every national set of their script holds."""
    from glyphsmith.charsets.catalog import charset

    han = set(charset("gb2312")).intersection(charset("big5"), charset("jis0208"))
    return sorted(han.union(charset("ksx1001")).intersection(letters))
