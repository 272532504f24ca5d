"""A model's answers for some rows, beside what was true."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from faultcast.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Predictions:
    """Everything that a measure needs, so that a new measure needs no refit.

    Attributes
    ----------
    risk
        Calibrated probability of a defect.
    flagged
        Whether the risk reached the threshold chosen on training rows.
    labels
        1 for defective, 0 for clean, -1 for unknown.
    effort
        Lines to read, where known.
    """

    risk: Floats
    flagged: Bools
    labels: Ints
    effort: Floats | None = None

    @classmethod
    def pooled(cls, parts: Sequence[Self]) -> Self:
        """The rows of several folds as one."""
        efforts = [part.effort for part in parts if part.effort is not None]
        return cls(
            np.concatenate([part.risk for part in parts]),
            np.concatenate([part.flagged for part in parts]),
            np.concatenate([part.labels for part in parts]),
            np.concatenate(efforts) if len(efforts) == len(parts) else None,
        )
