"""Worker processes that take one thread each, and end when their parent does."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from tempfile import TemporaryDirectory
from typing import Any

from faultcast.core.errors import FaultcastError

# Those that joblib's own workers get, and the one that n_jobs=-1 reads.
_ONE_THREAD = {
    f"{library}_NUM_THREADS": "1"
    for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "NUMEXPR")
} | {"VECLIB_MAXIMUM_THREADS": "1", "LOKY_MAX_CPU_COUNT": "1"}


class Worker:
    """One process of joblib's executor, so that a crash is known to be one call's.

    It starts with the first call, and again after a crash. Another thread may stop it.
    """

    def __init__(self) -> None:
        self.stopped = threading.Event()
        self._changing = threading.Lock()
        self._executor: Any = None
        self._scratch: TemporaryDirectory[str] | None = None

    def preload(self, module: str) -> None:
        """Start the process and have it import a module, without waiting for that."""
        self.submit(_import, module)

    def call(self, function: Callable[[Any], Any], item: Any) -> Any:
        """The result, or the exception."""
        from joblib.externals.loky import BrokenProcessPool

        try:
            return self.submit(function, item).result()
        except BrokenProcessPool as error:
            with self._changing:
                self._executor = None
            return FaultcastError(f"Its process was lost: {str(error).splitlines()[0]}")
        except Exception as error:
            return error
        except BaseException as error:
            # Even an exit must be answered, or the caller would wait for ever.
            return FaultcastError(f"It raised {error!r}.")

    def stop(self) -> None:
        with self._changing:
            self.stopped.set()
            if self._executor:
                self._executor.shutdown(kill_workers=True)
            if self._scratch:
                self._scratch.cleanup()
            self._executor = None

    def submit(self, function: Callable[[Any], Any], item: Any) -> Any:
        """Queue a call, and return its future."""
        with self._changing:
            if self.stopped.is_set():
                raise FaultcastError("The worker was stopped.")
            self._executor = self._executor or self._new_executor()
            with _starting_workers():
                return self._executor.submit(function, item)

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


def _import(module: str) -> None:
    import_module(module)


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
