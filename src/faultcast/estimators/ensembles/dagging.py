"""Dagging."""

from typing import Any, Self

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.core.splits import stratified_folds
from faultcast.estimators.base import draw_seed
from faultcast.estimators.ensembles.members import AveragingEnsemble, Trainer
from faultcast.estimators.parameters import check_counts
from faultcast.estimators.threads import in_threads

_FEWEST_ROWS = 4


class DaggingClassifier(AveragingEnsemble):
    """The mean probabilities of members fitted to disjoint, stratified parts of the rows.

    From Ting and Witten, "Stacking Bagged and Dagged Models". Unlike in WEKA, a tiny table is
    cut into fewer parts, of at least four rows, so that members can still learn. A part with
    a single class answers with that class.

    Parameters
    ----------
    estimator
        Any classifier that gives probabilities; C4.5 by default.
    n_estimators
        Parts, and so members.
    n_jobs
        Threads that fit them; the result does not depend on it.
    random_state
        Seed of the parts and the members.

    Examples
    --------
    >>> X, y = [[size] for size in range(100)], [0] * 50 + [1] * 50
    >>> DaggingClassifier(random_state=0).fit(X, y).predict([[7], [90]]).tolist()
    [0, 1]
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_counts(n_estimators=self.n_estimators)
        X, y, weights = self._weighted_data(X, y, sample_weight)
        trainer, seed = Trainer(self._learner()), draw_seed(self.random_state)
        n_parts = max(min(self.n_estimators, len(y) // _FEWEST_ROWS), 1)
        part_of = stratified_folds(y, np.arange(len(y)), n_parts, seed)

        def fit_one(part: int) -> Any:
            rows: Ints = np.flatnonzero(part_of == part)
            labels = self.classes_[y[rows]]
            return trainer.fit(X[rows], labels, weights[rows], seed + part)

        parts = np.unique(part_of).tolist()
        self.estimators_ = in_threads(fit_one, parts, self.n_jobs, X.size // n_parts)
        return self
