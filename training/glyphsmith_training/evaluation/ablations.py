"""The paper's analyses (section 4.4): one network for each variant, on the same batches."""

from collections.abc import Iterator

from glyphsmith.engine import Progress
from glyphsmith.imaging.canvas import Script
from glyphsmith.model.engine import LocalEngine
from glyphsmith.storage import Store
from glyphsmith_training.batches import Batches
from glyphsmith_training.evaluation.benchmark import Entry
from glyphsmith_training.loop import Job, train
from glyphsmith_training.presets import PRESETS, VARIANTS, PresetName, VariantName
from glyphsmith_training.run import MODEL_FOLDER, Run, Settings


def train_variants(
    dataset: Store, runs: Store, script: Script, preset: PresetName, steps: int, progress: Progress
) -> Iterator[Entry]:
    """The full model is trained twice, and the gap between its seeds shows what is only noise."""
    others = tuple(other for other in Script if other is not script)
    fingerprint = Batches(dataset, without=others).fingerprint
    plans: list[tuple[VariantName, int]] = [("full", 0), ("full", 1)]
    plans += [(variant, 0) for variant in VARIANTS if variant != "full"]
    for done, (variant, seed) in enumerate(plans):
        progress("training", done, len(plans))
        settings = Settings(
            dataset=fingerprint,
            preset=preset,
            init=None,
            steps=steps,
            fonts_per_batch=PRESETS[preset].fonts_per_batch,
            learning_rate=PRESETS[preset].learning_rate,
            seed=seed,
            workers=1,
            without=others,
            variant=variant,
        )
        run = runs.under(f"{variant}-{seed}")
        Run(run).begin(settings)
        train(Job(settings, dataset.uri, run.uri), lambda metrics: None)
        title = "The same, another seed" if seed else VARIANTS[variant].title
        yield Entry(title, LocalEngine(run.under(MODEL_FOLDER).uri), "off")
