"""Trains the line reader and fits its space of alphabets.

python -m glyphsmith_training.capture DATASET CORPUS -o src/glyphsmith/capture/reader.safetensors
"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import numpy as np
import safetensors.numpy
import typer

from glyphsmith.capture.alphabets import CODE_SIZE, Kind
from glyphsmith.capture.learned import FORMAT
from glyphsmith.cli.progress import progress_bar
from glyphsmith.imaging.canvas import Script
from glyphsmith.storage import open_store
from glyphsmith_training.capture.exemplars import descriptions, exemplars
from glyphsmith_training.capture.faces import teachers
from glyphsmith_training.capture.lines import counterexamples, examples
from glyphsmith_training.capture.schooling import train_reader
from glyphsmith_training.capture.space import codes_of, fit_alphabets
from glyphsmith_training.capture.studies import study
from glyphsmith_training.datasets.manifest import read_manifest

_LINES_OF_A_LONE_FACE = 48


def main(
    dataset: str,
    corpus: Annotated[Path, typer.Argument(help="The folder that the dataset was built from.")],
    output: Annotated[Path, typer.Option("-o", "--output")],
    steps: int = 2200,
) -> None:
    manifest, random = read_manifest(open_store(dataset)), np.random.default_rng(0)
    sizes = Counter(entry.family for entry in manifest.shards if entry.script is Script.LOWER)
    studies, lines, weights, described = [], [], [], []
    with progress_bar() as progress:
        for face, entry in teachers(manifest, corpus):
            # A family of six counts for more than a lone face, but not for six.
            weights.append(sizes[entry.family] ** -0.45)
            count = 8 * round(_LINES_OF_A_LONE_FACE * weights[-1] / 8)
            lines.append([*examples(face, count, random), *counterexamples(face, random)])
            studies.append(study(face, entry.frame.slant))
            described.append(descriptions(face, entry.frame.slant))
            progress("rendering", len(studies), sizes.total())
        if any(sum(each.kind is kind for each in studies) <= CODE_SIZE for kind in Kind):
            raise SystemExit(f"over {CODE_SIZE} sans, serif and italic faces each are needed")
        codes, spreads = codes_of(studies, np.array(weights))
        reader = train_reader(lines, studies, codes, spreads, steps, progress)
    arrays = fit_alphabets(studies, codes, np.array(weights)) | exemplars(np.stack(described))
    for name, tensor in reader.state_dict().items():
        arrays[f"reader.{name}"] = tensor.half().contiguous().numpy()
    output.write_bytes(safetensors.numpy.save(arrays, FORMAT))


if __name__ == "__main__":
    typer.run(main)
