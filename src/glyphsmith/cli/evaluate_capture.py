"""`glyphsmith evaluate capture`."""

from pathlib import Path
from typing import Annotated

import typer

from glyphsmith.cli import options
from glyphsmith.cli.progress import progress_bar


def capture(
    dataset: Annotated[str, typer.Argument(help="The dataset that the model was trained on.")],
    fonts: Annotated[list[Path], typer.Argument(help="Folders of test fonts.")],
    library: Annotated[Path, typer.Option(help="The folder that the dataset was built from.")],
    output: Annotated[str, typer.Option("-o", "--output", help="A folder or s3:// prefix.")],
    model: options.Model = None,
    classifier_steps: Annotated[
        int, typer.Option(min=2, help="Training of the real-or-generated classifier.")
    ] = 600,
) -> None:
    """Capture one photographed line of each unseen family, and write the triplet test."""
    from glyphsmith.storage import open_store
    from glyphsmith_training.capture.evaluation import evaluate_capture, survey
    from glyphsmith_training.datasets.manifest import read_manifest

    manifest, store = read_manifest(open_store(dataset)), open_store(output)
    with progress_bar() as progress:
        training = survey(manifest, library, classifier_steps, progress)
        scores = evaluate_capture(training, fonts, store, model, progress)
    print(scores.table)
