"""Probabilities for learners that only give a margin."""

from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from faultcast.core.arrays import Floats, Ints

# Per standard deviation of the margins. The curve may flatten a ranking but never reverse it.
_LEAST_SLOPE = 0.05


class PlattCurve:
    """A rising sigmoid from margins to probabilities.

    Platt, "Probabilistic Outputs for Support Vector Machines and Comparisons to Regularized
    Likelihood Methods".
    """

    def fit(self, margins: Floats, y: Ints, weights: Floats) -> Self:
        centre, spread = margins.mean(), max(margins.std(), 1e-9)
        line = LogisticRegression(C=10, solver="newton-cholesky")
        line.fit((margins[:, None] - centre) / spread, y, weights / weights.mean())
        self.slope_ = float(max(line.coef_[0, 0], _LEAST_SLOPE) / spread)
        self.intercept_ = float(line.intercept_[0] - self.slope_ * centre)
        return self

    def probabilities(self, margins: Floats) -> Floats:
        odds = self.slope_ * margins + self.intercept_
        return np.column_stack([expit(-odds), expit(odds)])
