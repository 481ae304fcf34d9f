"""Where a face comes from: its family, its licence, and so its side of the split."""

import re
import zlib
from pathlib import Path

from glyphsmith.fonts.face import Face
from glyphsmith_training.datasets.manifest import Split

# A one-line file that names the licence of every font in its folder and below.
LICENCE_FILE = "LICENCE-ID"
PERMISSIVE_LICENCES = frozenset(
    ["OFL-1.1", "Apache-2.0", "MIT", "BSD-3-Clause", "public-domain"]
) | {"Baekmuk", "mplus", "OGDL-Taiwan-1.0"}
# Copyleft comes first, so a font that mentions two licences is never taken for permissive.
_LICENCE_WORDING = {
    "GPL": r"\bl?gpl|general public licen",
    "OFL-1.1": r"open font licen|\bofl\b",
    "Apache-2.0": r"apache licen|apache\.org/licenses",
    "LPPL": r"gust font licen|latex project public|\blppl\b",
    "MIT": r"\bmit licen",
}
_STYLE_WORDS = re.compile(
    r"\b(thin|hairline|light|book|regular|medium|bold|black|heavy|extra|ultra|semi|demi|italic"
    r"|oblique|condensed|narrow|mono|sc|caps|display|text|ttf|otf)\b"
)


def family_of(face: Face) -> str:
    """The first two words that name no style, so that a superfamily stays in one split."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", face.family).lower()
    words = re.findall(r"[^\W\d_]+", _STYLE_WORDS.sub("", spaced))
    return " ".join(words[:2]) or face.family.lower()


def licence_of(face: Face, path: Path, root: Path) -> str:
    for folder in path.parents:
        if (folder / LICENCE_FILE).is_file():
            return (folder / LICENCE_FILE).read_text("utf-8-sig").strip()
        if folder == root:
            break
    notices = " ".join(face.name(name_id) for name_id in (0, 13, 14)).lower()
    stated = (name for name, wording in _LICENCE_WORDING.items() if re.search(wording, notices))
    return next(stated, "unknown")


def split_of(family: str, test_share: float) -> Split:
    """Depends on the name alone, so adding fonts never moves a family across."""
    return "test" if zlib.crc32(family.encode()) % 1000 < 1000 * test_share else "train"
