"""Independent fits side by side. Kernels release the interpreter's lock, so threads suffice."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from joblib import effective_n_jobs

Task = TypeVar("Task")
Result = TypeVar("Result")

# On smaller tables, threads spend their time waiting for the interpreter.
_FEWEST_CELLS = 30_000


def in_threads(
    work: Callable[[Task], Result], tasks: Iterable[Task], n_jobs: int | None, cells: int
) -> list[Result]:
    """The result of each task, in order. ``cells`` is the size of the table they work on."""
    threads = effective_n_jobs(n_jobs)
    if threads == 1 or cells < _FEWEST_CELLS:
        return [work(task) for task in tasks]
    # joblib's pool polls every 10 ms, which is longer than most trees take to grow.
    context = copy_context()
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda task: context.copy().run(work, task), tasks))
