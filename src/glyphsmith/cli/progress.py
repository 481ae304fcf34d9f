"""A progress bar on a terminal, and silence elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from glyphsmith.engine import Progress, no_progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (*bars.Progress.get_default_columns(), bars.MofNCompleteColumn())
    # With no refreshing thread, the work can still be spread over forked processes.
    console = Console(stderr=True)
    with bars.Progress(*columns, console=console, transient=True, auto_refresh=False) as display:
        tasks: dict[str, bars.TaskID] = {}
        shown_at = 0.0

        def show(stage: str, done: int, total: int) -> None:
            nonlocal shown_at
            if stage not in tasks:
                tasks[stage] = display.add_task(stage)
            display.update(tasks[stage], completed=done, total=total)
            if done == total or time.monotonic() > shown_at + 0.1:
                display.refresh()
                shown_at = time.monotonic()

        yield show
