"""The changes that count as work, and sums of them for each file or function."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.core.snapshot import DAY
from faultcast.history.records import NONE, Depth, History, Kind, Tree

DAYS_IN_MONTH = 365 / 12
# The decision, which also heeds the diff, bug lists and settings, overrules a message's sound.
_LEAST_SCORE_OF_FIX, _MOST_SCORE_OTHERWISE = 0.8, 0.5


@dataclass(frozen=True, eq=False)
class Work:
    """One row per counted change to a product file, in commit order.

    Attributes
    ----------
    change
        The row of ``History.changes``.
    turn
        How many commits had done such work before this one.
    spread
        How many product files the commit changed.
    is_edit
        Whether it alters the code of a file that was already there.
    fix_score
        How much it looks like a fix, from 0 to 1: a softer signal than ``is_fix``.
    """

    change: Ints
    commit: Ints
    turn: Ints
    file: Ints
    author: Ints
    time: Ints
    added: Floats
    deleted: Floats
    spread: Ints
    is_edit: Bools
    is_fix: Bools
    fix_score: Floats
    message_length: Ints

    @classmethod
    def of(cls, history: History) -> Self:
        changes, commits = history.changes, history.commits
        rows = np.flatnonzero(changes.counted & (changes.kind == Kind.PRODUCT))
        commit = changes.commit[rows]
        is_fix = changes.is_fix[rows]
        score = commits.fix_score[commit]
        score = np.where(
            is_fix, score.clip(_LEAST_SCORE_OF_FIX), score.clip(0, _MOST_SCORE_OTHERWISE)
        )
        return cls(
            change=rows,
            commit=commit,
            turn=np.unique(commit, return_inverse=True)[1],
            file=changes.file[rows],
            author=commits.author[commit],
            time=commits.time[commit],
            added=changes.code_added[rows].astype(np.float64),
            deleted=changes.code_deleted[rows].astype(np.float64),
            spread=np.bincount(commit)[commit],
            is_edit=(changes.depth[rows] == Depth.CODE) & (changes.base[rows] != NONE),
            is_fix=is_fix,
            fix_score=score,
            message_length=np.array([len(message) for message in commits.message])[commit],
        )

    @property
    def edits(self) -> Floats:
        """A commit that sweeps over many files says little about any one of them."""
        return np.asarray(self.is_edit / np.sqrt(self.spread))

    def take(self, rows: Ints | slice) -> Self:
        return replace(self, **{f.name: getattr(self, f.name)[rows] for f in fields(self)})

    def between(self, after: int, until: int) -> Self:
        """The work of the commits after one, up to and including another."""
        return self.take(slice(*np.searchsorted(self.commit, [after, until], side="right")))


@dataclass(frozen=True, eq=False)
class Past:
    """The work done until ``now`` on some units, which are files or functions.

    ``unit`` says which of the ``size`` units each row of ``work`` changed.
    """

    work: Work
    unit: Ints
    size: int
    now: int

    @classmethod
    def of_files(cls, tree: Tree, work: Work, now: int) -> Self:
        row_of = np.full(max(tree.file.max(), work.file.max(initial=0)) + 1, NONE)
        row_of[tree.file] = np.arange(len(tree))
        rows = np.flatnonzero(row_of[work.file] != NONE)
        return cls(work.take(rows), row_of[work.file[rows]], len(tree), now)

    @cached_property
    def days_ago(self) -> Floats:
        return np.maximum(self.now - self.work.time, 0) / DAY

    def total(self, weights: Floats | Bools | None = None) -> Floats:
        """The weights summed for each unit."""
        return np.bincount(self.unit, weights, self.size).astype(np.float64)

    def total_by(self, keys: Ints, weights: Floats) -> Floats:
        """As ``total``, but of a unit's rows with the same key only the heaviest counts."""
        pairs, pair_of = np.unique(self.unit << 32 | keys, return_inverse=True)
        heaviest = largest(pair_of, weights, len(pairs))
        return np.bincount(pairs >> 32, heaviest, self.size).astype(np.float64)

    def latest_fixes(self, history: History) -> list[str]:
        """The id of each unit's last fix; empty where it has none."""
        latest = largest(self.unit, (self.work.commit + 1.0) * self.work.is_fix, self.size)
        return [history.commits.sha[int(row) - 1] if row else "" for row in latest.tolist()]


def fading(days: Floats, half_life_months: float) -> Floats:
    """A weight that halves with each half-life of an age."""
    return np.exp2(days / (-DAYS_IN_MONTH * half_life_months))


def largest(groups: Ints, values: Floats, size: int) -> Floats:
    """The largest value in each group; 0 where it has none."""
    found = np.zeros(size)
    np.maximum.at(found, groups, values)
    return found
