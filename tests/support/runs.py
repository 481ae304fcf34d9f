"""Small training runs."""

from typer.testing import CliRunner

from glyphsmith.cli.main import app
from glyphsmith.storage import open_store
from glyphsmith_training.batches import Batches
from glyphsmith_training.loop import Job
from glyphsmith_training.run import Settings


def job(dataset, folder, checkpoint_every=2, **changes):
    settings = Settings(
        dataset=Batches(open_store(dataset)).fingerprint,
        preset="tiny",
        init=None,
        steps=4,
        fonts_per_batch=1,
        learning_rate=0.004,
        seed=0,
        workers=1,
    )
    return Job(
        settings.model_copy(update=changes), str(dataset), str(folder), None, checkpoint_every
    )


def command(*arguments):
    """The output of `glyphsmith ...`, run in this process, where PyTorch is already imported."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output
