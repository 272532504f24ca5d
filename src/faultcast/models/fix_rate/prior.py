"""What the fixes in many public repositories say about any repository.

benchmarks/prior rebuilds the weights, and lists the repositories and commits behind them.
"""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.snapshot import Snapshot
from faultcast.models.fix_rate.inputs import circumstances, relative, risk_terms


@dataclass(frozen=True, eq=False)
class Prior:
    """Three regressions: how a year's fixes spread, how many there are, and the risk that follows.

    Attributes
    ----------
    shares
        For each feature, its weight in the log of a row's share of the fixes.
    total
        The weights of the repository's circumstances in the log of its number of fixes.
    risk_line
        The weights of ``risk_terms`` in a row's log odds of any fix.
        Fixes come in bursts, so the risk is lower than Poisson arrivals would make it.
    """

    repositories: int
    shares: dict[str, float]
    total: list[float]
    risk_line: list[float]

    @staticmethod
    def path(level: str) -> Path:
        return Path(__file__).with_name(f"{level}_prior.json")

    @classmethod
    def shipped(cls, level: str) -> Self:
        return cls(**json.loads(cls.path(level).read_bytes()))

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"

    @property
    def id(self) -> str:
        """The start of a checksum of the weights."""
        return hashlib.sha256(self.to_json().encode()).hexdigest()[:12]

    @property
    def weights(self) -> Floats:
        return np.array(list(self.shares.values()))

    def inputs(self, snapshot: Snapshot) -> Floats:
        return relative(snapshot, list(self.shares))

    def total_fixes(self, snapshot: Snapshot) -> float:
        return float(np.exp(circumstances(snapshot) @ self.total))

    def risk(self, snapshot: Snapshot, expected: Floats) -> Floats:
        odds = np.exp(risk_terms(snapshot, expected) @ self.risk_line)
        return np.asarray(odds / (1 + odds))
