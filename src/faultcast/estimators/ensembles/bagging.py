"""Bagging."""

from typing import Any, Self

import numpy as np

from faultcast.estimators.base import draw_seed
from faultcast.estimators.ensembles.members import AveragingEnsemble, Trainer, bootstrap_counts
from faultcast.estimators.parameters import check_counts
from faultcast.estimators.threads import in_threads


class BaggedClassifier(AveragingEnsemble):
    """The mean probabilities of members fitted to bootstraps (Breiman, "Bagging Predictors").

    Members that take weights get counts in place of copied rows. Unlike WEKA's and
    scikit-learn's bagging, every bootstrap holds three different rows of each class that has
    so many: with few defects, some would otherwise hold none, which most learners refuse.

    Parameters
    ----------
    estimator
        Any classifier that gives probabilities; C4.5 by default.
    n_estimators
        Members.
    n_jobs
        Threads that fit them; the result does not depend on it.
    random_state
        Seed of the bootstraps and the members.

    Examples
    --------
    >>> X, y = [[5], [9], [12], [400], [600], [900]], [0, 0, 0, 1, 1, 1]
    >>> BaggedClassifier(random_state=0).fit(X, y).predict([[7], [700]]).tolist()
    [0, 1]
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_counts(n_estimators=self.n_estimators)
        X, y, weights = self._weighted_data(X, y, sample_weight)
        trainer = Trainer(self._learner())

        def fit_one(generator: np.random.Generator) -> Any:
            counts = bootstrap_counts(y, weights, generator)
            seed = int(generator.integers(2**31))
            return trainer.fit(X, self.classes_[y], counts, seed)

        generators = np.random.default_rng(draw_seed(self.random_state)).spawn(self.n_estimators)
        self.estimators_ = in_threads(fit_one, generators, self.n_jobs, X.size)
        return self
