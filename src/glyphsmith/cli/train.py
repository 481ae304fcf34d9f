"""`glyphsmith train`."""

from importlib.util import find_spec
from typing import Annotated, Literal

import typer

from glyphsmith.errors import InputError


def train(
    dataset: Annotated[str, typer.Argument(help="What `dataset build` wrote.")],
    output: Annotated[
        str, typer.Option("-o", "--output", help="The run's folder or s3:// prefix. It resumes.")
    ],
    steps: Annotated[int, typer.Option(min=1)] = 12_000,
    preset: Annotated[Literal["compact", "tiny"], typer.Option()] = "compact",
    init: Annotated[
        str | None, typer.Option(help="Start from a model: `bundled`, a folder or a URI.")
    ] = None,
    fonts_per_batch: Annotated[int, typer.Option(min=1, help="Each gives five glyphs.")] = 4,
    learning_rate: Annotated[float, typer.Option(min=0)] = 0.0015,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    checkpoint_every: Annotated[int, typer.Option(min=1, help="In steps.")] = 200,
    workers: Annotated[int, typer.Option(min=1)] = 1,
    address: Annotated[
        str | None, typer.Option(help="A Ray cluster; else one is embedded.")
    ] = None,
    gpu: Annotated[bool, typer.Option("--gpu", help="One CUDA device per worker.")] = False,
    ray: Annotated[bool, typer.Option(help="Without Ray, one worker runs in this process.")] = True,
) -> None:
    """Train a model on a dataset. The result, in OUTPUT/model, is what --model takes."""
    if not ray and (workers > 1 or address):
        raise InputError("--workers and --address need Ray; leave out --no-ray")
    if ray and find_spec("ray") is None:
        raise InputError("Ray is not installed; install the `train` extra, or pass --no-ray")

    from glyphsmith.model.bundle import BUNDLED, Bundle
    from glyphsmith.storage import open_store
    from glyphsmith_training import launch
    from glyphsmith_training.batches import Batches
    from glyphsmith_training.loop import Job
    from glyphsmith_training.run import MODEL_FOLDER, Run, Settings

    data, run = open_store(dataset), open_store(output)
    start = open_store(BUNDLED if init == "bundled" else init).uri if init else None
    settings = Settings(
        dataset=Batches(data, workers=workers).fingerprint,
        preset=preset,
        init=Bundle.read(start).version if start else None,
        steps=steps,
        fonts_per_batch=fonts_per_batch,
        learning_rate=learning_rate,
        seed=seed,
        workers=workers,
    )
    Run(run).begin(settings)
    job = Job(settings, data.uri, run.uri, start, checkpoint_every)
    if ray:
        launch.on_ray(job, gpu, address)
    else:
        launch.here(job, gpu)
    print(f"The model is in {run.under(MODEL_FOLDER).uri}")
