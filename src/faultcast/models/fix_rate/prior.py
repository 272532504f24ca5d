"""What fixes in many public repositories say about any repository, as plain arrays."""

import hashlib
from dataclasses import dataclass, fields
from functools import cached_property
from importlib.resources import files
from typing import BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from faultcast.core.arrays import Floats
from faultcast.core.snapshot import Snapshot
from faultcast.models.fix_rate.inputs import circumstances, relative


@dataclass(frozen=True, eq=False)
class Prior:
    """How many fixes a year will bring, how they spread over the rows, and the risk that follows.

    Attributes
    ----------
    features
        The snapshot's features that the network reads, in order.
    hidden, hidden_by_circumstance, output, linear
        A network with one layer of rectified units, and a linear path beside it, that gives the
        log of each row's share of the fixes.
    total
        A Poisson regression of the year's fixes on the repository's circumstances.
    risk_line
        A logistic regression of "fixed at least once" on the log of the expected fixes.
    """

    features: NDArray[np.str_]
    hidden: Floats
    hidden_by_circumstance: Floats
    output: Floats
    linear: Floats
    total: Floats
    risk_line: Floats

    @classmethod
    def shipped(cls, level: str) -> Self:
        with (files(__package__) / f"{level}_prior.npz").open("rb") as file:
            return cls(**np.load(file, allow_pickle=False))

    def save(self, file: BinaryIO) -> None:
        np.savez_compressed(file, **{f.name: getattr(self, f.name) for f in fields(self)})

    @cached_property
    def id(self) -> str:
        """The start of a checksum of the weights."""
        content = b"".join(getattr(self, f.name).tobytes() for f in fields(self))
        return hashlib.sha256(content).hexdigest()[:12]

    def inputs(self, snapshot: Snapshot) -> Floats:
        return relative(snapshot, self.features.tolist())

    def scores(self, inputs: Floats, snapshot: Snapshot) -> Floats:
        """The log of each row's share of the fixes, up to a constant."""
        bias = np.append(circumstances(snapshot), 1) @ self.hidden_by_circumstance
        return np.maximum(inputs @ self.hidden + bias, 0) @ self.output + inputs @ self.linear

    def total_fixes(self, snapshot: Snapshot) -> float:
        return float(np.exp(np.append(circumstances(snapshot), 1) @ self.total))

    def risk(self, expected: Floats) -> Floats:
        slope, intercept = self.risk_line
        return np.asarray(1 / (1 + np.exp(-intercept) * expected**-slope))
