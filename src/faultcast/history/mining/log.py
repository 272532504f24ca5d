"""What mining records. Every table only grows, so the start of a log is an earlier log."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import chain
from typing import Any, Self

import numpy as np

from faultcast.core.arrays import Bools, Ints
from faultcast.history.records import NONE, Hunks, LoggedChanges

_ROWS_AT_ONCE = 8192


@dataclass(frozen=True)
class LoggedCommits:
    """Beside the columns of ``Commits``:

    Attributes
    ----------
    branch_start
        A merge brought in the commits from this row up to itself.
    root
        Where the chain of first parents ends.
    signature
        A row of ``Log.signatures``.
    digest
        A checksum of the changed lines, which a cherry-pick shares with its original.
    """

    sha: list[str]
    message: list[str]
    parent: Ints
    is_merge: Bools
    branch_start: Ints
    landing: Ints
    root: Ints
    committed: Ints
    authored: Ints
    utc_offset: Ints
    signature: Ints
    digest: Ints


@dataclass(frozen=True)
class Placements:
    """How each commit's tree differs from its first parent's. ``NONE`` empties a path."""

    commit: Ints
    path: Ints
    version: Ints


@dataclass(frozen=True)
class Carries:
    """Runs of added lines that are not new.

    They come from the version ``source``: the base, if they were moved or re-indented; another
    file's base, if they were moved from there; or another parent's side of a merge.
    """

    change: Ints
    source: Ints
    old_start: Ints
    new_start: Ints
    count: Ints


@dataclass(frozen=True)
class Cuts:
    """Runs of the base version's lines of code that a change really removed or rewrote."""

    change: Ints
    old_start: Ints
    count: Ints


@dataclass(frozen=True)
class Log:
    commits: LoggedCommits
    changes: LoggedChanges
    placements: Placements
    hunks: Hunks
    carries: Carries
    cuts: Cuts
    paths: list[str]
    signatures: list[str]

    def __len__(self) -> int:
        return len(self.commits.sha)

    @classmethod
    def empty(cls) -> Self:
        tables = {name: from_rows(table, []) for name, table in TABLES.items()}
        return cls(**tables, paths=[], signatures=[])

    def first(self, count: int) -> Log:
        """The log as it was when it held this many commits."""
        if count == len(self):
            return self
        commits = _head(self.commits, count)
        changes = _head(self.changes, np.searchsorted(self.changes.commit, count))
        rows = len(changes.commit)
        return Log(
            commits,
            changes,
            _head(self.placements, np.searchsorted(self.placements.commit, count)),
            _head(self.hunks, np.searchsorted(self.hunks.change, rows)),
            _head(self.carries, np.searchsorted(self.carries.change, rows)),
            _head(self.cuts, np.searchsorted(self.cuts.change, rows)),
            self.paths[: changes.path.max(initial=NONE) + 1],
            self.signatures[: commits.signature.max(initial=NONE) + 1],
        )

    def versions_at(self, commit: int) -> Ints:
        """For each of ``paths``, the version there at a commit."""
        parents = self.commits.parent.tolist()
        lineage = np.zeros(len(self), dtype=bool)
        line = []
        while commit != NONE:
            line.append(commit)
            commit = parents[commit]
        lineage[line] = True
        placed = lineage[self.placements.commit]
        versions = np.full(len(self.paths), NONE)
        # Of several values for one index, numpy keeps the last.
        versions[self.placements.path[placed]] = self.placements.version[placed]
        return versions


TABLES: dict[str, Any] = {
    "commits": LoggedCommits,
    "changes": LoggedChanges,
    "placements": Placements,
    "hunks": Hunks,
    "carries": Carries,
    "cuts": Cuts,
}


def column_types(table: Any) -> Iterator[tuple[str, type]]:
    """Each column's name, with ``str``, ``bool`` or ``numpy.int64``."""
    for field in fields(table):
        yield (
            field.name,
            str if field.type == list[str] else bool if field.type == Bools else np.int64,
        )


def from_rows[Table](table: type[Table], rows: Sequence[Sequence[Any]]) -> Table:
    types = [kind for _, kind in column_types(table)]
    if set(types) == {np.int64}:
        cells = np.fromiter(chain.from_iterable(rows), np.int64, len(rows) * len(types))
        return table(*cells.reshape(-1, len(types)).T)
    columns = zip(*rows, strict=True) if rows else [()] * len(types)
    return table(
        *(
            list(column) if kind is str else np.array(column, dtype=kind)
            for kind, column in zip(types, columns, strict=True)
        )
    )


def concatenate[Table](parts: Sequence[Table]) -> Table:
    columns = zip(*(vars(part).values() for part in parts), strict=True)
    return type(parts[0])(
        *(
            list(chain.from_iterable(pieces))
            if isinstance(pieces[0], list)
            else np.concatenate(pieces)
            for pieces in columns
        )
    )


def iterate_rows(*columns: Any) -> Iterator[tuple[Any, ...]]:
    """Rows of Python values, a few thousand at a time: as objects they are ten times as large."""
    return chain.from_iterable(
        zip(*(column[start : start + _ROWS_AT_ONCE].tolist() for column in columns), strict=True)
        for start in range(0, len(columns[0]), _ROWS_AT_ONCE)
    )


def _head[Table](table: Table, count: Any) -> Table:
    return type(table)(*(column[:count] for column in vars(table).values()))
