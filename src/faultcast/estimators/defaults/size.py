"""The baseline: bigger modules have more defects."""

from typing import Any, Self

import numpy as np
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression

from faultcast.core.arrays import Floats
from faultcast.estimators.base import ProbabilisticClassifier
from faultcast.estimators.parameters import check_counts, check_numbers
from faultcast.estimators.preprocessing.log_scaler import LogScaler

_LEAST_SLOPE = 0.01


class SizeClassifier(ProbabilisticClassifier):
    """Rank by one size metric; labels only set the scale of the probabilities.

    Parameters
    ----------
    size_column
        Position of the size metric. By default, the column that follows the others most
        closely, which among code metrics is a measure of size.

    Examples
    --------
    >>> SizeClassifier().fit([[5], [9], [400], [900]], [0, 0, 1, 1]).predict([[7], [700]]).tolist()
    [0, 1]
    """

    def __init__(self, size_column: int | None = None) -> None:
        self.size_column = size_column

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        self.size_column_ = _most_central(X) if self.size_column is None else self.size_column
        check_counts(0, size_column=self.size_column_)
        check_numbers(0, X.shape[1] - 1, size_column=self.size_column_)
        self.scaler_ = LogScaler(limit=1e6).fit(X[:, [self.size_column_]])
        curve = LogisticRegression().fit(self._log_size(X), y)
        slope = float(curve.coef_[0, 0])
        # Words sort by the alphabet, so "buggy" comes first: only the rows can say which is which.
        sign = -1 if slope < 0 and isinstance(self.classes_[0], str) else 1
        self.slope_ = sign * max(sign * slope, _LEAST_SLOPE)
        self.intercept_ = float(curve.intercept_[0])
        return self

    def predict_proba(self, X: Any) -> Floats:
        size = self._log_size(self._scoring_data(X))[:, 0]
        risk = np.exp(-np.logaddexp(0, -self.slope_ * size - self.intercept_))
        return np.column_stack([1 - risk, risk])

    def _log_size(self, X: Floats) -> Floats:
        return self.scaler_.transform(X[:, [self.size_column_]])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.poor_score = True
        return tags


def _most_central(X: Floats) -> int:
    ranks = rankdata(np.nan_to_num(X), axis=0)
    ranks -= ranks.mean(axis=0)
    ranks /= np.maximum(np.linalg.norm(ranks, axis=0), 1e-12)
    return int((ranks.T @ ranks.sum(axis=1)).argmax())
