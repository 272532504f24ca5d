"""Fitting any classifier to weighted rows, and the ensemble of such members."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import MetaEstimatorMixin
from sklearn.dummy import DummyClassifier
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from faultcast.core.arrays import Floats
from faultcast.estimators.base import seeded_clones
from faultcast.estimators.trees.base import WeightedClassifier, shares_of
from faultcast.estimators.trees.c45 import C45Classifier
from faultcast.estimators.trees.rules import numbered

# Most learners refuse a single class, and those that validate need a few rows of each.
_FEWEST_OF_A_CLASS = 3
_MOST_COPIES = 10


def bootstrap_counts(y: Any, weights: Floats, generator: np.random.Generator) -> Floats:
    """How often each row is drawn, in proportion to weight. No class is left out."""
    counts = generator.multinomial(len(y), shares_of(weights)).astype(np.float64)
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        if (lacking := _FEWEST_OF_A_CLASS - np.count_nonzero(counts[rows])) > 0:
            counts[generator.permutation(rows[counts[rows] == 0])[:lacking]] = 1
    return counts


class Trainer:
    """Fits copies of a classifier. One that takes no weights gets rows repeated or drawn."""

    def __init__(self, estimator: Any) -> None:
        self._seeded = seeded_clones(estimator)
        self.takes_weights: bool = has_fit_parameter(estimator, "sample_weight")

    def fit(self, X: Floats, y: Any, weights: Floats, seed: int) -> Any:
        if (y == y[0]).all():
            return DummyClassifier().fit(X, y)
        member = self._seeded(seed)
        if self.takes_weights:
            kept = weights > 0
            return member.fit(X[kept], y[kept], sample_weight=weights[kept])
        if (weights % 1).any() or weights.mean() > _MOST_COPIES:
            weights = bootstrap_counts(y, weights, np.random.default_rng(seed))
        rows = np.repeat(np.arange(len(y)), weights.astype(np.int64))
        return member.fit(X[rows], y[rows])


def member_probabilities(member: Any, X: Floats, classes: Any) -> Floats:
    """With a column for every class, including those that the member never saw."""
    probabilities = np.zeros((len(X), len(classes)))
    probabilities[:, np.searchsorted(classes, member.classes_)] = member.predict_proba(X)
    return probabilities


class Ensemble(MetaEstimatorMixin, WeightedClassifier):
    """Copies of ``estimator``, which ``fit`` leaves in ``estimators_``. They are averaged."""

    estimator: Any
    estimators_: list[Any]

    def predict_proba(self, X: Any) -> Floats:
        X = self._scoring_data(X)
        total = sum(member_probabilities(one, X, self.classes_) for one in self.estimators_)
        return np.asarray(total / len(self.estimators_))

    @property
    def feature_importances_(self) -> Floats:
        """The mean of the members' importances, where they have any."""
        check_is_fitted(self)
        total = np.zeros(self.n_features_in_)
        for member, say in zip(self.estimators_, self._says(), strict=True):
            if not isinstance(member, DummyClassifier):
                total += say * member.feature_importances_
        return shares_of(total)

    def rules(self, feature_names: Sequence[str] | None = None) -> str:
        """The rules of each member, where they are trees."""
        names = self._column_names(feature_names)
        texts = [
            str(member.classes_[0]) if isinstance(member, DummyClassifier) else member.rules(names)
            for member in self.estimators_
        ]
        return numbered("Member", texts)

    def _says(self) -> Floats:
        return np.ones(len(self.estimators_))

    def _learner(self) -> Any:
        return C45Classifier() if self.estimator is None else self.estimator

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        learner = get_tags(self._learner())
        tags.input_tags.allow_nan = learner.input_tags.allow_nan
        if learner.classifier_tags:
            tags.classifier_tags.multi_class = learner.classifier_tags.multi_class
        return tags


class AveragingEnsemble(Ensemble):
    """Members fitted independently. If they label by cost, so does their average."""

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 10,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.n_jobs = n_jobs
        self.random_state = random_state

    def predict(self, X: Any) -> Any:
        probabilities = self.predict_proba(X)
        costs = getattr(self.estimators_[0], "cost_matrix_", ())
        if len(costs) == len(self.classes_):
            return self.classes_[(probabilities @ np.transpose(costs)).argmin(axis=1)]
        return self.classes_[probabilities.argmax(axis=1)]
