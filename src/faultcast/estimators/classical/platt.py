"""Probabilities for learners that only give a margin."""

from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import MetaEstimatorMixin, clone
from sklearn.linear_model import LogisticRegression

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.base import TwoClassClassifier, checked_weights

# Per standard deviation of the margins. The curve may flatten a ranking but never reverse it.
_LEAST_SLOPE = 0.05


class PlattCurve:
    """A rising sigmoid from margins to probabilities.

    Platt, "Probabilistic Outputs for Support Vector Machines and Comparisons to Regularized
    Likelihood Methods".
    """

    def fit(self, margins: Floats, y: Ints, weights: Floats) -> Self:
        centre = np.average(margins, weights=weights)
        spread = max(np.sqrt(np.average((margins - centre) ** 2, weights=weights)), 1e-9)
        line = LogisticRegression(C=10, solver="newton-cholesky")
        line.fit((margins[:, None] - centre) / spread, y, weights)
        self.slope_ = float(max(line.coef_[0, 0], _LEAST_SLOPE) / spread)
        self.intercept_ = float(line.intercept_[0] - self.slope_ * centre)
        return self

    def probabilities(self, margins: Floats) -> Floats:
        odds = self.slope_ * margins + self.intercept_
        return np.column_stack([expit(-odds), expit(odds)])


class PlattClassifier(MetaEstimatorMixin, TwoClassClassifier):
    """Give a linear classifier probabilities, by a sigmoid fitted to its training margins.

    The ranking is the classifier's own. Unlike ``CalibratedClassifierCV`` it fits once and
    needs only one row of each class, but it would flatter a learner that memorises.

    Parameters
    ----------
    estimator
        A classifier with ``decision_function``.

    Examples
    --------
    >>> from sklearn.linear_model import RidgeClassifier
    >>> model = PlattClassifier(RidgeClassifier()).fit([[0], [1], [4], [5]], [0, 0, 1, 1])
    >>> model.predict_proba([[2.5]]).round(2).tolist()
    [[0.5, 0.5]]
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = self._training_data(X, y)
        weights = checked_weights(sample_weight, y)
        given = {} if sample_weight is None else {"sample_weight": weights}
        self.estimator_ = clone(self.estimator).fit(X, y, **given)
        self.curve_ = PlattCurve().fit(self.estimator_.decision_function(X), y, weights)
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = self._scoring_data(X)
        return self.curve_.probabilities(self.estimator_.decision_function(X))
