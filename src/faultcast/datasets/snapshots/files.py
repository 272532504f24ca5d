"""Files as of a commit: the one feature path for training, scoring and mining."""

from collections.abc import Sequence

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.core.progress import track
from faultcast.core.snapshot import DAY, HORIZON, Snapshot
from faultcast.datasets.snapshots.activity import activity, ownership
from faultcast.datasets.snapshots.neighbours import neighbours
from faultcast.datasets.snapshots.work import Past, Work
from faultcast.history.records import NONE, History, Tree


def file_snapshots(history: History, commits: Sequence[int]) -> list[Snapshot]:
    """The files to rank at each of these main-line commits; none where there are no files."""
    work = Work.of(history)
    trees = [(at, tree) for at in commits if len(tree := history.tree(at))]
    return [_snapshot(history, work, at, tree) for at, tree in track(trees, "Taking snapshots")]


def work_on(tree: Tree, work: Work, now: int) -> Past:
    """The rows of ``work`` that changed these files."""
    row_of = np.full(max(tree.file.max(), work.file.max(initial=0)) + 1, NONE)
    row_of[tree.file] = np.arange(len(tree))
    rows = np.flatnonzero(row_of[work.file] != NONE)
    return Past(work.take(rows), row_of[work.file[rows]], len(tree), now)


def _snapshot(history: History, work: Work, at: int, tree: Tree) -> Snapshot:
    commits = history.commits
    now = int(commits.landed[at])
    past = work_on(tree, work.between(NONE, at), now)
    project_days = (now - commits.time[: at + 1].min()) / DAY
    features = {"lines": tree.lines * 1.0, **activity(past, project_days), **ownership(past)}
    features |= neighbours(tree.path, past, features)
    features["project_days"] = np.full(len(tree), project_days)
    evidence = {"latest_fix": _commit_ids(history, past, past.last(past.work.is_fix))}
    later = _later_fixes(history, work, at, tree)
    return Snapshot(at, commits.sha[at], now, tree.path, tree.lines, features, evidence, later)


def _commit_ids(history: History, past: Past, rows: Ints) -> list[str]:
    commits = np.append(past.work.commit, NONE)[rows]
    return ["" if commit == NONE else history.commits.sha[commit] for commit in commits.tolist()]


def _later_fixes(history: History, work: Work, at: int, tree: Tree) -> Floats | None:
    end = int(history.commits.landed[at]) + HORIZON
    if end > history.now:
        return None
    later = work_on(tree, work.between(at, history.commit_at(end)), end)
    return later.total(later.work.is_fix)
