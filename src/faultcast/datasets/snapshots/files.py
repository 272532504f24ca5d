"""Files as of a commit: the one feature path for training, scoring and mining."""

from collections.abc import Sequence

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.progress import track
from faultcast.core.snapshot import DAY, Snapshot
from faultcast.datasets.snapshots.activity import activity
from faultcast.datasets.snapshots.dates import horizon_end
from faultcast.datasets.snapshots.growth import growth, surpluses
from faultcast.datasets.snapshots.neighbours import neighbours
from faultcast.datasets.snapshots.text import Texts, read_texts
from faultcast.datasets.snapshots.work import Past, Work, largest
from faultcast.history.file_kinds import named_as_product
from faultcast.history.records import NONE, History, Tree


def file_snapshots(history: History, commits: Sequence[int]) -> list[Snapshot]:
    """The files to rank at each of these main-line commits; none for a commit without any.

    A snapshot's rows are those of ``history.tree`` at its commit.
    """
    work = Work.of(history)
    trees = {at: tree for at in commits if len(tree := history.tree(at))}
    texts = dict(zip(trees, read_texts(history, list(trees.values())), strict=True))
    return [_snapshot(history, work, at, trees[at], texts[at]) for at in track(trees, "Snapshots")]


def _snapshot(history: History, work: Work, at: int, tree: Tree, texts: Texts) -> Snapshot:
    commits = history.commits
    now = int(commits.landed[at])
    done = work.between(NONE, at)
    past = Past.of_files(tree, done, now)
    features = {
        "lines": tree.lines.astype(np.float64),
        **texts.counts,
        **activity(past, _age_days(history, at)[tree.file]),
        **growth(history, tree, done, now),
    }
    later_fixes = None
    if (end := horizon_end(history, at)) is not None:
        later = Past.of_files(tree, work.between(at, end), now)
        later_fixes = later.total(later.work.is_fix)
    stubs = texts.is_stub & ~named_as_product(tree.path, history.settings)
    return Snapshot(
        commit=at,
        revision=commits.sha[at],
        time=now,
        project_days=float(now - commits.time[: at + 1].min()) / DAY,
        paths=tree.path,
        lines=tree.lines,
        features=features | surpluses(features) | neighbours(tree.path, texts, features),
        evidence={
            "latest_fix": past.latest_fixes(history),
            "blob": tree.blob,
            "stub": np.where(stubs, "stub", "").tolist(),
        },
        later_fixes=later_fixes,
    )


def _age_days(history: History, at: int) -> Floats:
    """By file. A file is as old as its first change, even one that does not count as work."""
    commits, changes = history.commits, history.changes
    known = slice(history.changes_until(at))
    seconds = np.maximum(commits.landed[at] - commits.time[changes.commit[known]], 0)
    return largest(changes.file[known], seconds / DAY, history.file_count)
