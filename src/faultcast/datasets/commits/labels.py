"""Which commits brought a bug, by SZZ, and when that came to light."""

import hashlib
from pathlib import Path

import numpy as np

import faultcast.history
from faultcast.core.arrays import Ints
from faultcast.core.change_set import ChangeSet, Outcomes
from faultcast.core.snapshot import DAY, HORIZON
from faultcast.datasets.commits.features import alters_text
from faultcast.history.blob_cache import BlobCache
from faultcast.history.cache import fingerprint
from faultcast.history.origins import find_origins
from faultcast.history.records import History

_MONTH = 30 * DAY


def labelled(history: History, changes: ChangeSet) -> Outcomes:
    """The counted commits, with the first fix that traces back to each."""
    return _outcomes(history, changes, _links(history, history.head))


def labelled_monthly(history: History, changes: ChangeSet) -> tuple[Outcomes, int]:
    """The same as of a time in the last 30 days; and that time.

    Tracing every fix would be most of a commit hook's work. The time moves once a month, so the
    result is nearly always in the cache.
    """
    time = _start_of_month(history)
    at = history.commit_at(time)
    code = fingerprint(Path(faultcast.history.__file__).parent)
    cache, key = BlobCache(history.settings, f"origins-{code}"), _checksum(history, at)
    if (stored := cache.get([key]).get(key)) is None:
        stored = _links(history, at).astype("<i4").tobytes()
        cache.put({key: stored})
    links = np.frombuffer(stored, "<i4").astype(np.int64).reshape(2, len(stored) // 8)
    return _outcomes(history, changes.where(changes.commit <= at), links), time


def start_of_last_settled(history: History, count: int) -> int:
    """The first of the last ``count`` commits whose label is final in ``labelled_monthly``."""
    commits, changes = history.commits, history.changes
    settled = commits.counted & (commits.landed + HORIZON <= _start_of_month(history))
    edits = np.bincount(changes.commit[alters_text(history) & changes.selected], None, len(commits))
    rows = np.flatnonzero(settled & (edits > 0))
    return int(rows[-count]) if len(rows) >= count else 0


def _start_of_month(history: History) -> int:
    return history.now - history.now % _MONTH


def _links(history: History, at: int) -> Ints:
    """The fixes up to a commit, above their origins."""
    origins = find_origins(history, np.flatnonzero(history.commits.is_fix[: at + 1]))
    return np.stack([origins.fix, origins.origin])


def _outcomes(history: History, changes: ChangeSet, links: Ints) -> Outcomes:
    fix, origin = links
    found_at = np.full(len(history.commits), np.inf)
    np.minimum.at(found_at, origin, history.commits.landed[fix])
    return Outcomes(changes, found_at[changes.commit]).where(changes.counted)


def _checksum(history: History, at: int) -> str:
    """Of all that the links depend on: the commits, and what clone and settings make of them."""
    commits, changes, rows = history.commits, history.changes, history.changes_until(at)
    checksum = hashlib.sha256(
        " ".join([commits.sha[at], *sorted(history.repository.boundary)]).encode()
    )
    for of_commits in (commits.is_fix, commits.fix_known, commits.ignored, commits.time):
        checksum.update(of_commits[: at + 1].tobytes())
    for of_changes in (changes.is_fix, changes.opaque):
        checksum.update(of_changes[:rows].tobytes())
    return checksum.hexdigest()
