"""`glyphsmith batch`."""

import sys
from typing import Annotated

import typer

from glyphsmith import api
from glyphsmith.cli import options
from glyphsmith.cli.complete import SOME_FAILED
from glyphsmith.cli.progress import progress_bar
from glyphsmith.cli.serve import Device
from glyphsmith.cli.text import printable


def batch(
    source: Annotated[str, typer.Argument(help="A folder or an s3:// prefix, searched in depth.")],
    destination: Annotated[str, typer.Argument(help="A folder or an s3:// prefix.")],
    chars: options.Chars = None,
    chars_file: options.CharsFiles = None,
    charset: options.Charsets = None,
    lang: options.Languages = None,
    tune: options.Tuning = "auto",
    model: options.Model = None,
    may_modify: options.MayModify = False,
    trust_letters: options.TrustLetters = False,
    replace_placeholders: options.ReplacePlaceholders = False,
    device: Device = None,
    address: Annotated[
        str | None, typer.Option(help="A Ray cluster; else one is embedded.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Fonts at a time when embedded; else one per core.")
    ] = None,
) -> None:
    """Complete every font of a library. Run it again to go on where it stopped."""
    from glyphsmith.cluster import ray_cluster
    from glyphsmith.completion.options import Options
    from glyphsmith.fonts.permissions import Permissions
    from glyphsmith.storage import open_store
    from glyphsmith_services.batch.layout import summary_key
    from glyphsmith_services.batch.library import check_batch
    from glyphsmith_services.batch.outcome import Counts, Outcome
    from glyphsmith_services.batch.worker import Batch

    selection = api.select(chars or (), chars_file or (), charset or (), lang or ())
    permissions = Permissions(may_modify, trust_letters, replace_placeholders)
    work = Batch(
        open_store(source),
        open_store(destination),
        Options.of(selection=selection, tune=options.parse_tune(tune), permissions=permissions),
        open_store(model).uri if model else None,
        device or "cpu",
    )
    check_batch(work)
    with ray_cluster(address, work.device, num_cpus=workers), progress_bar() as progress:
        from glyphsmith_services.batch.driver import run_batch

        def show(counts: Counts, outcomes: list[Outcome]) -> None:
            progress("fonts", counts.done, counts.total)
            for outcome in outcomes:
                if outcome.status in ("failed", "partial") or not sys.stderr.isatty():
                    print(printable(f"[{counts.done}/{counts.total}] {outcome}"), file=sys.stderr)

        counts = run_batch(work, show)
    print(printable(f"{counts}. See {work.destination.uri}/{summary_key(1, 'html')}"))
    if counts.failed or counts.partial:
        raise typer.Exit(SOME_FAILED)
