"""Batches drawn from a dataset by (seed, rank, step), so a resumed run sees what it would have."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import torch
from torch import Tensor

from glyphsmith.errors import InputError
from glyphsmith.imaging.canvas import Script
from glyphsmith.model.reconstruction import Lesson
from glyphsmith.storage import Store, checksum
from glyphsmith_training.datasets.manifest import ShardEntry, read_manifest
from glyphsmith_training.datasets.shard import Shard
from glyphsmith_training.synthetic_styles import restyle

# Each glyph is drawn with the other four of its font as references.
GLYPHS_PER_FONT = 5
# In the paper's batch, a target has this many glyphs of its font, and as many of its character.
SHOWN = 3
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
_Pick = tuple[ShardEntry, int]


@dataclass(frozen=True)
class Batch:
    lesson: Lesson
    fonts: Tensor
    components: list[list[int]]


@dataclass(frozen=True)
class Glyphs:
    images: Tensor
    fonts: Tensor
    components: list[list[int]]


@dataclass(frozen=True)
class Crossings:
    """The paper's batch."""

    targets: Glyphs
    chars: Tensor
    # For each target in turn: others of its font, then its character in other fonts.
    shown: Glyphs


class Batches:
    def __init__(
        self,
        store: Store,
        rank: int = 0,
        workers: int = 1,
        without: Collection[Script] = (),
        character_labels: bool = False,
    ) -> None:
        manifest = read_manifest(store)
        shards = [shard for shard in manifest.shards if shard.split == "train"]
        self.fingerprint = checksum("".join(shard.checksum for shard in shards).encode())
        shards = [shard for shard in shards if shard.script not in without]
        self._store, self._rank = store, rank
        self._font_ids = _numbered({_font(shard) for shard in shards})
        if len(self._font_ids) < workers:
            raise InputError(
                f"{len(self._font_ids)} training faces are too few for {workers} workers"
            )
        labels = {
            c: (c,) if character_labels else parts for c, parts in manifest.components.items()
        }
        component_ids = _numbered({part for parts in labels.values() for part in parts})
        self._components = {c: [component_ids[part] for part in labels[c]] for c in labels}
        self._char_ids = _numbered(set(labels))
        self.font_count, self.char_count = len(self._font_ids), len(labels)
        self.component_count = len(component_ids)
        # A worker reads only its own share of the faces.
        self._shards = [s for s in shards if self._font_ids[_font(s)] % workers == rank]
        self._odds = _odds(self._shards)
        self._siblings = defaultdict(list)
        for shard in self._shards:
            self._siblings[_font(shard)].append(shard)
        self._open = lru_cache(_SHARDS_IN_MEMORY)(self._read)

    def draw(self, seed: int, step: int, fonts: int, device: str = "cpu") -> Batch:
        """Registered here, and so always in float32."""
        random = np.random.default_rng([seed, self._rank, step])
        sources, targets, picks = [], [], []
        for index in random.choice(len(self._shards), fonts, p=self._odds):
            picks += self._pick(self._shards[index], random)
            plain, own = self._pairs(picks[-GLYPHS_PER_FONT:]).split(1, 1)
            sources.append(plain)
            targets.append(restyle(own, random))
        lesson = Lesson.of(torch.cat(sources).to(device), torch.cat(targets).to(device))
        return Batch(lesson, *self._labels(picks, device))

    def draw_crossings(self, seed: int, step: int, count: int, device: str = "cpu") -> Crossings:
        random = np.random.default_rng([seed, self._rank, step])
        shards, odds = self._crossable
        targets, shown = [], []
        for index in random.choice(len(shards), count, p=odds):
            shard = shards[index]
            row = random.choice([i for i, c in enumerate(shard.chars) if len(self._drawers[c]) > 1])
            targets.append((shard, row))
            same_font = [(shard, i) for i in range(len(shard.chars)) if i != row]
            same_char = [pick for pick in self._drawers[shard.chars[row]] if pick[0] is not shard]
            for picks in (same_font, same_char):
                shown += [picks[i] for i in random.choice(len(picks), SHOWN, len(picks) < SHOWN)]
        chars = torch.tensor(
            [self._char_ids[shard.chars[i]] for shard, i in targets], device=device
        )
        return Crossings(self._glyphs(targets, device), chars, self._glyphs(shown, device))

    @cached_property
    def _drawers(self) -> dict[str, list[_Pick]]:
        """Everywhere that each character is drawn."""
        drawers = defaultdict(list)
        for shard in self._shards:
            for row, char in enumerate(shard.chars):
                drawers[char].append((shard, row))
        return drawers

    @cached_property
    def _crossable(self) -> tuple[list[ShardEntry], list[float]]:
        shards = [s for s in self._shards if any(len(self._drawers[c]) > 1 for c in s.chars)]
        if not shards:
            raise InputError("the paper preset needs two faces per worker that share a character")
        return shards, _odds(shards)

    def _glyphs(self, picks: Sequence[_Pick], device: str) -> Glyphs:
        return Glyphs(self._pairs(picks)[:, 1:].to(device), *self._labels(picks, device))

    def _pairs(self, picks: Sequence[_Pick]) -> Tensor:
        pairs = [self._open(shard.key, shard.checksum).pair(i) for shard, i in picks]
        return torch.from_numpy(np.stack(pairs))

    def _labels(self, picks: Sequence[_Pick], device: str) -> tuple[Tensor, list[list[int]]]:
        fonts = torch.tensor([self._font_ids[_font(shard)] for shard, _ in picks], device=device)
        return fonts, [self._components[shard.chars[i]] for shard, i in picks]

    def _pick(self, shard: ShardEntry, random: np.random.Generator) -> list[_Pick]:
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
