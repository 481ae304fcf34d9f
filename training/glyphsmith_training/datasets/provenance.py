"""Where a face comes from: its family, its licence, and so its side of the split."""

import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from glyphsmith.errors import InputError
from glyphsmith.fonts.face import Face

_FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")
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


def check_folders(folders: Sequence[Path]) -> None:
    for folder in folders:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder")


def font_files(folders: Sequence[Path]) -> Iterator[tuple[Path, Path]]:
    """Each font file, after the folder that it was found under."""
    check_folders(folders)
    for folder in folders:
        for parent, _, names in os.walk(folder):
            for name in names:
                if name.lower().endswith(_FONT_SUFFIXES) and (path := Path(parent, name)).is_file():
                    yield folder, path


def family_of(face: Face) -> str:
    """The first two words that name no style, so that a superfamily stays in one split."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", face.family).lower()
    words = re.findall(r"[^\W\d_]+", _STYLE_WORDS.sub("", spaced))
    return " ".join(words[:2]) or face.family.lower()


def declared_licence(path: Path, root: Path) -> str | None:
    for folder in path.parents:
        if (folder / LICENCE_FILE).is_file():
            return (folder / LICENCE_FILE).read_text("utf-8-sig", "replace").strip()
        if folder == root:
            break
    return None


def stated_licence(face: Face) -> str:
    notices = " ".join(face.name(name_id) for name_id in (0, 13, 14)).lower()
    stated = (name for name, wording in _LICENCE_WORDING.items() if re.search(wording, notices))
    return next(stated, "unknown")


def held_out(faces: Iterable[tuple[str, str]], test_share: float) -> set[str]:
    """The test families, given each face's family and script.

    A hash of the name decides, so adding fonts seldom moves a family across. But it can leave a
    script on one side only, and then the family whose hash is nearest the other side goes over.
    """
    members: dict[str, set[str]] = defaultdict(set)
    for family, script in faces:
        members[script].add(family)
    lots = {family: zlib.crc32(family.encode()) % 1000 for f in members.values() for family in f}
    tested = {family for family, lot in lots.items() if lot < 1000 * test_share}
    ranked = [sorted(members[s], key=lambda f: (lots[f], f)) for s in sorted(members)]
    for families in ranked:
        if test_share < 1 and tested.issuperset(families):
            tested.remove(families[-1])
    for families in ranked:
        if test_share > 0 and tested.isdisjoint(families):
            spare = (f for f in families if not any(m <= tested | {f} for m in members.values()))
            tested.update(islice(spare, 1))
    return tested
