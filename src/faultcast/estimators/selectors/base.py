"""What our selectors have in common."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.estimators.deadline import Deadline

# Positions of columns, in rising order.
Subset = tuple[int, ...]


def as_subset(columns: Any) -> Subset:
    return tuple(sorted(map(int, columns)))


class Selector(SelectorMixin, BaseEstimator):
    """A selector that defines ``_select``, which sees labelled rows only.

    When it finds no reason to prefer any feature, all are kept. ``out_of_time_`` tells
    whether ``time_budget`` cut its search short.
    """

    time_budget: float | None = None

    def fit(self, X: Any, y: Any) -> Self:
        """Choose features. Beside two or more classes, the label -1 means unknown."""
        finite = "allow-nan" if get_tags(self).input_tags.allow_nan else True
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_all_finite=finite)
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        if len(classes) > 2 and classes[0] == -1:
            X, codes = X[codes > 0], codes[codes > 0] - 1
        if not codes.any():
            raise ValueError("Selecting features needs more than one class.")
        columns, deadline = np.arange(X.shape[1]), Deadline(self.time_budget)
        self.support_ = np.isin(columns, self._select(X, codes, deadline) or columns)
        self.out_of_time_ = deadline.reached
        return self

    def _select(self, X: Floats, y: Ints, deadline: Deadline) -> Subset:
        raise NotImplementedError

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
