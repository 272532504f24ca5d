"""Cascade generalization."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import MetaEstimatorMixin
from sklearn.impute import SimpleImputer
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from faultcast.core.arrays import Floats
from faultcast.estimators.base import draw_seed
from faultcast.estimators.ensembles.members import Trainer, member_probabilities
from faultcast.estimators.trees.base import WeightedClassifier, shares_of
from faultcast.estimators.trees.forest_pa import ForestPAClassifier


class CascadeGeneralizationClassifier(MetaEstimatorMixin, WeightedClassifier):
    """Learners in sequence: each sees the features and the earlier learners' probabilities.

    From Gama and Brazdil, "Cascade Generalization". As there, the probabilities are those on
    the training rows themselves, so the earlier learners should be too simple to memorise them.

    Parameters
    ----------
    estimator
        The last learner, which gives the answer; ForestPA by default.
    earlier
        The learners before it, in order. By default one: naive Bayes on standardised features.
    random_state
        Seed of all the learners.

    Examples
    --------
    >>> X, y = [[size] for size in range(40)], [0] * 20 + [1] * 20
    >>> CascadeGeneralizationClassifier(random_state=0).fit(X, y).predict([[2], [38]]).tolist()
    [0, 1]
    """

    def __init__(
        self, estimator: Any = None, earlier: Sequence[Any] | None = None, random_state: Any = None
    ) -> None:
        self.estimator = estimator
        self.earlier = earlier
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y, weights = self._weighted_data(X, y, sample_weight)
        y, seed = self.classes_[y], draw_seed(self.random_state)
        self.earlier_, extended = [], X
        for level, learner in enumerate(self._earlier_learners(), 1):
            self.earlier_.append(Trainer(learner).fit(extended, y, weights, seed + level))
            extended = self._extended(extended, self.earlier_[-1:])
        self.estimator_ = Trainer(self._last_learner()).fit(extended, y, weights, seed)
        self.sources_ = _sources(extended[:, X.shape[1] :], X)
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = self._extended(self._scoring_data(X), self.earlier_)
        return member_probabilities(self.estimator_, X, self.classes_)

    def predict(self, X: Any) -> Any:
        X = self._extended(self._scoring_data(X), self.earlier_)
        return self.estimator_.predict(X)

    @property
    def feature_importances_(self) -> Floats:
        """The last learner's. A probability's share goes to the features it correlates with."""
        check_is_fitted(self)
        own, added = np.split(self.estimator_.feature_importances_, [self.n_features_in_])
        return shares_of(own + added @ self.sources_)

    def rules(self, feature_names: Sequence[str] | None = None) -> str:
        """The last learner's rules, in which P1(c) is the first one's probability of class c."""
        names = self._column_names(feature_names)
        for level in range(1, len(self.earlier_) + 1):
            names += [f"P{level}({label})" for label in self.classes_]
        return str(self.estimator_.rules(names))

    def _extended(self, X: Floats, members: Sequence[Any]) -> Floats:
        for member in members:
            # Naive Bayes answers NaN where no feature varies; that says nothing about any class.
            added = np.nan_to_num(member_probabilities(member, X, self.classes_))
            X = np.hstack([X, added])
        return X

    def _earlier_learners(self) -> Sequence[Any]:
        if self.earlier is not None:
            return self.earlier
        imputer = SimpleImputer(strategy="median", keep_empty_features=True)
        return [make_pipeline(imputer, StandardScaler(), GaussianNB())]

    def _last_learner(self) -> Any:
        return ForestPAClassifier() if self.estimator is None else self.estimator

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        learners = [*(self.earlier or ()), self._last_learner()]
        tags.input_tags.allow_nan = all(get_tags(one).input_tags.allow_nan for one in learners)
        return tags


def _sources(added: Floats, X: Floats) -> Floats:
    """For each added column, the features' shares of its squared correlations with them."""
    features = np.nan_to_num(StandardScaler().fit_transform(X))
    strengths = ((added - added.mean(axis=0)).T @ features) ** 2
    return np.array([shares_of(line) for line in strengths]).reshape(strengths.shape)
