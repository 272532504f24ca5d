"""Map work over the workers of a Dask cluster."""

import pickle
import warnings
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

import cloudpickle

from faultcast.core.errors import FaultcastError, InputError, MissingExtraError

CONNECT_SECONDS = 10
NO_WORKERS_SECONDS = 120


def cluster_map(
    function: Callable[[Any], Any], items: Sequence[Any], scheduler: str
) -> Generator[tuple[int, Any]]:
    """Yield each item's position with its result, or with its exception, as it finishes."""
    try:
        import distributed
    except ImportError as error:
        raise MissingExtraError.needed_by("--scheduler", "cluster") from error
    dask: Any = distributed
    try:
        client = dask.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        # The middle two are how Dask asks for the certificates of a tls:// address.
        raise InputError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from error

    waiting = deque(enumerate(items))
    running: dict[Any, int] = {}
    with client:
        try:
            while waiting or running:
                # Items travel within their tasks, so a lost worker loses nothing; a short
                # queue bounds the scheduler's memory.
                room = 2 * sum(client.nthreads().values()) + 2
                while waiting and len(running) < room:
                    position, item = waiting.popleft()
                    running[_submit(client, function, item)] = position
                with client.as_current(), suppress(TimeoutError):
                    dask.wait(list(running), NO_WORKERS_SECONDS, "FIRST_COMPLETED")
                answers = dict(_answers(list(running)))
                if not answers and not client.nthreads():
                    raise FaultcastError(f"The scheduler at {scheduler} has no workers.")
                for task, answer in answers.items():
                    yield running.pop(task), answer
        except Exception as error:
            # Dask reports a lost scheduler in many ways, some of them as a plain Exception.
            if client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise FaultcastError(
                f"The scheduler at {scheduler} was lost or restarted. Run again to resume."
            ) from error


def _submit(client: Any, function: Callable[[Any], Any], item: Any) -> Any:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(_unpacked, cloudpickle.dumps((function, item)), pure=False)


def _answers(tasks: list[Any]) -> Generator[tuple[Any, Any]]:
    """A result stays on its worker until fetched. If that is lost, the task is running again."""
    for task in tasks:
        if task.status == "error":
            yield task, task.exception()
        elif task.status == "finished":
            with suppress(TimeoutError):
                yield task, task.result(NO_WORKERS_SECONDS)


def _unpacked(call: bytes) -> Any:
    """Packed calls keep the scheduler from importing what only the workers need."""
    function, item = pickle.loads(call)
    return function(item)
