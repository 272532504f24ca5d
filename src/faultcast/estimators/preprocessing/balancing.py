"""Class balancing that can only ever touch the rows given to ``fit``."""

import math
from typing import Any, Self

import numpy as np
from sklearn.base import MetaEstimatorMixin, clone
from sklearn.impute import SimpleImputer
from sklearn.utils import get_tags

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.base import ProbabilisticClassifier, draw_seed
from faultcast.estimators.parameters import check_choice

BALANCE_METHODS = ("none", "smote", "oversample", "undersample")
SMOTE_NEIGHBOURS = 5
# The search for neighbours is quadratic, so more rare rows than this are dealt into parts.
SMOTE_ROWS = 20_000


def balance_rows(X: Floats, y: Ints, method: str, random_state: Any = None) -> tuple[Floats, Ints]:
    """Rows with equal class counts. Those labelled -1, unknown, pass through unchanged.

    SMOTE uses as many neighbours as the rare class has, and copies a lone example.
    """
    check_choice("balance", method, BALANCE_METHODS)
    known = y != -1
    counts = np.unique(y[known], return_counts=True)[1]
    if method == "none" or len(counts) < 2:
        return X, y

    from imblearn.over_sampling import RandomOverSampler
    from imblearn.under_sampling import RandomUnderSampler

    seed = draw_seed(random_state)
    if method == "smote" and counts.min() > 1:
        rows, labels = _interpolated(X[known], y[known], np.sort(counts), seed)
        return np.vstack([X, *rows]), np.concatenate([y, *labels])
    sampler = RandomUnderSampler if method == "undersample" else RandomOverSampler
    drawn = sampler(random_state=seed).fit_resample(np.flatnonzero(known)[:, None], y[known])[0]
    kept = np.concatenate([drawn.ravel(), np.flatnonzero(~known)])
    return X[kept], y[kept]


def _interpolated(X: Floats, y: Ints, counts: Ints, seed: int) -> tuple[list[Floats], list[Ints]]:
    """The rows that SMOTE adds and their labels, part by part. ``counts`` rise."""
    from imblearn.over_sampling import SMOTE

    # Interpolation needs numbers; the real rows keep their gaps.
    filled = SimpleImputer(strategy="median", keep_empty_features=True).fit_transform(X)
    neighbours = int(min(SMOTE_NEIGHBOURS, counts[0] - 1))
    n_parts = min(math.ceil(counts[-2] / SMOTE_ROWS), counts[0] // (neighbours + 1))
    dealt = np.lexsort([np.random.default_rng(seed).random(len(y)), y])
    rows, labels = [], []
    for first in range(n_parts):
        part = np.sort(dealt[first::n_parts])
        more = SMOTE(k_neighbors=neighbours, random_state=seed).fit_resample(filled[part], y[part])
        rows.append(more[0][len(part) :])
        labels.append(more[1][len(part) :])
    return rows, labels


class BalancedClassifier(MetaEstimatorMixin, ProbabilisticClassifier):
    """Fit a classifier on balanced training rows.

    Because resampling happens inside ``fit``, no validation scheme can put a copy of a test
    row among the training rows.

    Parameters
    ----------
    estimator
        A classifier that gives probabilities.
    balance
        ``"smote"`` (Chawla et al., "SMOTE: Synthetic Minority Over-sampling Technique"),
        ``"oversample"``, ``"undersample"`` or ``"none"``.
    random_state
        Seed of the resampling.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> model = BalancedClassifier(DummyClassifier()).fit([[0], [1], [2], [3]], [0, 0, 0, 1])
    >>> model.predict_proba([[0]]).tolist()
    [[0.5, 0.5]]
    """

    def __init__(self, estimator: Any, balance: str = "smote", random_state: Any = None) -> None:
        self.estimator = estimator
        self.balance = balance
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X, codes = self._training_data(X, y)
        # Beside two or more classes, -1 means unknown; beside one, it is the other class.
        unknown = int(len(self.classes_) > 2 and self.classes_[0] == -1)
        X, codes = balance_rows(X, codes - unknown, self.balance, self.random_state)
        # The labels as given, since its parameters may name one.
        self.estimator_ = clone(self.estimator).fit(X, self.classes_[codes + unknown])
        self.classes_ = self.estimator_.classes_
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = self._scoring_data(X)
        return np.asarray(self.estimator_.predict_proba(X))

    def predict(self, X: Any) -> Any:
        X = self._scoring_data(X)
        return self.estimator_.predict(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = get_tags(self.estimator).input_tags.allow_nan
        return tags
