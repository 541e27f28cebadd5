"""Progress bars and notes. Bars show only on a terminal; notes go to the logger `hardset`."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

log = logging.getLogger("hardset")


class Bar(NamedTuple):
    """A progress bar, which `update(count)` moves on."""

    update: Callable[[int], None]


@contextmanager
def progress_bar(description: str, total: int | None, unit: str, show: bool = True) -> Iterator[Bar]:
    """Show a bar for as long as the `with` block lasts. The unit `B` stands for bytes."""
    if not (show and sys.stderr and sys.stderr.isatty()):
        yield Bar(lambda count: None)
        return
    from rich import console, progress

    done = progress.DownloadColumn() if unit == "B" else f"{{task.completed:,}}{unit}"
    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn(), done
    with progress.Progress(
        *columns, progress.TimeRemainingColumn(), console=console.Console(stderr=True), transient=True,
        redirect_stdout=False, redirect_stderr=False,
    ) as bars:  # fmt: skip
        task = bars.add_task(description, total=total)
        yield Bar(lambda count: bars.advance(task, count))
