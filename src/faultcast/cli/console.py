"""Standard error: notes, errors and progress."""

import atexit
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import TYPE_CHECKING, TextIO

from faultcast.core.progress import Advance, Display
from faultcast.reports.cells import printable

if TYPE_CHECKING:
    from rich.progress import Progress


def say(kind: str, message: str) -> None:
    try:
        print(f"{kind}: {printable(message)}", file=sys.stderr, flush=True)
    except OSError:
        # Nobody is listening, which must not change the exit code.
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Point a broken stream at nothing, since Python flushes it once more at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def progress_display() -> Display | None:
    """Progress bars on a terminal, and nothing in a pipe."""
    return _bar if sys.stderr.isatty() else None


@cache
def _bars() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    )
    # The cursor comes back even if the work is abandoned.
    atexit.register(bars.live.stop)
    return bars


@contextmanager
def _bar(description: str, total: int | None) -> Iterator[Advance]:
    bars = _bars()
    bars.start()
    task = bars.add_task(printable(description), total=total)
    try:
        yield partial(bars.advance, task)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()
