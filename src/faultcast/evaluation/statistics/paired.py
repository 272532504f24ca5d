"""Whether two methods differ, and by how much. Every p-value is two-sided."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from faultcast.core.arrays import Floats
from faultcast.evaluation.statistics.intervals import standard_error

# Equal differences must tie, whatever the rounding of the scores they came from.
_DECIMALS = 12
_MAGNITUDES = {"negligible": 0.147, "small": 0.33, "medium": 0.474}


def _differences(first: ArrayLike, second: ArrayLike) -> Floats:
    return np.asarray(np.subtract(first, second, dtype=np.float64).round(_DECIMALS))


def paired_t_test(first: ArrayLike, second: ArrayLike, test_to_train: float = 0.0) -> float | None:
    """The p-value of the mean difference; None for fewer than two pairs.

    For folds or repeats of one table, pass the ratio of test to training rows. That gives the
    corrected resampled test, without which chance differences often look significant.

    Examples
    --------
    >>> first, second = [0.80, 0.83, 0.81, 0.85], [0.78, 0.80, 0.80, 0.81]
    >>> round(paired_t_test(first, second), 3), round(paired_t_test(first, second, 1 / 3), 3)
    (0.03, 0.085)
    """
    differences = _differences(first, second)
    if len(differences) < 2:
        return None
    if not (error := standard_error(differences, test_to_train)):
        return 0.0 if differences.any() else 1.0
    return float(2 * stats.t.sf(abs(differences.mean()) / error, len(differences) - 1))


def wilcoxon(first: ArrayLike, second: ArrayLike) -> float:
    """The p-value of the signed-rank test, for scores on several tables."""
    differences = _differences(first, second)
    return float(stats.wilcoxon(differences[differences != 0]).pvalue) if differences.any() else 1.0


def tables_needed(tests: int, alpha: float) -> int:
    """The fewest tables on which one of so many Wilcoxon tests can pass Holm's correction.

    Examples
    --------
    >>> tables_needed(1, 0.05), tables_needed(10, 0.05)
    (6, 9)
    """
    # A method that wins on all n tables has p = 2 / 2**n.
    return int(np.log2(2 * tests / alpha)) + 1


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values adjusted for having been tested together.

    Examples
    --------
    >>> holm([0.04, 0.01, 0.03])
    [0.06, 0.03, 0.06]
    """
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return [float(value) for value in adjusted]


def cliffs_delta(first: ArrayLike, second: ArrayLike) -> float:
    """How much more often a score of ``first`` is above one of ``second`` than below it."""
    wins = stats.mannwhitneyu(first, second, method="asymptotic").statistic
    return float(2 * wins / (np.size(first) * np.size(second)) - 1)


def magnitude(delta: float) -> str:
    """The customary word for a Cliff's delta."""
    return next((word for word, limit in _MAGNITUDES.items() if abs(delta) < limit), "large")
