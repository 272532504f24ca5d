"""What a model expects of each file or function in the year ahead."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.core.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Forecast:
    """Expected fixes, and the chance of at least one, for each row of a snapshot."""

    snapshot: Snapshot
    expected: Floats
    risk: Floats

    @property
    def priority(self) -> Floats:
        """Expected fixes per line to be read."""
        return self.expected / self.snapshot.lines

    @property
    def total_lines(self) -> int:
        return int(self.snapshot.lines.sum())

    @property
    def total_fixes(self) -> float:
        return float(self.expected.sum())

    def within(self, files: Forecast) -> Forecast:
        """For functions: a fix to one is a fix to its file, so none may exceed its file."""
        rows = files.snapshot.rows_of(self.snapshot.paths)
        expected = np.minimum(self.expected, files.expected[rows])
        return Forecast(self.snapshot, expected, np.minimum(self.risk, files.risk[rows]))

    def ranked(self) -> list[int]:
        """The rows that belong in a ranking: all but stubs, unless there is nothing else."""
        stubs = self.snapshot.evidence.get("stub", [])
        return [row for row, stub in enumerate(stubs) if not stub] or [*range(len(self.snapshot))]

    def without_stubs(self) -> Forecast:
        """They go only after scoring, since the weights were trained with them among the files."""
        rows, whole = self.ranked(), self.snapshot
        if len(rows) == len(whole):
            return self
        snapshot = replace(
            whole,
            paths=[whole.paths[row] for row in rows],
            lines=whole.lines[rows],
            features={name: values[rows] for name, values in whole.features.items()},
            evidence={name: [said[row] for row in rows] for name, said in whole.evidence.items()},
            later_fixes=None if whole.later_fixes is None else whole.later_fixes[rows],
        )
        return Forecast(snapshot, self.expected[rows], self.risk[rows])

    def riskiest_first(self) -> Ints:
        return np.lexsort((-self.expected, -self.risk))

    def reading_list(self, lines: int) -> ReadingList:
        """The rows to read within so many lines: by priority, passing over what does not fit."""
        order = np.argsort(-self.priority, kind="stable")
        chosen, left = [], lines
        for row, length in zip(order.tolist(), self.snapshot.lines[order].tolist(), strict=True):
            if length <= left:
                chosen.append(row)
                left -= length
        expected = float(self.expected[chosen].sum())
        read = lines - left
        return ReadingList(
            chosen, read, read / self.total_lines, expected, expected / self.total_fixes
        )


@dataclass(frozen=True)
class ReadingList:
    """Rows in reading order, and the lines and expected fixes in them: in all, and as shares."""

    rows: list[int]
    lines: int
    share_of_lines: float
    expected_fixes: float
    share_of_fixes: float


class Forecaster(Protocol):
    """A model of expected fixes."""

    def describe(self) -> dict[str, object]:
        """What a stored score should say about where it came from."""

    def remarks(self) -> list[str]:
        """What people should be told of that."""

    def forecast(self, snapshot: Snapshot) -> Forecast: ...

    def contributions(self, snapshot: Snapshot) -> Floats:
        """A column for each of ``FAMILIES``: the log of the factor it puts on each row's rate."""
