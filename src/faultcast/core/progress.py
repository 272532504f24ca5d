"""Progress of long work. It is silent unless a face, such as the CLI, installs a display."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


def progress(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Announce a task; the context gives a function to call with the steps just done."""
    display = _display.get()
    return display(description, total) if display else nullcontext(lambda steps: None)


def track[T](items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Iterate, counting each item as one step of a task."""
    with progress(description, len(items) if isinstance(items, Sized) else total) as advance:
        for item in items:
            yield item
            advance(1)


@contextmanager
def showing_progress(display: Display | None) -> Iterator[None]:
    """Send the progress of the enclosed work to ``display``."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
