"""Suggestions and pseudolabels, with a simulated annotator.

    python benchmarks/curation/tags.py LIBRARY

Each seed splits the families in three, and one part is tested on.
"""

import argparse
from pathlib import Path

import numpy as np
import truth

from glyphsmith_training.curation import pseudolabels, suggestions
from glyphsmith_training.curation.gallery import Gallery, vocabulary
from glyphsmith_training.curation.labels import Label
from glyphsmith_training.curation.library import open_library
from glyphsmith_training.curation.search import Search

METHODS = ("none", "commonest", "local", "RBM", "both")
# The tags that describe a look and have enough faces.
LEARNED = ["sans", "serif", "monospace", "handwriting", "italic", "bold", "light", "condensed"]


def part(gallery, rows):
    entries = [gallery.entries[row] for row in rows]
    return Gallery(entries, gallery.features[rows], Search([e.identity.words for e in entries]))


def typing(tag, known):
    """The key that opens the field, letters until the tag is the first completion, and Enter."""
    typed = (n for n in range(1, len(tag)) if suggestions.completions(tag[:n], known)[:1] == [tag])
    return next(typed, len(tag)) + 2


def actions(method, suggester, known, wanted):
    """Goes through the faces in order, ticking what is right and typing what is not offered."""
    said, total = {}, 0
    for position, tags in wanted.items():
        said[position] = ticked = {}
        near = suggestions.neighbourhood(position, max(wanted) + 1)
        nearby = suggestions.local(position, {other: said.get(other, {}) for other in near})
        while missing := sorted(tags - ticked.keys()):
            learned = suggester.ranked(position, ticked) if method in ("RBM", "both") else []
            learned = known if method == "commonest" else learned
            local = nearby if method in ("local", "both") else []
            offered = suggestions.mixed(position, learned, local, ticked)
            tag = next((tag for tag in offered if tag in missing), missing[0])
            ticked[tag] = True
            total += 1 if tag in offered else typing(tag, known)
    return total / sum(map(len, wanted.values()))


def suggestion_costs(gallery, tags, tested, seed):
    """The other families have been tagged already."""
    labels = {
        face: {tag: Label(face, "tag", tag, True, "simulated") for tag in tags[row]}
        for row in np.flatnonzero(~tested)
        for face in [gallery.entries[row].identity.face]
    }
    order = np.argsort(tested, kind="stable")
    suggester = suggestions.Suggester(part(gallery, order), labels, seed)
    wanted = {position: tags[row] for position, row in enumerate(order) if tested[row]}
    return [actions(method, suggester, vocabulary(labels), wanted) for method in METHODS]


def pseudolabel_scores(gallery, has, tested, count, seed):
    """Mean balanced accuracy and F1, from `count` ticks and `count` crosses of each tag."""
    random, pool = np.random.default_rng(seed), part(gallery, np.flatnonzero(~tested))
    signs = np.zeros(has[~tested].shape, np.int8)
    for column, holds in enumerate(has[~tested].T):
        for sign, members in ((1, holds), (-1, ~holds)):
            signs[random.permutation(np.flatnonzero(members))[:count], column] = sign
    alone = pseudolabels.train(pool.features, signs, np.zeros_like(signs))
    for classifiers in (alone, pool.learn(signs, LEARNED, seed)):
        found, true = classifiers.odds(gallery.features[tested]) > 0, has[tested]
        # A rare tag may have no face among the tested families.
        found, true = found[:, true.any(0)], true[:, true.any(0)]
        balanced = np.mean(found, 0, where=true) / 2 + np.mean(~found, 0, where=~true) / 2
        yield balanced.mean(), np.mean(2 * (found & true).sum(0) / (found.sum(0) + true.sum(0)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    with open_library(parser.parse_args().library) as library:
        entries = sorted(
            truth.labelled(library), key=lambda e: (e.identity.family, e.identity.name)
        )
        entries, tags = zip(*((e, t) for e in entries if (t := truth.true_tags(e))), strict=True)
        gallery = Gallery.of(library.catalogue, entries)
    print(f"{len(entries)} faces, {len(set().union(*tags))} tags, {sum(map(len, tags))} ticks")
    splits = [(truth.folds(entries, 3, seed) == 0, seed) for seed in truth.SEEDS]
    costs = np.array([suggestion_costs(gallery, tags, *split) for split in splits])
    for method, mean, spread in zip(METHODS, costs.mean(0), costs.std(0), strict=True):
        print(f"{method}: {mean:.2f} ± {spread:.2f} actions for each correct tag")
    has = np.array([[tag in each for tag in LEARNED] for each in tags])
    for count in (1, 5, 20):
        found = [list(pseudolabel_scores(gallery, has, t, count, seed)) for t, seed in splits]
        scores = 100 * np.array(found)
        for name, (alone, helped) in zip(("balanced accuracy", "F1"), scores.T, strict=True):
            gain = helped - alone
            print(
                f"{count} labels, {name}: {alone.mean():.1f} alone, {helped.mean():.1f} with "
                f"pseudolabels, gain {gain.mean():.1f} ± {gain.std():.1f}"
            )


if __name__ == "__main__":
    main()
