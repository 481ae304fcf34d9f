"""The `similar` verb."""

from dataclasses import dataclass
from pathlib import Path

from glyphsmith.api import StrPath
from glyphsmith.engine import Progress, no_progress
from glyphsmith.errors import InputError

_FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")
_PICTURE_SIGNATURES = (b"\x89PNG", b"\xff\xd8")


@dataclass(frozen=True)
class Match:
    # Inside the library, and the face's place in a collection.
    file: str
    face: int
    name: str
    # From 0 to 1. Scores of font queries and of picture queries are not comparable.
    score: float


@dataclass(frozen=True)
class Ranking:
    matches: tuple[Match, ...]
    # For each file that was not compared, why.
    skipped: dict[str, str]


def similar(
    query: StrPath, library: StrPath, *, count: int = 5, progress: Progress = no_progress
) -> Ranking:
    """The `count` faces under the folder `library` that are most like `query`, best first.

    `query` is a font, or a picture of one line of text.
    """
    from glyphsmith.completion.original import Original
    from glyphsmith.fonts.container import open_font
    from glyphsmith.similarity.queries import font_scorer, picture_scorer

    if count < 1:
        raise InputError(f"the count of fonts must be at least 1, not {count}")
    files, data = font_files(Path(library)), Original(Path(query)).read()
    if data.startswith(_PICTURE_SIGNATURES):
        score = picture_scorer(str(query), data)
    else:
        try:
            score = font_scorer(open_font(data).faces[0])
        except InputError as error:
            raise InputError(f"{query} is no PNG or JPEG picture, and {error}") from error
    matches, skipped = [], {}
    for done, path in enumerate(files, 1):
        file = path.relative_to(library).as_posix()
        try:
            scores = [(f, score(f)) for f in open_font(Original(path).read()).faces]
            found = [
                Match(file, face.index, f"{face.family} {face.style}", round(value, 3))
                for face, value in scores
                if value is not None
            ]
            if not found:
                raise InputError("it lacks the letters to compare")
            matches += found
        except InputError as error:
            skipped[file] = str(error)
        progress("comparing", done, len(files))
    if not matches:
        file, reason = next(iter(skipped.items()))
        raise InputError(f"no font in {library} can be compared ({file}: {reason})")
    return Ranking(tuple(sorted(matches, key=lambda match: -match.score)[:count]), skipped)


def font_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    files = sorted(
        p for p in folder.rglob("*") if p.suffix.lower() in _FONT_SUFFIXES and p.is_file()
    )
    if not files:
        raise InputError(f"{folder} holds no fonts")
    return files
