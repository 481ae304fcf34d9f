"""`glyphsmith dataset build`: choose a library's faces, and render each beside a fitted source."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from glyphsmith.charsets.components import components
from glyphsmith.cores import spread
from glyphsmith.engine import Progress, no_progress
from glyphsmith.errors import InputError
from glyphsmith.imaging.canvas import Script
from glyphsmith.storage import Store, checksum
from glyphsmith_training.curation.catalogue import Entry
from glyphsmith_training.curation.library import Library, is_library, open_library
from glyphsmith_training.curation.scanning import scan
from glyphsmith_training.datasets import provenance
from glyphsmith_training.datasets.manifest import MANIFEST_KEY, Manifest, ShardEntry
from glyphsmith_training.datasets.rendering import Rendered, render
from glyphsmith_training.datasets.selection import Criteria, Selection
from glyphsmith_training.datasets.workers import Workers


@dataclass(frozen=True)
class BuildConfig:
    glyphs_per_script: int = 600
    test_share: float = 0.08
    criteria: Criteria = field(default_factory=Criteria)


def build_dataset(
    folders: Sequence[Path],
    store: Store,
    config: BuildConfig,
    progress: Progress = no_progress,
    workers: Workers = spread,
) -> Manifest:
    """`folders` hold fonts, or are one library."""
    if store.exists(MANIFEST_KEY):
        raise InputError(f"{store.uri} already holds a dataset; choose another place")
    with _library(folders, workers, progress) as library:
        selection = Selection(library, config.criteria)
    shards: list[ShardEntry] = []
    done = 0
    while wave := selection.wave():
        total, rendered = (
            done + len(wave),
            workers(partial(render, config.glyphs_per_script), wave, 1),
        )
        for entry, outcomes in zip(wave, rendered, strict=True):
            shards += _stored(entry, outcomes, selection, store)
            progress("rendering", done := done + 1, total)
    if not shards:
        why = next((f" ({each.file}: {each.reason})" for each in selection.rejected), "")
        raise InputError(f"no face is usable{why}" if why else "there is no font file to read")
    tested = provenance.held_out([(s.family, s.script) for s in shards], config.test_share)
    chars = sorted({char for shard in shards for char in shard.chars})
    manifest = Manifest(
        shards=tuple(
            s.model_copy(update={"split": "test"}) if s.family in tested else s for s in shards
        ),
        components={char: components(char) for char in chars},
        rejected=tuple(selection.rejected),
    )
    store.write(MANIFEST_KEY, manifest.model_dump_json().encode())
    return manifest


@contextmanager
def _library(folders: Sequence[Path], workers: Workers, progress: Progress) -> Iterator[Library]:
    if any(map(is_library, folders)):
        if len(folders) > 1:
            raise InputError(
                "give one library, or folders of fonts; `dataset scan` adds to a library"
            )
        with open_library(folders[0]) as library:
            yield library
        return
    with TemporaryDirectory() as scratch, open_library(Path(scratch), create=True) as library:
        scan(folders, library, workers, progress)
        yield library


def _stored(
    entry: Entry, outcomes: dict[Script, Rendered | str], selection: Selection, store: Store
) -> list[ShardEntry]:
    shards, wrong = [], dict(entry.wrong_glyphs)
    for script, outcome in outcomes.items():
        if isinstance(outcome, str):
            selection.reject(entry, outcome, script)
            continue
        digest = checksum(outcome.data)
        store.write(key := f"shards/{digest[:24]}.safetensors", outcome.data)
        wrong |= outcome.wrong_glyphs
        shards.append(
            ShardEntry(
                key=key,
                checksum=digest,
                file=entry.file,
                face=entry.identity.name,
                family=entry.identity.family,
                licence=entry.licence,
                split="train",
                script=script,
                chars=outcome.chars,
                source=outcome.source,
                frame=outcome.frame,
                tags=selection.tags.get(entry.identity.face, {}),
            )
        )
    if shards:
        selection.keep(entry)
        for char, reason in wrong.items():
            selection.reject(entry, f"only {char!r}, which is {reason}")
    return shards
