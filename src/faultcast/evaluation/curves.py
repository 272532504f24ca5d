"""ROC and precision-recall curves, on one grid so that those of several splits can be averaged."""

from collections.abc import Sequence

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.predictions import Predictions
from faultcast.core.ranking import running_totals

GRID = np.linspace(0, 1, 101)


def average_precision(scores: Floats, defective: Floats) -> float | None:
    """The mean precision at each defective row, with tied rows taken together."""
    if not defective.any():
        return None
    _, hits, alarms = running_totals(scores, defective, 1 - defective)
    return float(np.diff(hits, prepend=0) @ (hits / (hits + alarms)) / hits[-1])


def mean_curves(parts: Sequence[Predictions]) -> dict[str, list[float]] | None:
    """``roc`` (recall by false positive rate) and ``precision`` (by recall) at each of ``GRID``.

    Parts that lack a class are passed over; None if all do.
    """
    curves = []
    for part in parts:
        defective, clean = (part.labels == 1) * 1.0, (part.labels == 0) * 1.0
        if defective.any() and clean.any():
            _, hits, alarms = running_totals(part.risk, defective, clean)
            curves.append([_roc(hits, alarms), _precision(hits, alarms)])
    if not curves:
        return None
    roc, precision = np.mean(curves, axis=0).round(4).tolist()
    return {"roc": roc, "precision": precision}


def _roc(hits: Floats, alarms: Floats) -> Floats:
    return np.asarray(
        np.interp(GRID * alarms[-1], np.append(0, alarms), np.append(0, hits)) / hits[-1]
    )


def _precision(hits: Floats, alarms: Floats) -> Floats:
    reached = np.searchsorted(hits, np.maximum(GRID * hits[-1] - 1e-9, 0.5))
    return np.asarray(hits[reached] / (hits[reached] + alarms[reached]))
