"""A library's usable faces in order of family and name, which is the order that they are tagged in.

That order stands for the thesis's chronology: a face's neighbours are its relatives.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glyphsmith_training.curation import pseudolabels
from glyphsmith_training.curation.catalogue import Catalogue, Entry
from glyphsmith_training.curation.features import features_of
from glyphsmith_training.curation.labels import Label
from glyphsmith_training.curation.library import Library
from glyphsmith_training.curation.pictures import Vectors
from glyphsmith_training.curation.pseudolabels import Signs, TagClassifiers
from glyphsmith_training.curation.search import Search

# Who made a tag that no annotator did.
PSEUDOLABEL = "pseudolabel"
_MOST_QUERIED = 300
# For each face and tag, the standing label.
TagLabels = Mapping[str, Mapping[str, Label]]


@dataclass(frozen=True)
class Gallery:
    entries: Sequence[Entry]
    features: Vectors
    search: Search

    @classmethod
    def of(cls, catalogue: Catalogue, entries: Sequence[Entry]) -> "Gallery":
        numbers, words = [e.number for e in entries], [e.identity.words for e in entries]
        features = features_of(catalogue, numbers) if entries else np.zeros((0, 0), np.float32)
        return cls(entries, features, Search(words))

    def signs(self, labels: TagLabels, tags: Sequence[str]) -> Signs:
        signs = np.zeros((len(self.entries), len(tags)), np.int8)
        columns = {tag: column for column, tag in enumerate(tags)}
        for row, entry in enumerate(self.entries):
            for tag, label in labels.get(entry.identity.face, {}).items():
                if tag in columns:
                    signs[row, columns[tag]] = 1 if label.holds else -1
        return signs

    def learn(self, signs: Signs, tags: Sequence[str], seed: int = 0) -> TagClassifiers:
        """Annotators tick far more than they cross, so too few crosses are made up for."""
        random, labels = np.random.default_rng(seed), signs.copy()
        queried, tagged = np.zeros_like(signs), (signs > 0).sum(1) > 0
        for column, tag in enumerate(tags):
            said, hits = signs[:, column], np.array(self.search(tag), int)
            others = np.setdiff1d(np.flatnonzero(said == 0), hits)
            queried[random.permutation(hits)[:_MOST_QUERIED], column] = 1
            # With nothing found, the rest would be queried as lacking the tag against no one.
            if len(hits):
                queried[random.permutation(others)[:_MOST_QUERIED], column] = -1
            if (said < 0).sum() < (said > 0).sum():
                passed_over = others[tagged[others]]
                lacking = passed_over if len(passed_over) else random.permutation(others)
                labels[lacking[: max(len(passed_over), (said > 0).sum())], column] = -1
        return pseudolabels.train(self.features, labels, queried, seed)


def gallery_of(library: Library) -> Gallery:
    """A face is shown in the first of its usable writing systems."""
    faces: dict[str, Entry] = {}
    for entry, fault in library.judged():
        if not fault:
            faces.setdefault(entry.identity.face, entry)
    ordered = sorted(faces.values(), key=lambda e: (e.identity.family, e.identity.name, e.number))
    return Gallery.of(library.catalogue, ordered)


def vocabulary(labels: TagLabels) -> list[str]:
    """The tags that have been ticked, the commonest first."""
    ticked = sorted(tag for tags in labels.values() for tag, label in tags.items() if label.holds)
    return [tag for tag, _ in Counter(ticked).most_common()]


def tags_of(library: Library) -> dict[str, dict[str, str]]:
    """Each usable face's tags, with who made each. A label outranks a classifier."""
    labels = library.labels.tags
    if not (tags := vocabulary(labels)) or not (gallery := gallery_of(library)).entries:
        return {}
    signs = gallery.signs(labels, tags)
    odds = gallery.learn(signs, tags).odds(gallery.features)
    guessed = (odds > 0) & (signs > 0).any(0)
    found = {}
    for entry, row in zip(gallery.entries, np.where(signs, signs > 0, guessed), strict=True):
        said = labels.get(face := entry.identity.face, {})
        held = (tags[column] for column in np.flatnonzero(row))
        found[face] = {tag: said[tag].author if tag in said else PSEUDOLABEL for tag in held}
    return found
