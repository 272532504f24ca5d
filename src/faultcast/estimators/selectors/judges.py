"""Models that score a subset of features, with all that subsets share worked out once."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit

from faultcast.core.arrays import Floats
from faultcast.estimators.base import seeded_clone
from faultcast.estimators.deadline import Deadline
from faultcast.estimators.parameters import check_choice
from faultcast.estimators.preprocessing.log_scaler import LogScaler
from faultcast.estimators.selectors.base import Subset
from faultcast.estimators.selectors.discretise import quantile_codes
from faultcast.estimators.selectors.forest_kernel import DEFECTIVE_SHIFT, forest_risk
from faultcast.estimators.selectors.validation import Fold, Race
from faultcast.estimators.threads import Mapper

Judge = Callable[[Subset], Floats]

N_TREES = 10
# Greedy selection follows each small gain, and with ten trees many of those are luck.
BLEND_TREES = 40
LOGISTIC_C = 0.1
_BINS = 32
_MAX_NEWTON_STEPS = 25


def subset_race(
    estimator: Any, folds: list[Fold], deadline: Deadline, mapper: Mapper = map
) -> Race[Subset]:
    """A race of subsets, judged by a classifier or by the built-in model of that name."""
    if hasattr(estimator, "predict_proba"):
        judges: list[Judge] = [partial(_classifier_risk, estimator, fold) for fold in folds]
    else:
        check_choice("estimator, unless it has predict_proba,", estimator, JUDGES)
        judges = [JUDGES[estimator](fold) for fold in folds]
    return Race(folds, lambda subset, number: judges[number](subset), deadline, mapper)


def forest_judge(fold: Fold, n_trees: int = N_TREES) -> Judge:
    """A random forest on the same bootstrap samples for every subset."""
    n_rows = len(fold.y)
    codes = quantile_codes(np.vstack([fold.X, fold.held_X]), _BINS, fold.X).astype(np.uint8)
    train, held = codes[:, :n_rows].copy(), codes[:, n_rows:].copy()
    draws = np.random.default_rng(fold.seed).integers(n_rows, size=(n_trees, n_rows))
    weights = np.array([np.bincount(draw, minlength=n_rows) for draw in draws])
    bags = weights + (weights * fold.y << DEFECTIVE_SHIFT)
    return lambda subset: forest_risk(train, held, np.array(subset), bags, fold.seed)


def logistic_judge(fold: Fold) -> Judge:
    """Ridge logistic regression on logged metrics, by Newton's method."""
    scaler = LogScaler().fit(fold.X)
    train, held = (
        np.vstack([scaler.transform(X).T, np.ones(len(X))]) for X in (fold.X, fold.held_X)
    )
    y = fold.y.astype(np.float64)
    prior_odds = np.log(y.mean() / (1 - y.mean()))

    def risk(subset: Subset) -> Floats:
        columns = [*subset, -1]
        design = train[columns]
        ridge = np.diag([1 / LOGISTIC_C] * len(subset) + [1e-9])
        weights = np.append(np.zeros(len(subset)), prior_odds)
        for _ in range(_MAX_NEWTON_STEPS):
            fitted = expit(weights @ design)
            curvature = (design * (fitted * (1 - fitted))) @ design.T + ridge
            step = np.linalg.solve(curvature, design @ (y - fitted) - ridge @ weights)
            size = np.abs(step).max()
            # A whole step overshoots when defects are rare and one feature tells them apart.
            weights += step / max(size, 1)
            if size < 0.03:
                break
        return np.asarray(expit(weights @ held[columns]))

    return risk


def blend_judge(fold: Fold) -> Judge:
    """The mean of the two: a small average-probability ensemble."""
    forest, logistic = forest_judge(fold, BLEND_TREES), logistic_judge(fold)
    return lambda subset: (forest(subset) + logistic(subset)) / 2


def _classifier_risk(estimator: Any, fold: Fold, subset: Subset) -> Floats:
    model = seeded_clone(estimator, fold.seed).fit(fold.X[:, subset], fold.y)
    return np.asarray(model.predict_proba(fold.held_X[:, subset])[:, 1])


JUDGES = {"forest": forest_judge, "logistic": logistic_judge, "blend": blend_judge}
