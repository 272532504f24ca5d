"""Choosing one classifier from a list."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.progress import track
from faultcast.core.ranking import auc
from faultcast.estimators.base import draw_seed
from faultcast.estimators.classical.members import Members, MemberValidator
from faultcast.estimators.deadline import Deadline


class BestOfClassifier(MemberValidator):
    """Compare classifiers by mean AUC on inner folds, and refit the winner on all rows.

    The first wins a tie, and wins outright where the rows are too few to compare on.

    Parameters
    ----------
    estimators
        Pairs of a name and a classifier that gives probabilities.
    among
        Names of those to compare, as a list or separated by commas; by default all.
    n_folds
        Inner folds. Copies of a row stay in one.
    balance
        How the training rows of every fit are balanced; see ``BalancedClassifier``.
    time_budget
        Seconds after which no further classifier is tried; ``out_of_time_`` then is true.
    random_state
        Seed of the folds, the balancing and every classifier.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn.naive_bayes import GaussianNB
    >>> X, y = [[0], [1], [2], [3], [10], [11], [12], [13]], [0, 0, 0, 0, 1, 1, 1, 1]
    >>> rivals = [("guess", DummyClassifier()), ("bayes", GaussianNB())]
    >>> BestOfClassifier(rivals).fit(X, y).members_chosen_
    ['bayes']
    """

    def __init__(
        self,
        estimators: Members,
        among: str | Sequence[str] | None = None,
        n_folds: int = 3,
        balance: str = "none",
        time_budget: float | None = None,
        random_state: Any = None,
    ) -> None:
        self.estimators = estimators
        self.among = among
        self.n_folds = n_folds
        self.balance = balance
        self.time_budget = time_budget
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        seed, deadline = draw_seed(self.random_state), Deadline(self.time_budget)
        splits = [split for split in self._splits(X, y, seed) if np.ptp(y[split[1]])]
        rivals = dict(self._members())
        self.scores_: dict[str, float] = {}
        for name, rival in track(rivals.items(), "Comparing learners"):
            if self.scores_ and deadline.passed:
                break
            risk = self._held_out(rival, X, y, splits, seed)
            aucs = [auc(risk[test], y[test].astype(np.float64)) or 0.0 for _, test in splits]
            self.scores_[name] = float(np.mean(aucs or 0.5))
        self.out_of_time_ = deadline.reached
        winner = max(self.scores_, key=self.scores_.__getitem__)
        self.members_chosen_ = [winner]
        self.estimator_ = self._fit_member(rivals[winner], X, y, seed)
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = self._scoring_data(X)
        return np.asarray(self.estimator_.predict_proba(X))
