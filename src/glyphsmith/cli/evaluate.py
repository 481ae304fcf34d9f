"""`glyphsmith evaluate`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from glyphsmith.cli import options
from glyphsmith.cli.evaluate_capture import capture
from glyphsmith.cli.progress import progress_bar
from glyphsmith.cli.text import printable
from glyphsmith.errors import InputError

app = typer.Typer(help="Measure a model on fonts that it never saw.", no_args_is_help=True)
app.command()(capture)

Dataset = Annotated[str, typer.Argument(help="The dataset that the model was trained on.")]
Fonts = Annotated[
    list[Path], typer.Argument(help="Folders of test fonts. Families in training are skipped.")
]
Output = Annotated[
    str, typer.Option("-o", "--output", help="A folder or s3:// prefix. Use it again to save time.")
]
Library = Annotated[
    list[Path] | None, typer.Option(help="What the dataset was built from, if not FONTS.")
]
Styles = Annotated[int, typer.Option(min=2, help="Most test faces per script.")]
Draws = Annotated[int, typer.Option(min=1, help="Choices of four references per face.")]
ClassifierSteps = Annotated[int, typer.Option(min=2, help="Training of the style classifier.")]


@app.command()
def model(
    dataset: Dataset,
    fonts: Fonts,
    output: Output,
    model: options.Model = None,
    task: Annotated[
        list[str] | None,
        typer.Option(help="han, hangul, kana, upper, lower, thai, or as han:hangul."),
    ] = None,
    tune: Annotated[
        list[str] | None, typer.Option(metavar="auto|off|STEPS", help="A row each; else off, auto.")
    ] = None,
    library: Library = None,
    styles: Styles = 24,
    draws: Draws = 3,
    classifier_steps: ClassifierSteps = 600,
) -> None:
    """Score glyphs drawn from four references, beside what the model has to beat."""
    from glyphsmith.model.engine import LocalEngine
    from glyphsmith.storage import open_store
    from glyphsmith_training.evaluation.benchmark import Benchmark, Entry, Protocol
    from glyphsmith_training.evaluation.suite import TooFewFacesError
    from glyphsmith_training.evaluation.tables import Results
    from glyphsmith_training.evaluation.trials import Task

    tasks = [Task.parse(text) for text in task or ("han", "hangul", "lower", "han:hangul")]
    (engine := LocalEngine(model)).load()
    entries = [
        Entry(f"Model, tuning {text}", engine, options.parse_tune(text))
        for text in tune or ("off", "auto")
    ]
    protocol = Protocol(fonts, library or fonts, styles, draws, classifier_steps)
    store, tables = open_store(output), []
    with progress_bar() as progress:
        benchmark = Benchmark(open_store(dataset), protocol, store, progress)
        for each in tasks:
            try:
                tables.append(benchmark.table(each, entries, store))
            except TooFewFacesError as error:
                if task:
                    raise
                print(printable(f"skipped {each}: {error}"), file=sys.stderr)
            else:
                print(tables[-1].markdown(), flush=True)
                Results(models={"Model": engine.model_version}, tables=tuple(tables)).write(store)
    if not tables:
        raise InputError("the fonts hold too few faces of families that training did not use")


@app.command()
def ablations(
    dataset: Dataset,
    fonts: Fonts,
    output: Output,
    steps: Annotated[int, typer.Option(min=1, help="For each of seven runs.")] = 2000,
    script: Annotated[str, typer.Option(help="The one script to train and test on.")] = "han",
    preset: Annotated[Literal["compact", "tiny"], typer.Option()] = "compact",
    library: Library = None,
    styles: Styles = 24,
    draws: Draws = 3,
    classifier_steps: ClassifierSteps = 600,
) -> None:
    """Train and score the paper's variants: one expert, character labels, and fewer losses."""
    from glyphsmith.storage import open_store
    from glyphsmith_training.evaluation.ablations import train_variants
    from glyphsmith_training.evaluation.activation_maps import activation_maps, picture
    from glyphsmith_training.evaluation.benchmark import Benchmark, Protocol
    from glyphsmith_training.evaluation.tables import Results
    from glyphsmith_training.evaluation.trials import Task

    if (task := Task.parse(script)).is_cross_lingual:
        raise InputError("--script takes one script")
    protocol = Protocol(fonts, library or fonts, styles, draws, classifier_steps)
    data, store = open_store(dataset), open_store(output)
    with progress_bar() as progress:
        benchmark = Benchmark(data, protocol, store, progress)
        store = store.under("ablations")
        # The baselines first, so that a fault in the fonts shows before hours of training.
        benchmark.table(task, [], store)
        entries = list(train_variants(data, store, task.shown, preset, steps, progress))
        table = benchmark.table(task, entries, store)
    versions = {entry.name: entry.engine.model_version for entry in entries}
    Results(models=versions, tables=(table,)).write(store)
    store.write("experts.png", picture(activation_maps(data, store.under("full-0"))))
    print(table.markdown())


@app.command()
def experts(
    dataset: Dataset,
    run: Annotated[str, typer.Argument(help="What `train` wrote.")],
    output: Annotated[str, typer.Option("-o", "--output", help="A folder for experts.png.")],
) -> None:
    """Picture where each expert of a training run looks."""
    from glyphsmith.storage import open_store
    from glyphsmith_training.evaluation.activation_maps import activation_maps, picture

    maps = activation_maps(open_store(dataset), open_store(run))
    open_store(output).write("experts.png", picture(maps))
