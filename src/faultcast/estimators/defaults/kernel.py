"""Kernel logistic regression, linear in the number of rows."""

from typing import Self

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from sklearn.linear_model import LogisticRegression

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.defaults.ranks import RankScale

_LANDMARKS = 600
_MAX_ROWS = 30_000
_LENGTH_SCALE = 1.5
_SHARED_VARIANCE = 0.05


class KernelLogistic:
    """A Matérn kernel on logs and ranks, through Nyström landmarks.

    Distances are half whitened, so that a dozen measures of size do not drown the one metric
    that says something else.
    """

    def fit(self, scaled: Floats, y: Ints, seed: int) -> Self:
        order = np.random.default_rng(seed).permutation(len(y))
        # With the first row of each class, so that the sample holds both.
        rows = np.union1d(order[:_MAX_ROWS], np.unique(y, return_index=True)[1])
        self.ranks_ = RankScale().fit(scaled[rows])
        views = self._views(scaled[rows])
        variances, axes = np.linalg.eigh(views.T @ views / len(views))
        axes /= (np.maximum(variances, 0) + _SHARED_VARIANCE) ** 0.25
        spread = np.sqrt((views @ axes).var(axis=0).sum()) or 1.0
        self.axes_ = axes * np.sqrt(3) / (_LENGTH_SCALE * spread)
        self.landmarks_ = self._views(scaled[order[:_LANDMARKS]]) @ self.axes_

        among = self._similarity(self.landmarks_) + 1e-6 * np.eye(len(self.landmarks_))
        root = cholesky(among, lower=True)
        basis = solve_triangular(root, self._similarity(views @ self.axes_).T, lower=True).T
        line = LogisticRegression(C=10, tol=1e-3, max_iter=200).fit(basis, y[rows])
        self.weights_ = solve_triangular(root.T, line.coef_[0])
        self.intercept_ = float(line.intercept_[0])
        return self

    def log_odds(self, scaled: Floats) -> Floats:
        similarity = self._similarity(self._views(scaled) @ self.axes_)
        return np.asarray(similarity @ self.weights_ + self.intercept_)

    def _views(self, scaled: Floats) -> Floats:
        return np.hstack([scaled, (self.ranks_.transform(scaled) - 0.5) * np.sqrt(12)])

    def _similarity(self, points: Floats) -> Floats:
        distance = points @ (-2 * self.landmarks_.T)
        distance += (points**2).sum(axis=1)[:, None]
        distance += (self.landmarks_**2).sum(axis=1)
        np.sqrt(np.maximum(distance, 0, out=distance), out=distance)
        return np.asarray((1 + distance) * np.exp(-distance))
