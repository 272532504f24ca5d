"""How good some predictions were. An undefined measure is None."""

import numpy as np

from faultcast.core.dataset import UNKNOWN
from faultcast.core.predictions import Predictions
from faultcast.core.ranking import auc, mcc

Measures = dict[str, float | None]


def measure(predictions: Predictions) -> Measures:
    """Every measure, over the rows whose label is known."""
    known = predictions.labels != UNKNOWN
    defective, flagged = predictions.labels[known], predictions.flagged[known]
    tn, fp, fn, tp = np.bincount(2 * defective + flagged, minlength=4)
    correlation = mcc(tp, fp, fn, tn)
    return {
        "auc": auc(predictions.risk[known], defective.astype(np.float64)),
        "mcc": None if np.isnan(correlation) else float(correlation),
        "recall": _ratio(tp, tp + fn),
        "precision": _ratio(tp, tp + fp),
        "f1": _ratio(2 * tp, 2 * tp + fp + fn),
        "accuracy": _ratio(tp + tn, len(defective)),
    }


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
