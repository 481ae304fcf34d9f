"""Memory and time of a scan as a library grows, and the time of a suggestion in a large one.

    python benchmarks/curation/scale.py FONTS SCRATCH [--faces 20000] [--rendered N]

The process that is measured does all the work. The faces are copies of the small fonts in FONTS,
each with another em size. To save time, those past the first N are not rendered: each is a blend of
three that were, and is then scored, compared and stored like any other.
"""

import argparse
import random
import resource
import struct
import time
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from glyphsmith_training.curation.labels import Label
from glyphsmith_training.curation.library import open_library
from glyphsmith_training.curation.scanning import scan
from glyphsmith_training.curation.sitting import Sitting


def copies(fonts: Path, folder: Path, count: int) -> None:
    small = sorted(path for path in fonts.rglob("*.[ot]tf") if path.stat().st_size < 40_000)
    for number, path in enumerate(islice(cycle(small), count)):
        data = bytearray(path.read_bytes())
        (head,) = struct.unpack_from(">I", data, data.index(b"head") + 8)
        (upem,) = struct.unpack_from(">H", data, head + 18)
        struct.pack_into(">H", data, head + 18, upem + number // len(small))
        (parent := folder / str(number // 500)).mkdir(parents=True, exist_ok=True)
        (parent / f"{number}-{path.name}").write_bytes(data)


class Blender:
    """Stands where the workers do."""

    def __init__(self, rendered, classifier):
        self._left, self._classifier = rendered, classifier
        self._found, self._choice = [], random.Random(0)

    def __call__(self, work, files, size):
        for start in range(0, len(files), size):
            piece, self._left = files[start : start + size], self._left - size
            if self._left < 0:
                yield from ((path, root, [self._blend(path)], "") for path, root in piece)
                continue
            for outcome in work(piece):
                if len(self._found) < 300:
                    self._found += [finding for finding in outcome[2] if finding[2] is not None]
                yield outcome

    def _blend(self, path):
        identity, specimen, _ = (three := self._choice.sample(self._found, 3))[0]
        pictures = np.mean([each.pictures for _, each, _ in three], 0).astype(np.uint8)
        (score,) = self._classifier.score(pictures[None]).tolist()
        return identity._replace(face=path.name), replace(specimen, pictures=pictures), score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--faces", type=int, default=20_000)
    parser.add_argument("--rendered", type=int, default=20_000)
    arguments = parser.parse_args()
    copies(arguments.fonts, fonts := arguments.scratch / "fonts", arguments.faces)
    start, step = time.process_time(), arguments.faces // 10

    def show(_: str, done: int, total: int) -> None:
        if done % step < 32 or done == total:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(
                f"{done:,} files: {time.process_time() - start:.0f} s, peak {peak:.0f} MiB",
                flush=True,
            )

    with open_library(arguments.scratch / "library", create=True) as library:
        scan([fonts], library, Blender(arguments.rendered, library.classifiers["latin"]), show)
        library.begin_round("latin", 0)
        show("scored again", arguments.faces, arguments.faces)
        choice = random.Random(0)
        faces = [entry.identity.face for entry, fault in library.judged() if not fault]
        ticks = ((face, f"tag {n}") for face in faces[:1000] for n in choice.sample(range(50), 6))
        library.labels.record([Label(face, "tag", tag, True, "simulated") for face, tag in ticks])
        with closing(Sitting(library, "simulated")) as sitting:
            times = []
            for position in choice.choices(range(len(faces) // 2), k=201):
                start = time.thread_time()
                sitting.tagging(position)
                times.append(time.thread_time() - start)
    print(f"{len(faces):,} usable faces: the gallery opens in {times[0]:.1f} s")
    median, slowest = 1000 * np.median(times), 1000 * max(times[1:])
    print(f"A suggestion: median {median:.1f} ms, slowest {slowest:.1f} ms")


if __name__ == "__main__":
    main()
