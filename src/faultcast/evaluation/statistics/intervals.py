"""Confidence intervals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from faultcast.core.arrays import Floats, Ints

LEVEL = 0.95


class Interval(NamedTuple):
    low: float
    high: float


def standard_error(scores: Floats, test_to_train: float = 0.0) -> float:
    """Of the mean. Scores from overlapping training sets give the ratio of their sides' sizes.

    Nadeau and Bengio, "Inference for the Generalization Error".
    """
    return float(np.sqrt((1 / len(scores) + test_to_train) * scores.var(ddof=1)))


def mean_interval(scores: ArrayLike, test_to_train: float = 0.0) -> Interval | None:
    """Student's interval for the mean; None for fewer than two scores.

    Examples
    --------
    >>> round(mean_interval([0.7, 0.8, 0.9]).low, 3)
    0.552
    """
    values = np.asarray(scores, dtype=np.float64)
    if len(values) < 2:
        return None
    margin = stats.t.ppf((1 + LEVEL) / 2, len(values) - 1) * standard_error(values, test_to_train)
    return Interval(float(values.mean() - margin), float(values.mean() + margin))


def auc_influence(risk: Floats, defective: Floats) -> Floats:
    """How far each row moves the AUC. Both classes must be present.

    DeLong et al., "Comparing the Areas under Two or More Correlated Receiver Operating
    Characteristic Curves".
    """
    ranks, influence = stats.rankdata(risk), np.empty(len(risk))
    for members, sign in ((defective > 0, 1), (defective == 0, -1)):
        others_below = (ranks[members] - stats.rankdata(risk[members])) / (~members).sum()
        influence[members] = sign * (others_below - others_below.mean()) / members.sum()
    return influence


def influence_interval(estimate: float, influence: Floats, groups: Ints) -> Interval:
    """A normal interval in which the rows of a group rise and fall together.

    Obuchowski, "Nonparametric Analysis of Clustered ROC Curve Data".
    """
    margin = stats.norm.ppf((1 + LEVEL) / 2) * np.linalg.norm(np.bincount(groups, influence))
    return Interval(float(estimate - margin), float(estimate + margin))
