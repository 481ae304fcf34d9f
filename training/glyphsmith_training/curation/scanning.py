"""`glyphsmith dataset scan`: workers render and score each face, and the catalogue keeps it.

Even the list of files lives in the catalogue. So memory does not grow with a library, a scan that
was stopped goes on where it was, and a later one reads only the files that have changed.
"""

import os
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path

import freetype

from glyphsmith.cores import spread
from glyphsmith.engine import Progress, no_progress
from glyphsmith.errors import InputError
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.face import Face
from glyphsmith_training.curation.catalogue import Catalogue, Identity, face_id
from glyphsmith_training.curation.library import Library
from glyphsmith_training.curation.specimens import Specimen, specimens_of
from glyphsmith_training.curation.usability import Classifier
from glyphsmith_training.datasets import provenance
from glyphsmith_training.datasets.workers import Workers

_FILES_AT_HAND, _FILES_PER_TASK, _FILES_PER_COMMIT = 2048, 4, 32
# The names of the family, the style and the face, the maker, and the description.
_SEARCHED_NAMES = (1, 2, 4, 6, 16, 17, 8, 10)
_LONGEST_NAME = 300
_Finding = tuple[Identity, Specimen, float | None]
# A file's path and root, what it holds, and why that is nothing.
_Outcome = tuple[Path, Path, list[_Finding], str]


def scan(
    folders: Sequence[Path],
    library: Library,
    workers: Workers = spread,
    progress: Progress = no_progress,
) -> None:
    catalogue, database = library.catalogue, library.catalogue.database
    with database.transaction():
        _list_files(folders, catalogue)
    total, done = database.value("SELECT count(*) FROM files WHERE error IS NULL"), 0
    classifiers = {writing: each.pack() for writing, each in library.classifiers.items()}
    work = partial(_read_files, classifiers)
    found = chain.from_iterable(workers(work, f, _FILES_PER_TASK) for f in _unscanned(catalogue))
    while outcomes := list(islice(found, _FILES_PER_COMMIT)):
        with database.transaction():
            for path, root, findings, error in outcomes:
                for finding in findings:
                    catalogue.add(path, root, *finding)
                database.run("UPDATE files SET error = ? WHERE path = ?", error, bytes(path))
        progress("scanning", done := done + len(outcomes), total)
    library.catch_up()


def _list_files(folders: Sequence[Path], catalogue: Catalogue) -> None:
    database = catalogue.database
    for root, path in provenance.font_files([folder.resolve() for folder in folders]):
        stamp = _stamp(path)
        if database.value("SELECT stamp FROM files WHERE path = ?", bytes(path)) != stamp:
            catalogue.forget(path)
            # A fixed shuffle, so the faces kept from a large family are not neighbours in weight.
            row = bytes(path), bytes(root), zlib.crc32(os.fsencode(path.name)), stamp
            database.run("INSERT INTO files VALUES (?, ?, ?, ?, NULL)", *row)
    query = "SELECT path, stamp FROM files"
    known = ((Path(os.fsdecode(path)), stamp) for path, stamp in database.rows(query))
    for path in [path for path, stamp in known if _stamp(path) != stamp]:
        catalogue.forget(path)


def _stamp(path: Path) -> str:
    """It changes when the file does."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_mode}"


def _unscanned(catalogue: Catalogue) -> Iterator[list[tuple[Path, Path]]]:
    query = f"""SELECT rank, path, root FROM files WHERE error IS NULL AND (rank, path) > (?, ?)
        ORDER BY rank, path LIMIT {_FILES_AT_HAND}"""
    rows = [(-1, b"", b"")]
    while rows := list(catalogue.database.rows(query, *rows[-1][:2])):
        yield [(Path(os.fsdecode(path)), Path(os.fsdecode(root))) for _, path, root in rows]


def _read_files(packed: Mapping[str, bytes], files: Sequence[tuple[Path, Path]]) -> list[_Outcome]:
    classifiers = {writing: Classifier.unpack(data) for writing, data in packed.items()}
    outcomes: list[_Outcome] = []
    for path, root in files:
        try:
            found = list(_findings(path, classifiers))
            error = "" if found else "it has too few letters of any script that is trained on"
        except (InputError, freetype.FT_Exception) as refusal:
            found, error = [], str(refusal)
        except OSError as failure:
            found, error = [], f"cannot read it: {failure.strerror}"
        outcomes.append((path, root, found, error))
    return outcomes


def _findings(path: Path, classifiers: Mapping[str, Classifier]) -> Iterator[_Finding]:
    for face in open_font(data := path.read_bytes()).faces:
        identity = _identity(face, face_id(data, face.index), path)
        for specimen in specimens_of(face):
            if specimen.fault:
                yield identity, specimen, None
            else:
                (score,) = classifiers[specimen.writing].score(specimen.pictures[None])
                yield identity, specimen, float(score)


def _identity(face: Face, key: str, path: Path) -> Identity:
    stem = os.fsencode(path.stem).decode(errors="replace")
    names = dict.fromkeys([stem, *(face.name(n)[:_LONGEST_NAME] for n in _SEARCHED_NAMES)])
    family, licence = provenance.family_of(face), provenance.stated_licence(face)
    return Identity(
        key, face.index, f"{face.family} {face.style}", family, licence, " ".join(names)
    )
