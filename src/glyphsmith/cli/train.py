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
    steps: Annotated[int | None, typer.Option(min=1, help="12,000; for paper, 650,000.")] = None,
    preset: Annotated[
        Literal["compact", "tiny", "paper", "paper-tiny"] | None,
        typer.Option(help="The network: compact, unless --init is of the paper preset."),
    ] = None,
    init: Annotated[
        str | None, typer.Option(help="Start from a model: `bundled`, a folder or a URI.")
    ] = None,
    fonts_per_batch: Annotated[
        int | None, typer.Option(min=1, help="Per worker: 4; for paper, 8.")
    ] = None,
    learning_rate: Annotated[
        float | None, typer.Option(min=0, help="0.0015; for paper, 0.0002.")
    ] = None,
    without: Annotated[
        list[Literal["hangul", "han", "kana", "upper", "lower", "thai"]] | None,
        typer.Option(help="A script to leave out."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    checkpoint_every: Annotated[int, typer.Option(min=1, help="In steps.")] = 200,
    workers: Annotated[int, typer.Option(min=1)] = 1,
    address: Annotated[
        str | None, typer.Option(help="A Ray cluster; else one is embedded.")
    ] = None,
    gpu: Annotated[bool, typer.Option("--gpu", help="One CUDA device per worker.")] = False,
    precision: Annotated[
        Literal["auto", "fp32", "bf16"], typer.Option(help="auto is bf16 where the device has it.")
    ] = "auto",
    ray: Annotated[bool, typer.Option(help="Without Ray, one worker runs in this process.")] = True,
) -> None:
    """Train a model on a dataset. The result, in OUTPUT/model, is what --model takes."""
    if not ray and (workers > 1 or address):
        raise InputError("--workers and --address need Ray; leave out --no-ray")
    if ray and find_spec("ray") is None:
        raise InputError("Ray is not installed; install the `train` extra, or pass --no-ray")

    from glyphsmith.imaging.canvas import Script
    from glyphsmith.storage import open_store
    from glyphsmith_training import launch
    from glyphsmith_training.batches import Batches
    from glyphsmith_training.loop import Job
    from glyphsmith_training.presets import PRESETS, choose_preset
    from glyphsmith_training.run import MODEL_FOLDER, Run, Settings

    data, run = open_store(dataset), open_store(output)
    start = open_store(init).uri if init and init != "bundled" else None
    bundle = Run(run).starting_model(start) if init else None
    preset = choose_preset(preset, bundle.description.network if bundle else None)
    left_out = tuple(script for script in Script if script in (without or ()))
    settings = Settings(
        dataset=Batches(data, workers=workers, without=left_out).fingerprint,
        preset=preset,
        init=bundle.version if bundle else None,
        steps=steps or PRESETS[preset].steps,
        fonts_per_batch=fonts_per_batch or PRESETS[preset].fonts_per_batch,
        learning_rate=PRESETS[preset].learning_rate if learning_rate is None else learning_rate,
        seed=seed,
        workers=workers,
        without=left_out,
    )
    Run(run).begin(settings)
    job = Job(settings, data.uri, run.uri, start, checkpoint_every, precision)
    if ray:
        launch.on_ray(job, gpu, address)
    else:
        launch.here(job, gpu)
    print(f"The model is in {run.under(MODEL_FOLDER).uri}")
