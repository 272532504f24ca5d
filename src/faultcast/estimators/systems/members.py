"""Members that two of the systems share."""

from typing import Any

from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)

from faultcast.core.arrays import Floats, Ints


def gradient_boosting(n_rounds: int) -> Any:
    """Friedman's trees of depth three, grown on histograms because that is far faster."""
    return HistGradientBoostingClassifier(
        max_iter=n_rounds, max_depth=3, min_samples_leaf=5, early_stopping=False
    )


def fit_on_threads(member: Any, X: Floats, y: Ints, n_jobs: int | None) -> Any:
    """Forests grow on threads but predict on one, so that their sums repeat exactly."""
    if not isinstance(member, RandomForestClassifier | ExtraTreesClassifier):
        return member.fit(X, y)
    return member.set_params(n_jobs=n_jobs).fit(X, y).set_params(n_jobs=None)
