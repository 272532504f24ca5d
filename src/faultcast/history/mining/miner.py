"""The pass itself: git diffs batches of commits side by side, and the log takes them in order."""

import gc
import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from faultcast.core.progress import progress
from faultcast.history.mining.diff_stream import FileDiff
from faultcast.history.mining.graph import Commit, new_commits
from faultcast.history.mining.log import TABLES, Log, concatenate, from_rows
from faultcast.history.mining.patches import diff_commits, list_merges
from faultcast.history.mining.rows import RowWriter
from faultcast.history.mining.store import ObjectStore
from faultcast.history.mining.versions import Version, VersionTracker
from faultcast.history.records import NONE

BATCH_COMMITS = 1500
# With more git processes than this, reading their output is what takes the time.
MOST_WORKERS = 4

Batch = list[tuple[Commit, list[FileDiff]]]


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """The pass makes millions of small objects and no cycles, so searching for them is waste."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_cycle_collection()
def extend_log(
    log: Log, store: ObjectStore, tip: str, paths: Sequence[str] = (), jobs: int | None = None
) -> Log:
    """The log, followed by the ancestors of ``tip`` that it lacks; of ``paths`` alone, if given."""
    rows = {sha: row for row, sha in enumerate(log.commits.sha)}
    commits = new_commits(store, tip, log.commits.sha[-1] if rows else None, rows, paths)
    if not commits:
        return log
    rows.update((commit.sha, row) for row, commit in enumerate(commits, len(log)))
    signatures = {signature: row for row, signature in enumerate(log.signatures)}
    tracker = VersionTracker(log, (rows[sha] for c in commits for sha in set(c.parents)))
    writer = RowWriter(log, store, tracker)
    parts: dict[str, list[Any]] = {name: [getattr(log, name)] for name in TABLES}

    with progress("Reading history", len(commits)) as advance:
        for batch in _diffed(store, commits, paths, jobs):
            versions: list[Version] = []
            commit_rows = []
            for commit, diffs in batch:
                parents = [rows[sha] for sha in dict.fromkeys(commit.parents)]
                versions += tracker.add(parents, diffs)
                commit_rows.append(
                    (
                        *(commit.sha, commit.message, parents[0] if parents else NONE),
                        len(parents) > 1,
                        *(len(log) + commit.branch_start, len(log) + commit.landing),
                        *(tracker.root[-1], commit.committed, commit.authored, commit.utc_offset),
                        signatures.setdefault(commit.signature, len(signatures)),
                        sum(diff.edit.digest for diff in diffs if diff.edit),
                    )
                )
            new = writer.write(versions)
            new.update(commits=commit_rows, placements=tracker.placements)
            tracker.placements = []
            for name, table in TABLES.items():
                parts[name].append(from_rows(table, new[name]))
            advance(len(batch))

    tables = {name: concatenate(parts.pop(name)) for name in TABLES}
    return Log(**tables, paths=tracker.paths, signatures=list(signatures))


def _diffed(
    store: ObjectStore, commits: Sequence[Commit], paths: Sequence[str], jobs: int | None
) -> Iterator[Batch]:
    """Only a few batches are ever read ahead, which bounds memory."""
    workers = min(jobs or os.cpu_count() or 1, MOST_WORKERS)
    ahead: deque[Future[Batch]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for start in range(0, len(commits), BATCH_COMMITS):
            ahead.append(pool.submit(_diff, store, commits[start : start + BATCH_COMMITS], paths))
            if len(ahead) == workers:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def _diff(store: ObjectStore, commits: Sequence[Commit], paths: Sequence[str]) -> Batch:
    # Packs store old versions as differences from new ones, so newest first is fastest.
    plain = {c.sha: " ".join([c.sha, *c.parents]) for c in commits[::-1] if len(c.parents) < 2}
    merges = {commit.sha: commit.parents[0] for commit in commits if len(commit.parents) > 1}
    diffs = dict(zip(plain, diff_commits(store, list(plain.values()), paths), strict=True))
    diffs.update(zip(merges, list_merges(store, list(merges.items()), paths), strict=True))
    return [(commit, diffs[commit.sha]) for commit in commits]
