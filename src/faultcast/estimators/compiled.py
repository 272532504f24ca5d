"""How the loops of trees and searches are compiled: on first use, once for each installation."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, cast

import numpy as np
from numba import njit
from numba.core import event

from faultcast.core.progress import progress

# Constants are passed as ``np.intp``, or numba would compile the callee again for that value.
Index = int | np.intp

ANNOUNCEMENT = "Compiling a learner (first use only)"
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk.

    numba notices edits only in a kernel's own file, so kernels never call into another file.
    """
    try:
        return cast(Function, njit(function, cache=True, **_OPTIONS, **options))
    except RuntimeError:
        # Neither the installation nor the user's cache folder can be written to.
        return cast(Function, njit(function, **_OPTIONS, **options))


def vectorised_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel whose sums may be reordered, so that they run on several numbers at once."""
    return kernel(function, fastmath={"reassoc", "contract"})


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a step of a kernel into its callers."""
    return cast(Function, njit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS))


class _Announcer(event.Listener):
    """Explains the wait. numba compiles under one lock, and is silent when it loads from disk."""

    def __init__(self) -> None:
        self._outermost: Any = None
        self._shown = ExitStack()

    def on_start(self, started: Any) -> None:
        function = started.data["dispatcher"].py_func
        if self._outermost is None and function.__module__.startswith(__package__):
            self._outermost = started.data["dispatcher"]
            logging.getLogger(__name__).info("%s: %s", ANNOUNCEMENT, function.__name__)
            self._shown.enter_context(progress(ANNOUNCEMENT))

    def on_end(self, ended: Any) -> None:
        if ended.data["dispatcher"] is self._outermost:
            self._outermost = None
            self._shown.close()


event.register("numba:compile", _Announcer())
