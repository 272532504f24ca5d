"""AdaBoost.M1."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.estimators.base import draw_seed
from faultcast.estimators.ensembles.members import (
    Ensemble,
    Trainer,
    bootstrap_counts,
    member_probabilities,
)
from faultcast.estimators.parameters import check_counts

_MOST_DRAWS = 10


class AdaBoostM1Classifier(Ensemble):
    """AdaBoost.M1 of Freund and Schapire, "Experiments with a New Boosting Algorithm".

    Each member votes for its most probable class with weight ln((1 - error) / error), and
    probabilities are the softmax of the votes. Boosting stops at a member whose error is zero
    or at least a half; a lone member gives its own probabilities.

    scikit-learn's AdaBoost is SAMME, and refuses learners without weights; here they get a
    weighted bootstrap. Unlike in WEKA, one label serves for the error, the new weights and the
    vote, and the forests get weights, since ours take them.

    Parameters
    ----------
    estimator
        Any classifier that gives probabilities; C4.5 by default.
    n_estimators
        The most members.
    resample
        Give every learner a weighted bootstrap, as WEKA does with its three forests.
    random_state
        Seed of the bootstraps and the members.

    Examples
    --------
    >>> X, y = [[5], [9], [12], [400], [600], [900]], [0, 0, 0, 1, 1, 1]
    >>> AdaBoostM1Classifier().fit(X, y).predict([[7], [700]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 10,
        resample: bool = False,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.resample = resample
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_counts(n_estimators=self.n_estimators)
        X, y, weights = self._weighted_data(X, y, sample_weight)
        generator = np.random.default_rng(draw_seed(self.random_state))
        self.estimators_, says = [], []
        for _ in range(self.n_estimators):
            member, wrong = self._next_member(X, y, weights, generator)
            error = weights[wrong].sum() / weights.sum()
            useful = 0 < error < 0.5 - 1e-9
            if useful or not self.estimators_:
                self.estimators_.append(member)
                says.append(np.log((1 - error) / error) if useful else 1.0)
            if not useful:
                break
            # Mistakes now hold half of the same total.
            weights = weights / np.where(wrong, 2 * error, 2 * (1 - error))
        self.estimator_weights_ = np.array(says)
        return self

    def predict_proba(self, X: Any) -> Floats:
        if len(getattr(self, "estimators_", ())) < 2:
            return super().predict_proba(X)
        X = self._scoring_data(X)
        votes = np.zeros((len(X), len(self.classes_)))
        for member, say in zip(self.estimators_, self.estimator_weights_, strict=True):
            votes[np.arange(len(X)), self._vote(member, X)] += say
        return np.asarray(softmax(votes, axis=1))

    def _next_member(
        self, X: Floats, y: Ints, weights: Floats, generator: np.random.Generator
    ) -> tuple[Any, Bools]:
        """A fitted member and its mistakes. A bootstrap that leads to none is drawn again."""
        trainer = Trainer(self._learner())
        draws = self.resample or not trainer.takes_weights
        for _ in range(_MOST_DRAWS if draws else 1):
            given = bootstrap_counts(y, weights, generator) if draws else weights
            member = trainer.fit(X, self.classes_[y], given, int(generator.integers(2**31)))
            wrong = self._vote(member, X) != y
            if wrong.any():
                break
        return member, wrong

    def _says(self) -> Floats:
        return self.estimator_weights_

    def _vote(self, member: Any, X: Floats) -> Ints:
        # Not `predict`: labels chosen by cost accept many errors, which would end boosting early.
        return np.asarray(member_probabilities(member, X, self.classes_).argmax(axis=1))
