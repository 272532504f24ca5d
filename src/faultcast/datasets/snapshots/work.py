"""The changes that count as work, with what was known about each when it was made."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.core.snapshot import DAY, YEAR
from faultcast.history.records import Depth, History, Kind

MONTH = YEAR / 12
NEWCOMER_COMMITS = 3


@dataclass(frozen=True, eq=False)
class Work:
    """One row per counted change to a product file, in commit order.

    Attributes
    ----------
    change
        The row of ``History.changes``.
    spread
        How many product files the commit changed.
    by_newcomer
        Whether it is among its author's first few commits.
    """

    change: Ints
    commit: Ints
    file: Ints
    author: Ints
    time: Ints
    added: Ints
    deleted: Ints
    spread: Ints
    creates: Bools
    alters_code: Bools
    is_fix: Bools
    fix_score: Floats
    with_tests: Bools
    by_newcomer: Bools

    @classmethod
    def of(cls, history: History) -> Self:
        changes, commits = history.changes, history.commits
        rows = np.flatnonzero(changes.counted & (changes.kind == Kind.PRODUCT))
        commit = changes.commit[rows]
        tested = np.zeros(len(commits), dtype=bool)
        tested[changes.commit[changes.counted & (changes.kind == Kind.TEST)]] = True
        return cls(
            change=rows,
            commit=commit,
            file=changes.file[rows],
            author=commits.author[commit],
            time=commits.time[commit],
            added=changes.code_added[rows],
            deleted=changes.code_deleted[rows],
            spread=np.bincount(commit)[commit],
            creates=changes.base[rows] < 0,
            alters_code=changes.depth[rows] == Depth.CODE,
            is_fix=changes.is_fix[rows],
            fix_score=commits.fix_score[commit],
            with_tests=tested[commit],
            by_newcomer=_earlier_alike(commits.author)[commit] < NEWCOMER_COMMITS,
        )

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

    @cached_property
    def days_ago(self) -> Floats:
        return np.maximum(self.now - self.work.time, 0) / DAY

    def fading(self, half_life_months: float) -> Floats:
        """A weight for each row that halves with each half-life of its age."""
        return np.exp2(self.days_ago * (-DAY / MONTH / half_life_months))

    def total(self, weights: Floats | Bools | None = None) -> Floats:
        """The weights summed for each unit."""
        return np.bincount(self.unit, weights, self.size).astype(np.float64)

    def largest(self, values: Floats) -> Floats:
        """The largest value for each unit; 0 where it has none."""
        largest = np.zeros(self.size)
        np.maximum.at(largest, self.unit, values)
        return largest

    def last(self, among: Bools) -> Ints:
        """Each unit's last row among these; -1 where it has none."""
        last = np.full(self.size, -1)
        np.maximum.at(last, self.unit[among], np.flatnonzero(among))
        return last


def _earlier_alike(values: Ints) -> Ints:
    """For each position, how many earlier ones hold the same value."""
    order = np.argsort(values, kind="stable")
    counts = np.empty(len(values), dtype=np.int64)
    counts[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return counts
