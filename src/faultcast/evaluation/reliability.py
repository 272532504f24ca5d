"""Whether risks can be read as probabilities."""

from typing import NamedTuple

import numpy as np

from faultcast.core.arrays import Floats

BINS = 10


class Reliability(NamedTuple):
    """For each bin, from the lowest risks up: its rows, mean risk and share of defective rows."""

    rows: Floats
    predicted: Floats
    observed: Floats


def brier_score(risk: Floats, defective: Floats) -> float | None:
    """The mean squared error of the risks."""
    return float(np.mean((risk - defective) ** 2)) if len(risk) else None


def reliability(risk: Floats, defective: Floats, bins: int = BINS) -> Reliability:
    """Bins of about equal size. Tied rows share a bin, so the order of the rows cannot matter."""
    rows_below = np.searchsorted(np.sort(risk), risk)
    bin_of = np.unique(rows_below * bins // max(len(risk), 1), return_inverse=True)[1]
    rows = np.bincount(bin_of).astype(np.float64)
    return Reliability(
        rows, np.bincount(bin_of, risk) / rows, np.bincount(bin_of, defective) / rows
    )


def calibration_error(risk: Floats, defective: Floats, bins: int = BINS) -> float | None:
    """The mean gap between predicted and observed rates over the bins of `reliability`.

    Examples
    --------
    >>> calibration_error(np.full(4, 0.5), np.array([1.0, 0.0, 0.0, 0.0]))
    0.25
    """
    if not len(risk):
        return None
    rows, predicted, observed = reliability(risk, defective, bins)
    return float(np.average(np.abs(predicted - observed), weights=rows))
