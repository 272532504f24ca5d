"""Code metrics of committed files, measured once for each blob and then kept in the cache."""

import sys
import zlib
from collections.abc import Iterable
from pathlib import Path

import faultcast.source
from faultcast.core.progress import track
from faultcast.core.settings import Settings
from faultcast.history.blob_cache import BlobCache
from faultcast.history.cache import fingerprint
from faultcast.history.repository import Repository
from faultcast.source.languages import ending_of
from faultcast.source.records import FileMetrics

_UNMEASURABLE = b""


def measure_blobs(
    repository: Repository, settings: Settings, files: Iterable[tuple[str, str]]
) -> list[FileMetrics | None]:
    """The metrics of each ``(path, blob id)``, in order. Ask for all snapshots in one call.

    None stands for a file in another language, or one that is binary, too large or missing.
    """
    keys = [f"{blob}.{ending}" if (ending := ending_of(path)) else None for path, blob in files]
    wanted = [key for key in dict.fromkeys(keys) if key]
    engine = fingerprint(Path(faultcast.source.__file__).parent)
    cache = BlobCache(settings, f"metrics-{engine}-{_parser_versions()}")
    found = {
        key: None if stored == _UNMEASURABLE else FileMetrics.from_bytes(stored)
        for key, stored in cache.get(wanted).items()
    }
    if unknown := [key for key in wanted if key not in found]:
        fresh = _measure(repository, unknown)
        cache.put({key: new.to_bytes() if new else _UNMEASURABLE for key, new in fresh.items()})
        found |= fresh
    return [found.get(key) if key else None for key in keys]


def _parser_versions() -> str:
    """A checksum of the versions of tree-sitter and its grammars.

    Their metadata folders are named after them, so a warm run need import and open nothing.
    """
    installed = {found.name for top in sys.path for found in Path(top).glob("tree_sitter*-info")}
    return f"{zlib.crc32(' '.join(sorted(installed)).encode()):08x}"


def _measure(repository: Repository, keys: list[str]) -> dict[str, FileMetrics | None]:
    """A key serves as the path, since it has the path's ending."""
    from faultcast.source.measure import measure_sources

    keys_of: dict[str, list[str]] = {}
    for key in keys:
        keys_of.setdefault(key.partition(".")[0], []).append(key)
    blobs = repository.read_blobs(keys_of)
    sources = ((key, content) for blob, content in blobs for key in keys_of[blob])
    return dict(track(measure_sources(sources, repository.jobs), "Measuring code", len(keys)))
