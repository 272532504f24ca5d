"""Map work over this machine's cores, or over a Dask cluster."""

import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from faultcast.core.errors import InputError
from faultcast.core.progress import showing_progress
from faultcast.core.workers import Worker

Finished = tuple[int, Any]

# A worker takes seconds to import its libraries, so work shorter than this starts none.
HEAD_START_SECONDS = 1.0
_early_workers: list[Worker] = []


def parallel_map[Item, Result](
    function: Callable[[Item], Result],
    items: Sequence[Item],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    isolated: bool = False,
) -> Generator[tuple[int, Result | Exception]]:
    """Yield each item's position with its result, or with its exception, as it finishes.

    Parameters
    ----------
    jobs
        Processes to use on this machine; by default one for each core.
    scheduler
        The address of a Dask scheduler, whose workers then do all the work.
    isolated
        Keep the work out of this process, so that a crash costs only the item that caused it.
        Otherwise this process starts at once, and workers join it if the work lasts. With one
        job, the work always stays here.

    Examples
    --------
    >>> dict(parallel_map(abs, [-2, 3]))
    {0: 2, 1: 3}
    """
    from joblib import cpu_count

    if jobs is not None and jobs < 1:
        raise InputError(f"The number of jobs must be at least 1, not {jobs}.")
    if scheduler and items:
        from faultcast.core.cluster import cluster_map

        return cluster_map(function, items, scheduler)
    jobs = min(jobs or cpu_count(), len(items))
    if jobs <= 1:
        return ((position, _attempt(function, item)) for position, item in enumerate(items))
    return _on_cores(function, items, jobs, isolated)


@contextmanager
def early_worker(module: str, jobs: int | None) -> Iterator[None]:
    """Start a worker for a `parallel_map` within, to import ``module`` while this process does."""
    from joblib import cpu_count

    if min(jobs or 2, cpu_count()) == 1 or module in sys.modules:
        yield
        return
    _early_workers.append(worker := Worker())
    try:
        worker.preload(module)
        yield
    finally:
        _early_workers.clear()
        worker.stop()


def stream_map[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None
) -> Iterator[Result]:
    """Like ``map``, on all cores. Only a few items are read ahead, which bounds memory.

    This process takes each item that no worker has room for, so no core waits for a start-up.
    """
    from joblib import cpu_count

    # A worker is in the queue once for each item that it has room for: one running, one waiting.
    workers = [Worker() for _ in range((jobs or cpu_count()) - 1)]
    free = deque(workers * 2)
    results: deque[Future[Result]] = deque()

    def make_room(worker: Worker, _: object) -> None:
        free.append(worker)

    try:
        for item in items:
            if free:
                worker = free.popleft()
                results.append(worker.submit(function, item))
                results[-1].add_done_callback(partial(make_room, worker))
            else:
                results.append(Future())
                results[-1].set_result(function(item))
            while results and results[0].done():
                yield results.popleft().result()
        while results:
            yield results.popleft().result()
    finally:
        for worker in workers:
            worker.stop()


def _attempt(function: Callable[[Any], Any], item: Any) -> Any:
    try:
        return function(item)
    except Exception as error:
        return error


def _taken(waiting: deque[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    with suppress(IndexError):
        while True:
            yield waiting.popleft()


def _on_cores(
    function: Callable[[Any], Any], items: Sequence[Any], jobs: int, isolated: bool
) -> Generator[Finished]:
    from threadpoolctl import threadpool_limits

    waiting = deque(enumerate(items))
    finished: SimpleQueue[Finished] = SimpleQueue()
    early = [_early_workers.pop()] if _early_workers else []
    workers = early + [Worker() for _ in range((jobs if isolated else jobs - 1) - len(early))]
    try:
        for worker in workers:
            delay = 0 if isolated or worker in early else HEAD_START_SECONDS
            feeding = (worker, delay, function, waiting, finished)
            threading.Thread(target=_feed, args=feeding, daemon=True).start()
        for _ in items:
            if not isolated and finished.empty() and (own := next(_taken(waiting), None)):
                with threadpool_limits(1), showing_progress(None):
                    finished.put((own[0], _attempt(function, own[1])))
            yield _next_finished(finished)
    finally:
        waiting.clear()
        for worker in workers:
            worker.stop()


def _next_finished(finished: SimpleQueue[Finished]) -> Finished:
    # Ctrl-C does not end an endless wait on Windows, nor anywhere once polars is imported.
    while True:
        with suppress(Empty):
            return finished.get(timeout=0.2)


def _feed(
    worker: Worker,
    delay: float,
    function: Callable[[Any], Any],
    waiting: deque[tuple[int, Any]],
    finished: SimpleQueue[Finished],
) -> None:
    if worker.stopped.wait(delay) or not waiting:
        return
    # Unpickling the function imports its libraries. Until then the others take the items.
    worker.call(callable, function)
    for position, item in _taken(waiting):
        finished.put((position, worker.call(function, item)))
