"""Stopping promptly and tidily on Ctrl-C, on ``kill`` and when the terminal closes.

The first signal unwinds the work as a ``KeyboardInterrupt``. That alone is not enough: compiled
code never sees it, callbacks swallow it, and once polars is imported Ctrl-C no longer ends a
blocking call. So a thread repeats it, and ends the process if the work does not yield.
"""

import _thread
import atexit
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

GRACE_SECONDS = 3
_REPEAT_SECONDS = 0.1
_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]

_received: list[int] = []
_finished = threading.Event()


def stop_on_signals() -> None:
    """Take over this process's signals, except those that ``nohup`` or the like turned off."""
    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    # Registered first, so that it runs after every library's clean-up.
    atexit.register(_leave_if_stopping)
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach(), warn_on_full_buffer=False)
    threading.Thread(target=_watch, args=[reader], daemon=True).start()


def stopping() -> bool:
    """Whether a signal came. Any error after that is only its echo."""
    return bool(_received)


def finish() -> None:
    """There is no more work to interrupt, only Python's own clean-up."""
    _finished.set()


def _note(number: int) -> None:
    _received.append(number)
    sys.unraisablehook = lambda _: None
    threading.excepthook = lambda _: None


def _interrupt(number: int, _: object) -> None:
    _note(number)
    # While an exception is in flight, clean-up is running. The next repeat will do.
    if sys.exception() is None and not _finished.is_set():
        raise KeyboardInterrupt


def _watch(reader: socket.socket) -> None:
    # The server handles signals itself while it runs, and sends them again once it has stopped.
    while signal.getsignal(number := reader.recv(1)[0]) is not _interrupt:
        pass
    _note(number)
    deadline = time.monotonic() + GRACE_SECONDS
    while time.monotonic() < deadline:
        time.sleep(_REPEAT_SECONDS)
        if _finished.is_set():
            continue
        if sys.platform == "win32":
            _thread.interrupt_main(signal.SIGTERM)
        else:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
    _abandon_work()


def _abandon_work() -> NoReturn:
    """Exit handlers still remove temporary folders and restore the terminal."""
    from multiprocessing import active_children

    for child in active_children():
        child.terminate()
    clean_up = threading.Thread(target=atexit._run_exitfuncs, daemon=True)
    with suppress(RuntimeError):  # No thread can start once Python is shutting down.
        clean_up.start()
        clean_up.join(1)
    _leave()


def _leave_if_stopping() -> None:
    if stopping():
        _leave()


def _leave() -> NoReturn:
    number = signal.Signals(_received[0])
    name = "Ctrl-C" if number == signal.SIGINT else number.name
    with suppress(OSError):
        os.write(2, f"note: Stopped by {name}.\n".encode())
    if number != signal.SIGINT and threading.current_thread() is threading.main_thread():
        # A service manager counts death by its own signal as a clean stop, and 143 as a failure.
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    os._exit(128 + number)
