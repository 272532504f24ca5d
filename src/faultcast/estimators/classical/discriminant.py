"""Quadratic discriminant analysis that copes with rare classes and redundant metrics."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax

from faultcast.core.arrays import Floats
from faultcast.estimators.base import ProbabilisticClassifier, checked_weights
from faultcast.estimators.parameters import TINY, check_numbers


class QuadraticDiscriminant(ProbabilisticClassifier):
    """One Gaussian, with its own covariance, for each class.

    scikit-learn's version takes no sample weights, and refuses a class with one row or no
    spread. Here each covariance is drawn towards the variances of the whole table, so that it
    can always be inverted and the columns' units do not matter.

    Friedman, "Regularized Discriminant Analysis".

    Parameters
    ----------
    shrinkage
        How far, above 0 and up to 1.

    Examples
    --------
    >>> model = QuadraticDiscriminant().fit([[-9], [9], [-1], [1]], [0, 0, 1, 1])
    >>> model.predict([[-8], [0], [8]]).tolist()
    [0, 1, 0]
    """

    def __init__(self, shrinkage: float = 0.05) -> None:
        self.shrinkage = shrinkage

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = self._training_data(X, y)
        check_numbers(TINY, 1, shrinkage=self.shrinkage)
        weights = checked_weights(sample_weight, y)
        variances = np.average((X - np.average(X, 0, weights)) ** 2, 0, weights)
        scale = np.sqrt(np.where(np.ptp(X[weights > 0], axis=0) > 0, variances, 1))
        n_classes, width = len(self.classes_), X.shape[1]
        self.means_ = np.zeros((n_classes, width))
        self.whiteners_ = np.zeros((n_classes, width, width))
        self.offsets_ = np.full(n_classes, -np.inf)
        for label in np.unique(y[weights > 0]):
            rows, shares = X[y == label], weights[y == label] / weights[y == label].sum()
            self.means_[label] = shares @ rows
            centred = (rows - self.means_[label]) / scale
            spreads, axes = np.linalg.eigh(centred.T * shares @ centred)
            spreads = (1 - self.shrinkage) * np.maximum(spreads, 0) + self.shrinkage
            self.whiteners_[label] = axes / np.sqrt(spreads) / scale[:, None]
            self.offsets_[label] = np.log(weights[y == label].sum()) - np.log(spreads).sum() / 2
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = self._scoring_data(X)
        gaussians = zip(self.means_, self.whiteners_, strict=True)
        distances = [(((X - mean) @ whitener) ** 2).sum(axis=1) for mean, whitener in gaussians]
        return np.asarray(softmax(self.offsets_ - np.column_stack(distances) / 2, axis=1))
