"""Where `bench` and `reproduce` keep their finished cells."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from faultcast.core.files import StrPath
from faultcast.core.settings import load_settings
from faultcast.evaluation.store import FILE_PATTERN, CellStore
from faultcast.history.cache import cache_folder, entries_size, trim


@contextmanager
def cell_store(store: StrPath | bool) -> Iterator[CellStore | None]:
    """In this folder, which is never trimmed; for True in the cache, and for False nowhere."""
    if not isinstance(store, bool):
        (named := CellStore(store)).create()
        yield named
        return
    settings = load_settings()
    if not store or (cache := cache_folder(settings)) is None:
        yield None
        return
    cached = CellStore(cache / "bench")
    try:
        yield cached
    finally:
        with suppress(OSError):  # There may be no folder, or one that cannot be read.
            trim(cached.folder, settings, FILE_PATTERN, taken=entries_size(settings))
