"""Independent fits side by side. Kernels release the interpreter's lock, so threads suffice."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any

from joblib import effective_n_jobs
from threadpoolctl import ThreadpoolController

Mapper = Callable[..., Iterable[Any]]

# On smaller tables, threads spend their time waiting for the interpreter.
_FEWEST_CELLS = 30_000


@contextmanager
def threads(n_jobs: int | None) -> Iterator[Mapper]:
    """A ``map`` on that many threads. joblib's own polls for longer than these tasks take."""
    count = effective_n_jobs(n_jobs)
    if count == 1:
        yield map
        return
    with ThreadPoolExecutor(count) as pool:
        yield pool.map


def in_threads[Task, Result](
    work: Callable[[Task], Result], tasks: Iterable[Task], n_jobs: int | None, cells: int
) -> list[Result]:
    """The result of each task, in order. ``cells`` is the size of the table they work on."""
    context = copy_context()
    with threads(n_jobs if cells >= _FEWEST_CELLS else 1) as mapper:
        return list(mapper(lambda task: context.copy().run(work, task), tasks))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """NumPy and SciPy each bring a pool of threads, which spin while the other one works."""
    with _native_pools().limit(limits=1, user_api="blas"):
        yield


@cache
def _native_pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  # Only the pools that are loaded are found.

    return ThreadpoolController()
