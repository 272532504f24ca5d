"""A classifier on top of a self-supervised encoder."""

from typing import Any, Self

import numpy as np
from sklearn.linear_model import LogisticRegression

from faultcast.core.arrays import Floats
from faultcast.estimators.base import draw_seed, seeded_clone
from faultcast.estimators.classical.unknown_labels import UNKNOWN, FewLabelsClassifier
from faultcast.estimators.preprocessing.balancing import balance_rows


class PretrainedClassifier(FewLabelsClassifier):
    """Fit an encoder on all training rows, then logistic regression on the labelled ones.

    The embedding is centred and scaled as a whole, so the directions in which it varies least
    are also those that few labels can move least.

    Parameters
    ----------
    encoder
        A transformer that needs no labels.
    C
        Inverse strength of the regression's penalty.
    balance
        How the labelled rows are balanced, after pretraining; see ``BalancedClassifier``.
    random_state
        Seed of the encoder and the balancing.

    Examples
    --------
    >>> from sklearn.decomposition import PCA
    >>> X, y = [[0, 1], [1, 1], [2, 3], [8, 9], [9, 8], [10, 9]], [0, -1, -1, -1, -1, 1]
    >>> PretrainedClassifier(PCA(1)).fit(X, y).predict([[2, 2], [8, 8]]).tolist()
    [0, 1]
    """

    def __init__(
        self, encoder: Any, C: float = 1.0, balance: str = "none", random_state: Any = None
    ) -> None:
        self.encoder = encoder
        self.C = C
        self.balance = balance
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        seed = draw_seed(self.random_state)
        self.encoder_ = seeded_clone(self.encoder, seed)
        embedding = np.asarray(self.encoder_.fit_transform(X))
        self.centre_ = embedding.mean(axis=0)
        self.spread_ = float(np.sqrt(embedding.var(axis=0).sum()) or 1)
        known = y != UNKNOWN
        rows, labels = balance_rows(self._scaled(embedding[known]), y[known], self.balance, seed)
        self.head_ = LogisticRegression(C=self.C, max_iter=1000).fit(rows, labels)
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = self._scoring_data(X)
        return np.asarray(self.head_.predict_proba(self._scaled(self.encoder_.transform(X))))

    def _scaled(self, embedding: Floats) -> Floats:
        return np.asarray((embedding - self.centre_) / self.spread_)
