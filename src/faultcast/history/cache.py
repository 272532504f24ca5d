"""The cache folder: where it is, and keeping it within its size."""

import os
import time
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from faultcast.core.errors import InputError
from faultcast.core.settings import Settings, expand_home

# The user may name any folder, so only files named as ours are ever deleted.
SUFFIX = ".faultcast"
DEFAULT_MEGABYTES = 2000
_DRAFT_SECONDS = 3600


def cache_folder(settings: Settings) -> Path | None:
    """None when the cache is turned off, or there is no home folder to keep it in."""
    if not settings.cache:
        return None
    if chosen := settings.cache_dir or os.environ.get("FAULTCAST_CACHE"):
        return expand_home(chosen)
    from platformdirs import user_cache_path

    try:
        return user_cache_path("faultcast", appauthor=False)
    except RuntimeError:
        return None


def entry_path(settings: Settings, name: str) -> Path | None:
    """Where to keep an entry, which from then on takes part in the size limit.

    Entries hold commit messages and addresses, so their folder is private.
    """
    if (folder := cache_folder(settings)) is None:
        return None
    with suppress(OSError):  # Writing the entry will fail too, and report it.
        (folder / "entries").mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / "entries" / f"{name}{SUFFIX}"


def mark_used(entry: Path) -> None:
    with suppress(OSError):  # A read-only cache is still a cache.
        os.utime(entry)


def entries_size(settings: Settings) -> int:
    """The bytes that entries take, which whatever else is cached must leave them."""
    folder, size = cache_folder(settings), 0
    for path in folder.glob(f"entries/*{SUFFIX}") if folder else ():
        with suppress(OSError):
            size += path.stat().st_size
    return size


def trim(folder: Path, settings: Settings, pattern: str = f"*{SUFFIX}", taken: int = 0) -> None:
    """Delete the entries used longest ago, and the drafts that killed runs left.

    Files that match ``pattern`` share the limit, less the bytes ``taken`` in other folders.
    """
    entries = []
    for path in folder.iterdir():
        with suppress(OSError):  # Another run may be trimming too.
            facts = path.stat()
            if path.match(pattern):
                entries.append((facts.st_mtime, facts.st_size, path))
            elif path.match(f".{'[0-9a-f]' * 16}.tmp") and (
                facts.st_mtime < time.time() - _DRAFT_SECONDS
            ):
                path.unlink()
    room = _megabytes(settings) * 2**20 - taken
    for _, size, path in sorted(entries, reverse=True):
        if size <= room:
            room -= size
        else:
            with suppress(OSError):
                path.unlink()


def _megabytes(settings: Settings) -> int:
    if settings.cache_megabytes is not None:
        return settings.cache_megabytes
    written = os.environ.get("FAULTCAST_CACHE_MEGABYTES") or str(DEFAULT_MEGABYTES)
    if not written.strip().isdecimal():
        raise InputError(f"FAULTCAST_CACHE_MEGABYTES must be a whole number, not {written!r}.")
    return int(written)


@cache
def fingerprint(package: Path) -> str:
    """A checksum of a package's code and data: what it computed is stale once this differs."""
    checksum = 0
    for path in sorted(package.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"
