"""What an estimator can be given, also where a pipeline or a search hides it."""

from typing import Any

from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from faultcast.estimators.classical.unknown_labels import FewLabelsClassifier
from faultcast.estimators.preprocessing.balancing import BalancedClassifier


def takes_gaps(estimator: Any) -> bool:
    """Whether it deals with missing values itself, as a pipeline with an imputer does."""
    if _is_from(estimator, "model_selection"):
        return takes_gaps(estimator.estimator)
    if not isinstance(estimator, Pipeline):
        return bool(get_tags(estimator).input_tags.allow_nan)
    for _, step in estimator.steps:
        if _is_from(step, "impute"):
            break
        if step not in (None, "passthrough") and not takes_gaps(step):
            return False
    return True


def takes_unknown(estimator: Any) -> bool:
    """Whether it is semi- or self-supervised, and so reads the label -1 as unknown."""
    if isinstance(estimator, Pipeline):
        return takes_unknown(estimator[-1])
    if isinstance(estimator, BalancedClassifier):
        return takes_unknown(estimator.estimator)
    return isinstance(estimator, FewLabelsClassifier) or _is_from(estimator, "semi_supervised")


def _is_from(estimator: Any, package: str) -> bool:
    return type(estimator).__module__.startswith(f"sklearn.{package}.")
