"""A job's process together with those that its recipe has started."""

from contextlib import suppress

import psutil


def memory_of(pid: int | None) -> int:
    """Resident bytes; nothing for a process that has ended."""
    with suppress(psutil.Error):
        return sum(process.memory_info().rss for process in _family(pid))
    return 0


def kill_with_helpers(pid: int | None) -> None:
    for process in _family(pid):
        with suppress(psutil.Error):
            process.kill()


def _family(pid: int | None) -> list[psutil.Process]:
    """The process itself comes last, since it may be the caller."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [*process.children(recursive=True), process]
    return []
