"""Results that depend on nothing but a file's content, kept under its blob id."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from faultcast.core.settings import Settings
from faultcast.history.cache import entry_path, mark_used, trim

_KEYS_PER_QUERY = 900
_BUSY_SECONDS = 10
_NOT_DAMAGE = tuple(f"SQLITE_{name}" for name in ("BUSY", "READONLY", "FULL", "CANTOPEN", "IOERR"))


class BlobCache:
    """Any failure is a miss: a damaged file is dropped, and a busy one is passed over.

    Parameters
    ----------
    name
        What is kept, and the version of the code that computes it: ``metrics-3f2a``. It
        becomes part of a file name.
    """

    def __init__(self, settings: Settings, name: str) -> None:
        self._settings = settings
        self._path = entry_path(settings, f"blobs-{name}")

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        """The values of those keys that are known."""
        found: dict[str, bytes] = {}
        if self._path is None or not self._path.is_file():
            return found
        keys = list(keys)
        with _forgiving(self._path), _open(self._path) as database:
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                some = keys[start : start + _KEYS_PER_QUERY]
                query = "SELECT key, value, checksum FROM results WHERE key IN ({})"
                rows = database.execute(query.format(",".join("?" * len(some))), some)
                found.update((k, value) for k, value, check in rows if _checksum(k, value) == check)
            mark_used(self._path)
        return found

    def put(self, values: Mapping[str, bytes]) -> None:
        if self._path is None or not values:
            return
        rows = ((key, value, _checksum(key, value)) for key, value in values.items())
        with _forgiving(self._path), _open(self._path) as database, database:
            database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", rows)
        with suppress(OSError):
            trim(self._path.parent, self._settings)


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key.encode()))


@contextmanager
def _open(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS)) as database:
        database.execute("PRAGMA synchronous = OFF")
        database.execute(
            "CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value BLOB, checksum INT)"
        )
        yield database


@contextmanager
def _forgiving(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError:
        pass
    # A damaged file can also give values of any type, and messages that are not text.
    except (sqlite3.Error, TypeError, ValueError, AttributeError, MemoryError) as error:
        if not getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE):
            with suppress(OSError):
                path.unlink()
