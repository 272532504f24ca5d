"""What the systems have in common."""

from collections.abc import Collection, Sequence
from typing import Any

from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.base import ProbabilisticClassifier
from faultcast.estimators.parameters import check_choice


class TwoClassSystem(ProbabilisticClassifier):
    """A classifier of exactly two classes, of which the second is the defective one."""

    def _training_data(self, X: Any, y: Any) -> tuple[Floats, Ints]:
        X, y = super()._training_data(X, y)
        if len(self.classes_) < 2:
            raise ValueError("Learning needs two classes, and these rows hold one class.")
        return X, y

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def gradient_boosting(n_rounds: int) -> Any:
    """Friedman's trees of depth three, grown on histograms because that is far faster."""
    return HistGradientBoostingClassifier(
        max_iter=n_rounds, max_depth=3, min_samples_leaf=5, early_stopping=False
    )


def fit_member(member: Any, X: Floats, y: Ints, n_jobs: int | None) -> Any:
    """Forests grow on threads but predict on one, so that their sums repeat exactly."""
    if not isinstance(member, RandomForestClassifier | ExtraTreesClassifier):
        return member.fit(X, y)
    return member.set_params(n_jobs=n_jobs).fit(X, y).set_params(n_jobs=None)


def member_names(wanted: str | Sequence[str] | None, known: Collection[str]) -> list[str]:
    """The names in a list or between commas; all that are known, for None."""
    if wanted is None:
        return list(known)
    names = wanted if isinstance(wanted, list | tuple) and wanted else str(wanted).split(",")
    for name in names:
        check_choice("Each of members", name, known)
    return list(dict.fromkeys(names))
