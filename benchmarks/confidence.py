"""How well confidence foretells a glyph's real overlap with the designer's, within each font.

    python -m benchmarks.confidence FONT...

It also prints the weights for `model/confidence.py` that these fonts would give.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from benchmarks.trials import trial

RIDGE = 0.5


def fitted_weights(trials):
    """Each font and script has a level of its own, which the self-test supplies."""
    groups = defaultdict(lambda: defaultdict(list))
    for found in trials:
        for made in found.made.values():
            doubt = np.log(-np.log(np.clip(made.overlap, 0.02, 0.98)))
            groups[type(made.signs)][found.name, made.own.source.script].append(
                (*made.signs, doubt)
            )
    for kind, fonts in groups.items():
        rows = np.vstack([np.array(own) - np.mean(own, 0) for own in fonts.values()])
        signs, doubts = rows[:, :-1], rows[:, -1]
        weights = np.linalg.solve(signs.T @ signs + RIDGE * np.eye(len(signs.T)), signs.T @ doubts)
        yield kind(*weights.round(2).tolist())


def report(trials):
    print(f"{'':32}self-test  confidence  overlap  rank correlation")
    for found in trials:
        pairs = np.array([(made.glyph.confidence, made.overlap) for made in found.made.values()])
        tested = np.mean([test.overlap for test in found.self_tests])
        figures = (tested, *pairs.mean(0), spearmanr(pairs).statistic)
        print(f"{found.name[:31]:32}", *(f"{figure:9.2f}" for figure in figures))
    print(*fitted_weights(trials), sep="\n")


if __name__ == "__main__":
    report([trial(Path(argument)) for argument in sys.argv[1:]])
