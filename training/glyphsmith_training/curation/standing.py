"""Where a library stands, in a few lines or face by face."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from glyphsmith_training.curation.audit import audit_of
from glyphsmith_training.curation.gallery import tags_of
from glyphsmith_training.curation.library import Library
from glyphsmith_training.curation.specimens import WRITINGS

_LINE = (
    "{usable:,} usable, {duplicates:,} duplicated, {broken:,} against the rules, "
    "{unusable:,} judged unusable"
)
_LATIN_LINE = "  of the usable, {diacritics:,} have diacritics and {wrong:,} have wrong glyphs"


def summary(library: Library) -> Iterator[str]:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for entry, fault in library.judged():
        tally = tallies[entry.writing]
        if fault:
            tally["broken" if entry.fault else "unusable"] += 1
        elif entry.original != entry.number:
            tally["duplicates"] += 1
        else:
            tally["usable"] += 1
            tally["diacritics"] += entry.diacritics
            tally["wrong"] += bool(entry.wrong_glyphs)
    for writing in filter(tallies.__contains__, WRITINGS):
        yield f"{writing}: {_LINE.format_map(tallies[writing])}"
        if writing == "latin":
            yield _LATIN_LINE.format_map(tallies[writing])
        if library.rounds[writing] or library.verdicts(writing):
            yield f"  rounds: {library.rounds[writing]}; {audit_of(library, writing)}"
    if unread := sum(1 for _ in library.catalogue.unread_files()):
        yield f"files with nothing to train on: {unread:,}"
    if not tallies and not unread:
        yield "The library has no fonts."


def records(library: Library) -> Iterator[dict[str, object]]:
    tags = tags_of(library)
    for entry, fault in library.judged():
        original = next(library.catalogue.entries("number = ?", entry.original))
        yield {
            "file": entry.file,
            "face": entry.identity.name,
            "writing": entry.writing,
            "usable": not fault,
            "reason": fault,
            "duplicate_of": None if original.number == entry.number else original.file,
            "wrong_glyphs": entry.wrong_glyphs,
            "diacritics": entry.diacritics,
            "tags": tags.get(entry.identity.face, {}),
        }
    for file, reason in library.catalogue.unread_files():
        yield {"file": file, "usable": False, "reason": reason}
