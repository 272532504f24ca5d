"""Running totals down a ranking, in which tied rows are taken together."""

import numpy as np

from faultcast.core.arrays import Floats


def running_totals(scores: Floats, *amounts: Floats) -> tuple[Floats, ...]:
    """The distinct scores, highest first, and each amount summed down to every one of them."""
    levels, level_of = np.unique(-scores, return_inverse=True)
    return -levels, *(np.bincount(level_of, amount).cumsum() for amount in amounts)


def auc(scores: Floats, defective: Floats) -> float | None:
    """The chance that a defective row outranks a clean one; None without both."""
    _, hits, alarms = running_totals(scores, defective, 1 - defective)
    if not len(hits) or not hits[-1] or not alarms[-1]:
        return None
    area = np.trapezoid(np.append(0, hits), np.append(0, alarms))
    return float(area / (hits[-1] * alarms[-1]))


def mcc(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    """Matthews' correlation of one confusion matrix or of many; NaN where undefined."""
    with np.errstate(invalid="ignore", divide="ignore"):
        spread = np.sqrt(1.0 * (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
        return np.asarray((tp * tn - fp * fn) / spread)
