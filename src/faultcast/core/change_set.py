"""Commits that change product code, each with its edits: what mining hands to the change model."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.core.snapshot import HORIZON


@dataclass(frozen=True, eq=False)
class ChangeSet:
    """One row per commit, oldest first. An edit is one commit's change to one product file.

    Every feature was known when its commit landed, is in natural units, and is never negative.

    Attributes
    ----------
    commit, time
        The row in the history, and when it reached the main line, in seconds since 1970.
    counted
        False for bots, reformatting and copies, which can be scored but teach nothing.
    edit_change, edit_row
        Each edit's row in the history's changes, and its commit's row here. Both are sorted.
    """

    commit: Ints = field(repr=False)
    time: Ints = field(repr=False)
    counted: Bools = field(repr=False)
    features: dict[str, Floats] = field(repr=False)
    edit_change: Ints = field(repr=False)
    edit_row: Ints = field(repr=False)
    edit_features: dict[str, Floats] = field(repr=False)

    def __len__(self) -> int:
        return len(self.commit)

    @property
    def effort(self) -> Floats:
        """Lines to review: those added and deleted, tests included, and at least one."""
        return np.maximum(self.features["la"] + self.features["ld"], 1)

    def total(self, per_edit: Floats | Bools) -> Floats:
        """A value of the edits, summed for each commit."""
        return np.bincount(self.edit_row, per_edit, len(self)).astype(np.float64)

    def edits_of(self, row: int) -> slice:
        return slice(*np.searchsorted(self.edit_row, [row, row + 1]).tolist())

    def where(self, chosen: Bools) -> Self:
        edits = chosen[self.edit_row]
        return type(self)(
            self.commit[chosen],
            self.time[chosen],
            self.counted[chosen],
            {name: values[chosen] for name, values in self.features.items()},
            self.edit_change[edits],
            (np.cumsum(chosen) - 1)[self.edit_row[edits]],
            {name: values[edits] for name, values in self.edit_features.items()},
        )


@dataclass(frozen=True, eq=False)
class Outcomes:
    """When the first fix that traces back to each commit landed; infinite where none has."""

    changes: ChangeSet
    found_at: Floats = field(repr=False)

    @property
    def buggy(self) -> Bools:
        """Whether a bug was found within the horizon. It is final only where ``settled``."""
        return self.found_at <= self.changes.time + HORIZON

    def settled(self, now: float) -> Bools:
        """The commits whose whole horizon had passed by then."""
        return self.changes.time + HORIZON <= now

    def where(self, chosen: Bools) -> Self:
        return type(self)(self.changes.where(chosen), self.found_at[chosen])
