"""What a model expects of each file or function in the year ahead."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.core.snapshot import Snapshot

# A certain fix would stand for infinitely many.
_HIGHEST_RISK = 1 - 1e-6


@dataclass(frozen=True, eq=False)
class Forecast:
    """Expected fixes, and the chance of at least one, for each row of a snapshot."""

    snapshot: Snapshot
    expected: Floats
    risk: Floats

    @classmethod
    def from_risk(cls, snapshot: Snapshot, risk: Floats) -> Self:
        """For a classifier: under Poisson arrivals a chance p stands for -ln(1 - p) fixes."""
        return cls(snapshot, -np.log1p(-np.minimum(risk, _HIGHEST_RISK)), risk)

    @property
    def priority(self) -> Floats:
        """Expected fixes per line to be read."""
        return self.expected / self.snapshot.lines

    def riskiest_first(self) -> Ints:
        return np.lexsort((-self.expected, -self.risk))

    def reading_list(self, lines: int) -> Ints:
        """The rows to read within so many lines: by priority, passing over what does not fit."""
        order = np.argsort(-self.priority, kind="stable")
        chosen = []
        for row, length in zip(order.tolist(), self.snapshot.lines[order].tolist(), strict=True):
            if length <= lines:
                chosen.append(row)
                lines -= length
        return np.array(chosen, dtype=np.int64)
