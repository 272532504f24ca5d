"""Ranking many methods at once. Higher scores are better throughout."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from faultcast.core.arrays import Floats

ALPHA = 0.05
NEGLIGIBLE_COHENS_D = 0.2


def mean_ranks(scores: Floats) -> Floats:
    """Each method's mean rank, from a matrix of tables by methods; 1 is best."""
    return np.asarray(stats.rankdata(-scores, axis=1).mean(axis=0))


def friedman(scores: Floats) -> float | None:
    """The p-value for all methods being alike. It needs two tables and three methods."""
    if len(scores) < 2 or scores.shape[1] < 3:
        return None
    if not np.ptp(scores, axis=1).any():
        return 1.0
    return float(stats.friedmanchisquare(*scores.T).pvalue)


def critical_difference(methods: int, tables: int) -> float:
    """The gap in mean rank from which Nemenyi's test tells two methods apart.

    Demšar, "Statistical Comparisons of Classifiers over Multiple Data Sets".

    Examples
    --------
    >>> round(critical_difference(methods=4, tables=14), 2)
    1.25
    """
    quantile = stats.studentized_range.ppf(1 - ALPHA, methods, np.inf)
    return float(quantile * np.sqrt(methods * (methods + 1) / (12 * tables)))


def scott_knott_esd(samples: Sequence[ArrayLike]) -> list[int]:
    """Each method's group, from 1 for the best; means in a group differ negligibly.

    Methods are ordered by mean and cut where the variance between the parts is greatest, until
    Cohen's d between the ends of each part is below 0.2. Tantithamthavorn et al., "The Impact of
    Automated Parameter Optimization on Defect Prediction Models".

    Examples
    --------
    >>> scott_knott_esd([[0.6, 0.7], [0.8, 0.9], [0.8, 0.91]])
    [2, 1, 1]
    """
    values = [np.asarray(sample, dtype=np.float64) for sample in samples]
    means = np.array([sample.mean() for sample in values])

    def parts(members: list[int]) -> list[list[int]]:
        if len(members) == 1 or _negligible(values[members[0]], values[members[-1]]):
            return [members]
        centred, left = means[members] - means[members].mean(), np.arange(1, len(members))
        cut = int(np.argmax(centred.cumsum()[:-1] ** 2 / (left * left[::-1]))) + 1
        return parts(members[:cut]) + parts(members[cut:])

    groups = parts(np.argsort(-means, kind="stable").tolist())
    group_of = {member: number for number, group in enumerate(groups, 1) for member in group}
    return [group_of[member] for member in range(len(values))]


def _negligible(first: Floats, second: Floats) -> bool:
    squares = first.var() * len(first) + second.var() * len(second)
    spread = np.sqrt(squares / max(len(first) + len(second) - 2, 1))
    return bool(abs(first.mean() - second.mean()) <= NEGLIGIBLE_COHENS_D * spread + 1e-12)
