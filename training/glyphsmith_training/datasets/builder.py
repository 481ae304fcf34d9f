"""`glyphsmith dataset build`: screen each face, fit a source to it, and render both."""

import random
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from glyphsmith.charsets.components import components
from glyphsmith.charsets.han_forms import han_form
from glyphsmith.engine import Progress, no_progress
from glyphsmith.errors import InputError
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Script
from glyphsmith.imaging.fitting import fit_source
from glyphsmith.imaging.rasteriser import Rasteriser
from glyphsmith.imaging.sources import Source
from glyphsmith.storage import Store, checksum
from glyphsmith_training.datasets import provenance
from glyphsmith_training.datasets.manifest import MANIFEST_KEY, Manifest, Rejection, ShardEntry
from glyphsmith_training.datasets.repertoire import candidates
from glyphsmith_training.datasets.screening import Lookalikes, alphabet_fault, distinct
from glyphsmith_training.datasets.shard import pack_shard

_FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")
_PROBES = 10
_FEWEST_GLYPHS = 20
# Below this, the glyphs are not the characters that they claim to be.
_LEAST_AGREEMENT = 0.6


@dataclass(frozen=True)
class BuildConfig:
    glyphs_per_script: int = 600
    faces_per_family: int = 6
    test_share: float = 0.08
    permissive_only: bool = False


class _UnusableError(Exception):
    """Why one script of one face is left out."""


def build_dataset(
    folders: Sequence[Path], store: Store, config: BuildConfig, progress: Progress = no_progress
) -> Manifest:
    if store.exists(MANIFEST_KEY):
        raise InputError(f"{store.uri} already holds a dataset; choose another place")
    files = list(font_files(folders))
    # A fixed shuffle, so the faces kept from a large family are not all neighbours in weight.
    files.sort(key=lambda file: (zlib.crc32(file[1].name.encode()), file[1]))
    builder = _Builder(store, config)
    for done, (root, path) in enumerate(files, 1):
        builder.add_file(root, path)
        progress("rendering", done, len(files))
    if not builder.shards:
        why = (
            f" ({builder.rejected[0].file}: {builder.rejected[0].reason})"
            if builder.rejected
            else ""
        )
        raise InputError(f"none of the {len(files)} font files is usable{why}")
    chars = sorted({char for shard in builder.shards for char in shard.chars})
    manifest = Manifest(
        shards=tuple(builder.shards),
        components={char: components(char) for char in chars},
        rejected=tuple(builder.rejected),
    )
    store.write(MANIFEST_KEY, manifest.model_dump_json().encode())
    return manifest


def font_files(folders: Sequence[Path]) -> Iterator[tuple[Path, Path]]:
    for folder in folders:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder")
        for path in folder.rglob("*"):
            if path.suffix.lower() in _FONT_SUFFIXES and path.is_file():
                yield folder, path


class _Builder:
    def __init__(self, store: Store, config: BuildConfig) -> None:
        self.shards: list[ShardEntry] = []
        self.rejected: list[Rejection] = []
        self._store, self._config = store, config
        self._lookalikes = Lookalikes()
        self._kept: Counter[tuple[str, Script]] = Counter()

    def add_file(self, root: Path, path: Path) -> None:
        file = path.relative_to(root).as_posix()
        try:
            for face in open_font(path.read_bytes()).faces:
                self._add_face(face, file, provenance.licence_of(face, path, root))
        except (InputError, OSError) as error:
            self.rejected.append(Rejection(file=file, reason=str(error)))

    def _add_face(self, face: Face, file: str, licence: str) -> None:
        if self._config.permissive_only and licence not in provenance.PERMISSIVE_LICENCES:
            raise InputError(f"its licence is {licence}")
        form = han_form((), face.chars)
        for script in Script:
            chars = candidates(script, form, face.reference_chars)
            try:
                if len(chars) >= _FEWEST_GLYPHS:
                    self._add_script(face, Source(script, han_form=form), chars, file, licence)
            except _UnusableError as reason:
                self.rejected.append(Rejection(file=file, reason=f"{script}: {reason}"))

    def _add_script(
        self, face: Face, plain: Source, chars: list[str], file: str, licence: str
    ) -> None:
        family, script = provenance.family_of(face), plain.script
        if self._kept[family, script] >= self._config.faces_per_family:
            raise _UnusableError("its family has enough faces")
        font = Rasteriser(face.sfnt, face.index)
        if script in (Script.UPPER, Script.LOWER) and (fault := alphabet_fault(font)):
            raise _UnusableError(fault)
        probes = [char for char in chars[: 2 * _PROBES] if plain.draws(char)][:_PROBES]
        fit = fit_source(font, script, probes, plain.han_form)
        if fit.agreement < _LEAST_AGREEMENT:
            raise _UnusableError("its glyphs do not look like their characters")
        shapes = np.stack([font.render(char, script, fit.frame) for char in probes])
        if twin := self._lookalikes.earlier(file, "".join(probes), shapes):
            raise _UnusableError(f"a duplicate of {twin}")

        random.Random(file).shuffle(chars)
        chars = [char for char in chars[: self._config.glyphs_per_script] if fit.source.draws(char)]
        targets = np.stack([font.render(char, script, fit.frame) for char in chars])
        keep = distinct(targets)
        if len(keep) < min(_FEWEST_GLYPHS, self._config.glyphs_per_script):
            raise _UnusableError("its glyphs are blank or identical")
        data = pack_shard(np.stack([fit.source.render(chars[i]) for i in keep]), targets[keep])
        digest = checksum(data)
        self._store.write(key := f"shards/{digest[:24]}.safetensors", data)
        self._kept[family, script] += 1
        self.shards.append(
            ShardEntry(
                key=key,
                checksum=digest,
                file=file,
                face=f"{face.family} {face.style}",
                family=family,
                licence=licence,
                split=provenance.split_of(family, self._config.test_share),
                script=script,
                chars="".join(chars[i] for i in keep),
                source=fit.source,
                frame=fit.frame,
            )
        )
