"""Map work over this machine's cores, or over a Dask cluster."""

import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from faultcast.core.errors import FaultcastError, InputError, MissingExtraError
from faultcast.core.progress import showing_progress

Item = TypeVar("Item")
Result = TypeVar("Result")
Finished = tuple[int, Any]

# A worker takes seconds to import its libraries, so work shorter than this starts none.
HEAD_START_SECONDS = 1.0
CONNECT_SECONDS = 10
NO_WORKERS_SECONDS = 120
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")} | {
    "VECLIB_MAXIMUM_THREADS": "1",
    "LOKY_MAX_CPU_COUNT": "1",
}


def parallel_map(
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
        return _on_cluster(function, items, scheduler)
    jobs = min(jobs or cpu_count(), len(items))
    if jobs <= 1:
        return ((position, _attempt(function, item)) for position, item in enumerate(items))
    return _on_cores(function, items, jobs, isolated)


def stream_map(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None
) -> Iterator[Result]:
    """Like ``map``, in other processes. Only a few items are read ahead, which bounds memory."""
    from joblib import Parallel, delayed

    parallel = Parallel(
        jobs or -1,
        backend="loky",
        return_as="generator",
        batch_size=1,
        initializer=_follow_parent,
        initargs=(os.getpid(),),
    )
    with _starting_workers():
        results = parallel(map(delayed(function), items))
    try:
        for result in results:  # noqa: UP028 (`yield from` would close it, with a warning)
            yield result
    finally:
        with warnings.catch_warnings(action="ignore"):
            results.close()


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
    workers = [
        _Worker(function, waiting, finished, 0 if isolated else HEAD_START_SECONDS)
        for _ in range(jobs if isolated else jobs - 1)
    ]
    try:
        for worker in workers:
            worker.start()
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


class _Worker(threading.Thread):
    """Feeds one process of joblib's executor, so that a crash is known to be one item's."""

    def __init__(
        self,
        function: Callable[[Any], Any],
        waiting: deque[tuple[int, Any]],
        finished: SimpleQueue[Finished],
        delay: float,
    ) -> None:
        super().__init__(daemon=True)
        self._function, self._waiting, self._finished = function, waiting, finished
        self._delay = delay
        self._stopped = threading.Event()
        self._changing = threading.Lock()
        self._executor: Any = None
        self._scratch: TemporaryDirectory[str] | None = None

    def run(self) -> None:
        if self._stopped.wait(self._delay) or not self._waiting:
            return
        # Unpickling the function imports its libraries. Until then the others take the items.
        self._call(callable, self._function)
        for position, item in _taken(self._waiting):
            self._finished.put((position, self._call(self._function, item)))

    def stop(self) -> None:
        with self._changing:
            self._stopped.set()
            if self._executor:
                self._executor.shutdown(kill_workers=True)
            if self._scratch:
                self._scratch.cleanup()

    def _new_executor(self) -> Any:
        from joblib.externals.loky import ProcessPoolExecutor

        # A killed process cannot remove its own temporary files.
        self._scratch = self._scratch or TemporaryDirectory(
            prefix="faultcast-", ignore_cleanup_errors=True
        )
        environment = _ONE_THREAD | {"TMPDIR": self._scratch.name}
        return ProcessPoolExecutor(
            1, initializer=_follow_parent, initargs=(os.getpid(),), env=environment
        )

    def _call(self, function: Callable[[Any], Any], item: Any) -> Any:
        from joblib.externals.loky import BrokenProcessPool

        try:
            with self._changing:
                if self._stopped.is_set():
                    return None
                self._executor = self._executor or self._new_executor()
                with _starting_workers():
                    future = self._executor.submit(function, item)
            return future.result()
        except BrokenProcessPool as error:
            with self._changing:
                self._executor = None
            return FaultcastError(f"Its process was lost: {str(error).splitlines()[0]}")
        except BaseException as error:
            # Even an exit must be answered, or the caller would wait for ever.
            return (
                error if isinstance(error, Exception) else FaultcastError(f"It raised {error!r}.")
            )


@contextmanager
def _starting_workers() -> Iterator[None]:
    """Processes started within are deaf to Ctrl-C from birth, and so print no traceback."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Starting it unblocks the signal, so that comes first.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow_parent(parent: int) -> None:
    """End this worker when its parent is killed, and leave Ctrl-C to the parent."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _on_cluster(
    function: Callable[[Any], Any], items: Sequence[Any], scheduler: str
) -> Generator[Finished]:
    try:
        import cloudpickle
        import distributed
    except ImportError as error:
        raise MissingExtraError.needed_by("--scheduler", "cluster") from error
    dask: Any = distributed
    try:
        client = dask.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from error

    waiting = deque(enumerate(items))
    running: dict[Any, int] = {}
    with client:
        while waiting or running:
            # Items travel within their tasks, so a lost worker loses nothing; a short queue
            # bounds the scheduler's memory.
            room = 2 * sum(client.nthreads().values()) + 2
            while waiting and len(running) < room:
                position, item = waiting.popleft()
                with warnings.catch_warnings():
                    warnings.filterwarnings("ignore", "Sending large graph")
                    task = client.submit(_unpacked, cloudpickle.dumps((function, item)), pure=False)
                running[task] = position
            try:
                with client.as_current():
                    done = dask.wait(list(running), NO_WORKERS_SECONDS, "FIRST_COMPLETED").done
            except TimeoutError:
                if client.nthreads():
                    continue
                raise FaultcastError(f"The scheduler at {scheduler} has no workers.") from None
            for task in done:
                yield running.pop(task), _attempt(dask.Future.result, task)


def _unpacked(call: bytes) -> Any:
    """Packed calls keep the scheduler from importing what only the workers need."""
    import pickle

    function, item = pickle.loads(call)
    return function(item)
