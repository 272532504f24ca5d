"""The vote of the nearest training rows."""

from typing import Any, Self

import numpy as np
from sklearn.metrics import euclidean_distances
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import check_random_state

from faultcast.core.arrays import Bools, Floats
from faultcast.estimators.base import ProbabilisticClassifier
from faultcast.estimators.parameters import check_counts

_SPARE = 9
_BATCH_ROWS = 128
# Equal distances differ in their last bits, and by how many rows are scored at once.
_TIE, _SAME = 1e-9, 1e-13


class NearestNeighbours(ProbabilisticClassifier):
    """k nearest neighbours by Euclidean distance, with every tie for the last place voting.

    Tables of metrics are full of equal rows, among which scikit-learn's version picks by the
    order of the table.

    Cover and Hart, "Nearest Neighbor Pattern Classification".

    Parameters
    ----------
    n_neighbors
        Rows that vote, or all of them where there are fewer.
    max_rows
        Of a longer table, a random sample this long is kept, which bounds the cost of a score.
    random_state
        Seed of that sample.

    Examples
    --------
    >>> model = NearestNeighbours(n_neighbors=1).fit([[0], [2], [9]], [0, 1, 1])
    >>> model.predict_proba([[1]]).tolist()
    [[0.5, 0.5]]
    """

    def __init__(
        self, n_neighbors: int = 5, max_rows: int = 20_000, random_state: Any = None
    ) -> None:
        self.n_neighbors = n_neighbors
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        check_counts(n_neighbors=self.n_neighbors, max_rows=self.max_rows)
        kept = np.sort(check_random_state(self.random_state).permutation(len(y))[: self.max_rows])
        self.rows_, self.votes_ = X[kept], np.eye(len(self.classes_))[y[kept]]
        return self

    def predict_proba(self, X: Any) -> Floats:
        X, last = self._scoring_data(X), min(self.n_neighbors, len(self.rows_)) - 1
        search = NearestNeighbors(algorithm="brute", metric="sqeuclidean").fit(self.rows_)
        distances, nearest = search.kneighbors(X, min(last + _SPARE, len(self.rows_)))
        voting = _within(distances, distances[:, [last]])
        votes = (voting[:, :, None] * self.votes_[nearest]).sum(axis=1)
        # Where a tie runs on past the spare neighbours, every training row is looked at.
        tied = np.flatnonzero(voting[:, -1])
        for start in range(0, len(tied), _BATCH_ROWS):
            rows = tied[start : start + _BATCH_ROWS]
            to_all = euclidean_distances(X[rows], self.rows_, squared=True)
            votes[rows] = _within(to_all, distances[rows, last, None]) @ self.votes_
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))


def _within(distances: Floats, reach: Floats) -> Bools:
    return distances <= reach * (1 + _TIE) + _SAME
