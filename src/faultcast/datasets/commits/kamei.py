"""The 14 measures of Kamei et al., "A Large-Scale Empirical Study of Just-in-Time Quality
Assurance", over the source files of product and tests. Sizes are left in lines, not ratios.
"""

import numpy as np

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.core.change_set import ChangeSet
from faultcast.core.snapshot import DAY, YEAR
from faultcast.datasets.commits.earlier import Earlier
from faultcast.datasets.commits.features import is_source
from faultcast.datasets.keys import numbered, paired
from faultcast.history.records import NONE, History


def kamei_features(history: History, chosen: ChangeSet) -> dict[str, Floats]:
    """The measures of these commits, which are counted ones. docs/mine.md defines each."""
    changes, commits = history.changes, history.commits
    rows = np.flatnonzero(is_source(history) & commits.counted[changes.commit])
    commit, file, path = changes.commit[rows], changes.file[rows], changes.path[rows]
    author, every = commits.author[commit], np.ones(len(rows), dtype=bool)

    def total(amount: Ints | Floats | Bools) -> Floats:
        return np.bincount(commit, amount, len(commits))[chosen.commit].astype(np.float64)

    def opens(keys: Ints) -> Bools:
        """One row for each key in each commit."""
        first = np.zeros(len(rows), dtype=bool)
        first[np.unique(paired(commit, keys), return_index=True)[1]] = True
        return first

    subsystem = numbered(name[: name.find("/") + 1] for name in history.paths)[path]
    folder = numbered(name.rpartition("/")[0] for name in history.paths)[path]
    in_subsystem = opens(subsystem)
    churn = changes.added[rows] + changes.deleted[rows]
    share = churn / np.maximum(np.bincount(commit, churn)[commit], 1)
    previous = Earlier(file, commit).last(every)
    existed, last_commit = previous != NONE, commit[previous]
    days = np.maximum(commits.time[commit] - commits.time[last_commit], 0) / DAY
    files, subsystems = total(every), total(in_subsystem)
    experience, recent_experience = _experience(history, np.unique(commit))
    there_before = Earlier(paired(author, subsystem), commit).count(in_subsystem)
    return {
        "ns": subsystems,
        "nd": total(opens(folder)),
        "nf": files,
        "entropy": total(share * np.log2(1 / np.where(share > 0, share, 1)))
        / np.log2(np.maximum(files, 2)),
        "la": chosen.features["la"],
        "ld": chosen.features["ld"],
        "lt": total(changes.lines_before(rows)) / files,
        "fix": commits.is_fix[chosen.commit].astype(np.float64),
        "ndev": _developers(commit, file, author, len(commits))[chosen.commit],
        "age": total(days * existed) / np.maximum(total(existed), 1),
        "nuc": total(opens(np.where(existed, last_commit + 1, 0)) & existed),
        "exp": experience[chosen.commit],
        "rexp": recent_experience[chosen.commit],
        "sexp": total(there_before * in_subsystem) / subsystems,
    }


def _developers(commit: Ints, file: Ints, author: Ints, size: int) -> Floats:
    """How many people had changed any of each commit's files. A set of people is a bit mask."""
    counts = np.zeros(size)
    of_file: dict[int, int] = {}
    current, people = NONE, 0
    for row, changed, person in zip(commit.tolist(), file.tolist(), author.tolist(), strict=True):
        before = of_file.get(changed, 0)
        people = people | before if row == current else before
        current, counts[row] = row, people.bit_count()
        of_file[changed] = before | 1 << person
    return counts


def _experience(history: History, rows: Ints) -> tuple[Floats, Floats]:
    """Each author's earlier commits among these; and the same, with one of n years as 1/(n+1)."""
    commits = history.commits
    rows = rows[np.argsort(commits.author[rows], kind="stable")]
    seconds = commits.landed[rows] - commits.landed[0]
    author_start = commits.author[rows] << 40
    keys = author_start | seconds
    first = np.searchsorted(keys, author_start)
    older = np.arange(len(rows)) - first
    plain, recent = np.zeros(len(commits)), np.zeros(len(commits))
    plain[rows] = older
    for years in range(1, int(seconds.max(initial=0)) // YEAR + 2):
        oldest = np.maximum(np.searchsorted(keys, keys - years * YEAR, "right") - first, 0)
        recent[rows] += (older - oldest) / years
        older = oldest
    return plain, recent
