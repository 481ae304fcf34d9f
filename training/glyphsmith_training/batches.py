"""Batches drawn from a dataset by (seed, rank, step), so a resumed run sees what it would have."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from glyphsmith.errors import InputError
from glyphsmith.imaging.canvas import Script
from glyphsmith.storage import Store, checksum
from glyphsmith_training.datasets.manifest import ShardEntry, read_manifest
from glyphsmith_training.datasets.shard import Shard
from glyphsmith_training.synthetic_styles import restyle

# Each glyph is drawn with the other four of its font as references.
GLYPHS_PER_FONT = 5
_SCRIPT_SHARES = {
    Script.HANGUL: 0.32,
    Script.HAN: 0.34,
    Script.KANA: 0.04,
    Script.UPPER: 0.13,
    Script.LOWER: 0.15,
    Script.THAI: 0.02,
}
# How often one glyph comes from another script, as when a font has not begun the one asked for.
_CROSS_SCRIPT = 0.15
_SHARDS_IN_MEMORY = 2048


@dataclass(frozen=True)
class Batch:
    sources: Tensor
    targets: Tensor
    fonts: Tensor
    components: list[list[int]]


class Batches:
    def __init__(self, store: Store, rank: int = 0, workers: int = 1) -> None:
        manifest = read_manifest(store)
        shards = [shard for shard in manifest.shards if shard.split == "train"]
        self.fingerprint = checksum("".join(shard.checksum for shard in shards).encode())
        self._store, self._rank = store, rank
        self._font_ids = _numbered({_font(shard) for shard in shards})
        if len(self._font_ids) < workers:
            raise InputError(
                f"{len(self._font_ids)} training faces are too few for {workers} workers"
            )
        component_ids = _numbered({p for parts in manifest.components.values() for p in parts})
        self.font_count, self.component_count = len(self._font_ids), len(component_ids)
        self._components = {
            char: [component_ids[part] for part in parts]
            for char, parts in manifest.components.items()
        }
        # A worker reads only its own share of the faces.
        self._shards = [s for s in shards if self._font_ids[_font(s)] % workers == rank]
        self._odds = _odds(self._shards)
        self._siblings = defaultdict(list)
        for shard in self._shards:
            self._siblings[_font(shard)].append(shard)
        self._open = lru_cache(_SHARDS_IN_MEMORY)(self._read)

    def draw(self, seed: int, step: int, fonts: int) -> Batch:
        random = np.random.default_rng([seed, self._rank, step])
        sources, targets, font_ids, components = [], [], [], []
        for index in random.choice(len(self._shards), fonts, p=self._odds):
            picks = self._pick(self._shards[index], random)
            pairs = [self._open(shard.key, shard.checksum).pair(i) for shard, i in picks]
            plain, own = torch.from_numpy(np.stack(pairs)).split(1, 1)
            sources.append(plain)
            targets.append(restyle(own, random))
            font_ids += [self._font_ids[_font(shard)] for shard, _ in picks]
            components += [self._components[shard.chars[i]] for shard, i in picks]
        return Batch(torch.cat(sources), torch.cat(targets), torch.tensor(font_ids), components)

    def _pick(self, shard: ShardEntry, random: np.random.Generator) -> list[tuple[ShardEntry, int]]:
        picks = [(shard, i) for i in random.choice(len(shard.chars), GLYPHS_PER_FONT, False)]
        others = [other for other in self._siblings[_font(shard)] if other is not shard]
        if others and random.random() < _CROSS_SCRIPT:
            other = others[random.integers(len(others))]
            picks[0] = (other, random.integers(len(other.chars)))
        return picks

    def _read(self, key: str, expected: str) -> Shard:
        if checksum(data := self._store.read(key)) != expected:
            raise InputError(f"{key} in {self._store.uri} does not match the manifest")
        return Shard(data)


def _font(shard: ShardEntry) -> str:
    return f"{shard.file}/{shard.face}"


def _numbered(names: set[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(sorted(names))}


def _odds(shards: list[ShardEntry]) -> list[float]:
    """Scripts get fixed shares, and a family of many faces counts for little more than one."""
    faces = Counter((shard.script, shard.family) for shard in shards)
    weights = [faces[shard.script, shard.family] ** -0.6 for shard in shards]
    totals: dict[Script, float] = defaultdict(float)
    for shard, weight in zip(shards, weights, strict=True):
        totals[shard.script] += weight
    whole = sum(_SCRIPT_SHARES[script] for script in totals)
    return [
        weight / totals[shard.script] * _SCRIPT_SHARES[shard.script] / whole
        for shard, weight in zip(shards, weights, strict=True)
    ]
