"""Stacked generalisation."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.linear_model import LogisticRegression

from faultcast.core.arrays import Floats
from faultcast.core.progress import track
from faultcast.estimators.base import draw_seed
from faultcast.estimators.classical.members import Members, MemberValidator


class StackedClassifier(MemberValidator):
    """A classifier trained on the held-out probabilities of other classifiers.

    Unlike scikit-learn's stacking, copies of a row stay in one fold and balancing happens
    inside each fold, so the top level never learns to trust a member that memorises.

    Wolpert, "Stacked Generalization".

    Parameters
    ----------
    estimators
        Pairs of a name and a classifier that gives probabilities.
    final_estimator
        The classifier on top; logistic regression by default.
    n_folds
        Folds that give the held-out probabilities.
    balance
        How the training rows of every fit are balanced; see ``BalancedClassifier``.
    random_state
        Seed of the folds, the balancing and every member.
    among
        Names of the members to use, as a list or separated by commas; by default all.

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> X, y = [[0], [1], [2], [3], [10], [11], [12], [13]], [0, 0, 0, 0, 1, 1, 1, 1]
    >>> StackedClassifier([("bayes", GaussianNB())]).fit(X, y).predict([[2], [12]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        estimators: Members,
        final_estimator: Any = None,
        n_folds: int = 5,
        balance: str = "none",
        random_state: Any = None,
        among: str | Sequence[str] | None = None,
    ) -> None:
        self.estimators = estimators
        self.final_estimator = final_estimator
        self.n_folds = n_folds
        self.balance = balance
        self.random_state = random_state
        self.among = among

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        seed = draw_seed(self.random_state)
        splits = self._splits(X, y, seed)
        self.estimators_, risks = [], []
        for _, member in track(self._members(), "Stacking"):
            self.estimators_.append(self._fit_member(member, X, y, seed))
            risk = self._held_out(member, X, y, splits, seed)
            # The fold with the only example of a class cannot be held out.
            if (untested := np.isnan(risk)).any():
                risk[untested] = self.estimators_[-1].predict_proba(X[untested])[:, 1]
            risks.append(risk)
        final = LogisticRegression() if self.final_estimator is None else self.final_estimator
        self.final_estimator_ = self._fit_member(final, np.column_stack(risks), y, seed)
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = self._scoring_data(X)
        risks = [member.predict_proba(X)[:, 1] for member in self.estimators_]
        return np.asarray(self.final_estimator_.predict_proba(np.column_stack(risks)))
