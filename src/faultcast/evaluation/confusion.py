"""The confusion matrix, and every rate that follows from it."""

from dataclasses import dataclass
from math import isnan, sqrt
from typing import Self

import numpy as np

from faultcast.core.arrays import Bools, Ints
from faultcast.core.ranking import mcc


@dataclass(frozen=True)
class Confusion:
    """Counts of rows, with defective as the positive class.

    Examples
    --------
    >>> Confusion(tp=3, fp=1, fn=1, tn=5).rates()["accuracy"]
    0.8
    >>> Confusion(tp=0, fp=0, fn=4, tn=6).rates()["precision"] is None
    True
    """

    tp: int
    fp: int
    fn: int
    tn: int

    @classmethod
    def of(cls, flagged: Bools, labels: Ints) -> Self:
        """Count the rows; those with an unknown label fall in no cell."""
        defective, clean = flagged[labels == 1], flagged[labels == 0]
        tp, fp = int(np.count_nonzero(defective)), int(np.count_nonzero(clean))
        return cls(tp, fp, len(defective) - tp, len(clean) - fp)

    def rates(self) -> dict[str, float | None]:
        """Each rate, or None where it would divide by zero."""
        tp, fp, fn, tn = self.tp, self.fp, self.fn, self.tn
        defective, clean = tp + fn, tn + fp
        correlation = float(mcc(*np.array([tp, fp, fn, tn], dtype=np.float64)))
        squared_g_mean = _ratio(tp * tn, defective * clean)
        return {
            "mcc": None if isnan(correlation) else correlation,
            "recall": _ratio(tp, defective),
            "precision": _ratio(tp, tp + fp),
            "f1": _ratio(2 * tp, 2 * tp + fp + fn),
            "accuracy": _ratio(tp + tn, defective + clean),
            "miss_rate": _ratio(fp + fn, defective + clean),
            "specificity": _ratio(tn, clean),
            "npv": _ratio(tn, tn + fn),
            "fpr": _ratio(fp, clean),
            "fnr": _ratio(fn, defective),
            "fdr": _ratio(fp, tp + fp),
            "g_mean": None if squared_g_mean is None else sqrt(squared_g_mean),
            "lr_positive": _ratio(tp * clean, fp * defective),
            "lr_negative": _ratio(fn * clean, tn * defective),
        }


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
