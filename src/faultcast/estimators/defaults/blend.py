"""The default learner for tables."""

from typing import Any, Self

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from faultcast.core.arrays import Floats
from faultcast.estimators.base import ProbabilisticClassifier, draw_seed
from faultcast.estimators.preprocessing.log_scaler import LogScaler


class BlendClassifier(ProbabilisticClassifier):
    """The mean of extra trees, logistic regression and boosting, on logged metrics.

    Parameters
    ----------
    n_estimators
        Trees in the forest, and rounds of boosting.
    random_state
        Seed of the trees.
    """

    def __init__(self, n_estimators: int = 100, random_state: Any = None) -> None:
        self.n_estimators = n_estimators
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        self.scaler_ = LogScaler().fit(X)
        seed = draw_seed(self.random_state)
        members = [
            ExtraTreesClassifier(self.n_estimators, min_samples_leaf=2, random_state=seed),
            LogisticRegression(C=0.3, max_iter=1000),
            HistGradientBoostingClassifier(
                learning_rate=0.05,
                max_iter=self.n_estimators,
                max_depth=4,
                max_features=0.3,
                early_stopping=False,
                random_state=seed,
            ),
        ]
        self.estimators_ = [member.fit(self.scaler_.transform(X), y) for member in members]
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = self._scoring_data(X)
        X = self.scaler_.transform(X)
        return np.asarray(np.mean([member.predict_proba(X) for member in self.estimators_], axis=0))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
