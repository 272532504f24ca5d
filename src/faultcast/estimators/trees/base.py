"""What trees and their ensembles have in common."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from faultcast.core.arrays import Floats, Ints
from faultcast.core.errors import InputError
from faultcast.estimators.base import ProbabilisticClassifier, checked_weights


class WeightedClassifier(ProbabilisticClassifier):
    """A classifier for which a row of weight 2 counts as two rows."""

    def _weighted_data(self, X: Any, y: Any, sample_weight: Any) -> tuple[Floats, Ints, Floats]:
        """The checked rows that have any weight, their numbered classes, and their weights."""
        X, y = self._training_data(X, y)
        if sample_weight is None:
            return X, y, np.ones(len(y))
        weights = checked_weights(sample_weight, y)
        kept = weights > 0
        # Weights that add up to 1, as scikit-learn's boosting gives, would not fill one leaf.
        return X[kept], y[kept], weights[kept] / min(weights[kept].mean(), 1.0)

    def _training_data(self, X: Any, y: Any) -> tuple[Floats, Ints]:
        numbered = type(y) is np.ndarray and y.dtype == np.int64
        if numbered and self._is_plain(X) and y.shape == X.shape[:1]:
            classes, codes = np.unique(y, return_inverse=True)
            if len(classes) == 2:
                self.classes_, self.n_features_in_ = classes, X.shape[1]
                return X, codes
        return super()._training_data(X, y)

    def _scoring_data(self, X: Any) -> Floats:
        if self._is_plain(X) and X.shape[1] == getattr(self, "n_features_in_", None):
            return np.asarray(X)
        return super()._scoring_data(X)

    def _is_plain(self, X: Any) -> bool:
        """Whether X needs none of scikit-learn's checks, which take longer than a small tree."""
        matrix = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0
        return matrix and not hasattr(self, "feature_names_in_") and bool(np.isfinite(X).all())

    def _by_class(self, y: Ints, weights: Floats) -> Floats:
        """Each row's weight in the column of its class."""
        spread = np.zeros((len(y), len(self.classes_)))
        spread[np.arange(len(y)), y] = weights
        return spread

    def _column_names(self, given: Any) -> list[str]:
        check_is_fitted(self)
        numbered = [f"x{column}" for column in range(self.n_features_in_)]
        names = getattr(self, "feature_names_in_", numbered) if given is None else given
        if len(names) != self.n_features_in_:
            raise InputError(f"{len(names)} names were given for {self.n_features_in_} features.")
        return [str(name) for name in names]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def shares_of(amounts: Floats) -> Floats:
    """The amounts scaled to add up to 1, unless all are zero."""
    return np.asarray(amounts / (amounts.sum() or 1.0))
