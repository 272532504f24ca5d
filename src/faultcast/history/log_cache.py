"""Keeping a repository's log between runs, as one file of plain arrays.

The file is replaced in one step and every array carries a checksum, so a concurrent or killed
run leaves either a whole entry or one that is not used. Nothing is taken on trust from an
entry's name: rows are used only for commits whose ids match.
"""

import hashlib
import os
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from faultcast.core.errors import InputError
from faultcast.core.files import atomic_write
from faultcast.core.settings import Settings
from faultcast.history.cache import entry_path, fingerprint, mark_used, trim
from faultcast.history.messages.classify import Verdicts
from faultcast.history.mining.log import TABLES, Log, column_types
from faultcast.history.mining.store import ObjectStore
from faultcast.history.repository import Repository

# Change this whenever mining would record anything differently; a test watches for that.
LOG_VERSION = "5d0c84af"
_CLASSIFIER = Path(__file__).with_name("messages")

NO_VERDICTS = Verdicts(np.zeros(0), [])


@dataclass(frozen=True)
class Cached:
    """``missing`` lists the blobs that the clone lacked. Verdicts may cover only the start."""

    log: Log
    verdicts: Verdicts
    missing: list[str]


class LogCache:
    """An entry is named after the first commit, so it serves a clone at any path.

    Finding that commit means walking the whole main line, so a small file remembers it for
    each folder.
    """

    def __init__(self, repository: Repository, store: ObjectStore, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self._boundary = sorted(repository.boundary)
        self._pointer = entry_path(settings, f"clone-{_digest(os.fsencode(repository.objects))}")

    def load(self, tip: str) -> tuple[Cached, int]:
        """The entry, and how many of its commits are the start of the history of ``tip``."""
        nothing = Cached(Log.empty(), NO_VERDICTS, [])
        if self._pointer is None:
            return nothing, 0
        root = None
        with suppress(OSError):
            root = self._pointer.read_bytes()
        if root and (cached := self._read(root)) and (shared := self._shared(cached.log, tip)):
            mark_used(self._pointer)
            return cached, shared
        first = self._store.run("rev-list", "--first-parent", "--max-parents=0", tip).strip()
        if first == root:
            return nothing, 0
        with suppress(OSError, InputError), atomic_write(self._pointer, durable=False) as file:
            file.write(first)
        cached = self._read(first)
        return (cached, self._shared(cached.log, tip)) if cached else (nothing, 0)

    def save(self, cached: Cached) -> list[str]:
        """Returns notes: a cache that cannot be written costs time, and nothing else."""
        if (path := self._entry(cached.log.commits.sha[0].encode())) is None:
            return []
        try:
            with atomic_write(path, durable=False) as file:
                np.savez(file, allow_pickle=False, **_to_arrays(cached))
        except (OSError, InputError) as error:
            cause = getattr(error, "strerror", None) or "it cannot be written"
            folder = path.parent.parent
            return [f"The history was not cached in {folder}: {cause}. --cache-dir names another."]
        with suppress(OSError):
            trim(path.parent, self._settings)
        return []

    def _entry(self, root: bytes) -> Path | None:
        key = " ".join(self._boundary).encode() + root
        return entry_path(self._settings, f"history-{_digest(key)}")

    def _read(self, root: bytes) -> Cached | None:
        path = self._entry(root)
        if path is None or not path.is_file():
            return None
        try:
            with ZipFile(path) as archive:
                cached = _from_archive(archive)
        except Exception:  # Damage can surface as almost any error of zipfile or numpy.
            return None
        if cached is None or (cached.missing and self._store.sizes(cached.missing)):
            return None
        mark_used(path)
        return cached

    def _shared(self, log: Log, tip: str) -> int:
        if tip == log.commits.sha[-1]:
            return len(log)
        rows = np.flatnonzero(log.commits.landing == np.arange(len(log))).tolist()
        main_line = {log.commits.sha[row]: row for row in rows}
        with closing(self._store.lines("rev-list", "--first-parent", tip)) as ancestors:
            return next((main_line[sha] + 1 for sha in ancestors if sha in main_line), 0)


def _digest(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()[:32]


def _to_arrays(cached: Cached) -> dict[str, Any]:
    log = cached.log
    columns = {
        "miner": [LOG_VERSION],
        "classifier": [fingerprint(_CLASSIFIER)],
        "paths": log.paths,
        "signatures": log.signatures,
        "missing": cached.missing,
        "score": cached.verdicts.score,
        "evidence": cached.verdicts.evidence,
    }
    for table in TABLES:
        columns |= {f"{table}.{name}": column for name, column in vars(getattr(log, table)).items()}
    return {name: _pack(column) for name, column in columns.items()}


def _read_array(archive: ZipFile, name: str) -> Any:
    with archive.open(f"{name}.npy") as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        # The checksum is compared only at the end, and a damaged header may stop short of it.
        if member.read(1):
            raise BadZipFile(name)
        return array


def _from_archive(archive: ZipFile) -> Cached | None:
    def column(name: str, kind: type = str) -> Any:
        packed = _read_array(archive, name)
        return packed.tobytes().decode().split("\0")[:-1] if kind is str else packed.astype(kind)

    if column("miner") != [LOG_VERSION]:
        return None
    tables = {
        name: table(*(column(f"{name}.{field}", kind) for field, kind in column_types(table)))
        for name, table in TABLES.items()
    }
    verdicts = NO_VERDICTS
    if column("classifier") == [fingerprint(_CLASSIFIER)]:
        verdicts = Verdicts(column("score", float), column("evidence"))
    log = Log(**tables, paths=column("paths"), signatures=column("signatures"))
    return Cached(log, verdicts, column("missing"))


def _pack(column: Any) -> Any:
    if isinstance(column, list):
        return np.frombuffer("\0".join([*column, ""]).encode(), dtype=np.uint8)
    if column.dtype == np.int64:
        return column.astype(np.min_scalar_type(-1 - np.abs(column).max(initial=0)))
    return column
