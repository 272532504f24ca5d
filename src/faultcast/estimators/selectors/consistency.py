"""Consistency-based feature selection."""

from typing import Any

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.deadline import Deadline
from faultcast.estimators.selectors.base import Selector, Subset, as_subset
from faultcast.estimators.selectors.discretise import MISSING, contingency, mdl_codes
from faultcast.estimators.selectors.searches import best_first


class ConsistencySelector(Selector):
    """Few features, such that rows which agree on them also agree on the class.

    Where defects are rare, no small subset may beat calling every row clean, and the search
    finds nothing. It then keeps every feature that has more than one interval: those are as
    consistent as the whole table. Liu and Setiono, "A Probabilistic Approach to Feature
    Selection: A Filter Solution".

    Parameters
    ----------
    time_budget
        Seconds after which the search returns its best so far.

    Attributes
    ----------
    merit_
        Share of rows that have the majority class of their group.
    fell_back_
        Whether the search found nothing.

    Examples
    --------
    >>> X, y = [[row % 3, row] for row in range(20)], [0] * 10 + [1] * 10
    >>> ConsistencySelector().fit(X, y).get_support().tolist()
    [False, True]
    """

    def __init__(self, time_budget: float | None = None) -> None:
        self.time_budget = time_budget

    def _select(self, X: Floats, y: Ints, deadline: Deadline) -> Subset:
        merit = ConsistencyMerit(mdl_codes(X, y), y)
        found = merit.search(deadline)
        self.fell_back_ = not found
        self.merit_ = merit.of(found or merit.varying)
        return found or merit.varying

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class ConsistencyMerit:
    """Groups rows by their intervals, with a missing value as one more interval."""

    def __init__(self, codes: Ints, y: Ints) -> None:
        self.codes, self.y = codes - MISSING, y
        self.varying = as_subset(np.flatnonzero(np.ptp(codes, axis=1)))

    def search(self, deadline: Deadline) -> Subset:
        return best_first(self.with_each, self.of(()), deadline)

    def of(self, subset: Subset) -> float:
        rows, groups = self._mixed_groups(subset)
        return self._merit(groups, self.y[rows])

    def with_each(self, subset: Subset) -> Floats:
        rows, groups = self._mixed_groups(subset)
        y = self.y[rows]
        merits = np.full(len(self.codes), self._merit(groups, y))
        for feature in set(self.varying).difference(subset):
            merits[feature] = self._merit(self._split(groups, rows, feature), y)
        return merits

    def _mixed_groups(self, subset: Subset) -> tuple[Ints, Ints]:
        """Rows whose group holds several classes, and their groups. No other can be wrong."""
        rows, groups = np.arange(len(self.y)), np.zeros(len(self.y), dtype=np.int64)
        for feature in subset:
            groups = self._split(groups, rows, feature)
            mixed = np.count_nonzero(contingency(groups, self.y[rows]), axis=0) > 1
            rows, groups = rows[mixed[groups]], (mixed.cumsum() - 1)[groups[mixed[groups]]]
        return rows, groups

    def _split(self, groups: Ints, rows: Ints, feature: int) -> Ints:
        return np.asarray(self.codes[feature][rows] * (groups.max(initial=0) + 1) + groups)

    def _merit(self, groups: Ints, y: Ints) -> float:
        return float(1 - (len(y) - contingency(groups, y).max(axis=0).sum()) / len(self.y))
