"""The default learner for tables."""

from typing import Any, Self

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.base import ProbabilisticClassifier, draw_seed
from faultcast.estimators.defaults.kernel import KernelLogistic
from faultcast.estimators.defaults.ratio_forest import RatioForests
from faultcast.estimators.preprocessing.log_scaler import LogScaler
from faultcast.estimators.threads import one_blas_thread

MAX_FEATURES = 256
_WEIGHTS = np.array([0.45, 0.2, 0.35])
_BATCH_ROWS = 4096


class BlendClassifier(ProbabilisticClassifier):
    """The weighted mean log odds of three unlike models on logged metrics.

    Extra trees on metrics and their ratios find thresholds, kernel logistic regression finds
    smooth interactions, and a strongly regularised logistic regression holds up when a new
    release differs from the old. Of more than 256 columns, those most correlated with the
    label are used.

    Parameters
    ----------
    n_estimators
        Trees in the forest.
    n_jobs
        Threads that grow them; the result does not depend on it.
    random_state
        Seed of the trees, the ratios and the kernel's landmarks.

    Examples
    --------
    >>> X, y = [[5], [9], [12], [400], [600], [900]], [0, 0, 0, 1, 1, 1]
    >>> BlendClassifier(random_state=0).fit(X, y).predict([[7], [700]]).tolist()
    [0, 1]
    """

    def __init__(
        self, n_estimators: int = 200, n_jobs: int | None = None, random_state: Any = None
    ) -> None:
        self.n_estimators = n_estimators
        self.n_jobs = n_jobs
        self.random_state = random_state

    @one_blas_thread()
    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        seed = draw_seed(self.random_state)
        self.scaler_ = LogScaler(limit=1e6).fit(X)
        self.columns_ = _most_telling(self.scaler_.transform(X), y)
        logs, scaled = self._views(X)
        line = LogisticRegression(C=0.01, tol=1e-3).fit(scaled, y)
        self.coef_, self.intercept_ = line.coef_[0], float(line.intercept_[0])
        self.kernel_ = KernelLogistic().fit(scaled, y, seed)
        self.forest_ = RatioForests().fit(logs, y, self.n_estimators, seed, self.n_jobs)
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = self._scoring_data(X)
        batches = (X[start : start + _BATCH_ROWS] for start in range(0, len(X), _BATCH_ROWS))
        risk = expit(np.concatenate([_WEIGHTS @ self._member_odds(batch) for batch in batches]))
        return np.column_stack([1 - risk, risk])

    def _member_odds(self, X: Floats) -> Floats:
        logs, scaled = self._views(X)
        forest = logit(np.clip(self.forest_.risk(logs), 1e-4, 1 - 1e-4))
        return np.array(
            [forest, self.kernel_.log_odds(scaled), scaled @ self.coef_ + self.intercept_]
        )

    def _views(self, X: Floats) -> tuple[Floats, Floats]:
        """Centred logs, whose differences are ratios; and the same, standardised and clipped."""
        scaled = self.scaler_.transform(X)[:, self.columns_]
        return scaled * self.scaler_.scale_[self.columns_], np.clip(scaled, -5, 5)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_class = False
        return tags


def _most_telling(scaled: Floats, y: Ints) -> Ints:
    strength = np.abs((y - y.mean()) @ scaled)
    return np.sort(np.argsort(-strength, kind="stable")[:MAX_FEATURES])
