"""What bugs in many public repositories say about a change to any repository, as plain arrays."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from importlib.resources import files
from typing import BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from faultcast.core.arrays import Floats
from faultcast.core.change_set import ChangeSet

WEIGHTS_FILE = "prior.npz"
# A project with fewer fixes than this does not name them; its changes are no safer for that.
_LEAST_FIX_SHARE = 0.05
_FADED = re.compile(r".*_h\d+")


def logged(changes: ChangeSet, names: Sequence[str]) -> Floats:
    """The logarithms of these features, in a row for each edit."""
    of_commits = dict(changes.features)
    for faded in ("h2", "h12"):
        least = _LEAST_FIX_SHARE * of_commits[f"project_commits_{faded}"]
        fixes = f"project_fixes_{faded}"
        of_commits[fixes] = np.maximum(of_commits[fixes], least)
    columns = np.empty((len(names), len(changes.edit_row)))
    for column, name in zip(columns, names, strict=True):
        # Each levels off near the least amount of it that means something.
        floor = 0.02 if name == "fix_score" else 0.1 if _FADED.fullmatch(name) else 0.5
        if name in of_commits:
            column[:] = np.log(of_commits[name] + floor)[changes.edit_row]
        else:
            column[:] = np.log(changes.edit_features[name] + floor)
    return columns.T


@dataclass(frozen=True, eq=False)
class ChangePrior:
    """A network that gives each edit's odds of holding a bug. A change's odds are their sum.

    Attributes
    ----------
    features
        What the network reads, in order.
    lowest, highest, centre, spread
        The range of the logged features in training, beyond which they are held; and how they
        are standardised.
    hidden, hidden_bias, output, linear, bias
        One layer of rectified units, and a linear path beside it.
    typical_risks
        The risks of the pool's commits at each percentile, for a repository with few of its own.
    """

    features: NDArray[np.str_]
    lowest: Floats
    highest: Floats
    centre: Floats
    spread: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    linear: Floats
    bias: Floats
    typical_risks: Floats

    @classmethod
    def shipped(cls) -> Self:
        with (files(__package__) / WEIGHTS_FILE).open("rb") as file:
            return cls(**np.load(file, allow_pickle=False))

    def save(self, file: BinaryIO) -> None:
        np.savez_compressed(file, **{f.name: getattr(self, f.name) for f in fields(self)})

    @cached_property
    def id(self) -> str:
        """The start of a checksum of the weights."""
        content = b"".join(getattr(self, f.name).tobytes() for f in fields(self))
        return hashlib.sha256(content).hexdigest()[:12]

    def inputs(self, changes: ChangeSet) -> Floats:
        values = logged(changes, self.features.tolist())
        return np.asarray((values.clip(self.lowest, self.highest) - self.centre) / self.spread)

    def log_odds(self, inputs: Floats) -> Floats:
        units = np.maximum(inputs @ self.hidden + self.hidden_bias, 0)
        return np.asarray(units @ self.output + inputs @ self.linear + self.bias)
