"""What our classifiers have in common."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import check_random_state, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from faultcast.core.arrays import Floats, Ints
from faultcast.core.errors import InputError


class ProbabilisticClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that defines ``fit`` and ``predict_proba``; NaN follows its tags."""

    def predict(self, X: Any) -> Any:
        """The most probable class of each row."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _training_data(self, X: Any, y: Any) -> tuple[Floats, Ints]:
        """Check the input, set ``classes_``, and number the classes from zero."""
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_all_finite=self._finite())
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) > 2 and not get_tags(self).classifier_tags.multi_class:
            raise ValueError("Only binary classification is supported.")
        return X, codes

    def _scoring_data(self, X: Any) -> Floats:
        check_is_fitted(self)
        checked: Floats = validate_data(
            self, X, dtype=np.float64, reset=False, ensure_all_finite=self._finite()
        )
        return checked

    def _finite(self) -> bool | str:
        return "allow-nan" if get_tags(self).input_tags.allow_nan else True


class TwoClassClassifier(ProbabilisticClassifier):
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


def checked_weights(sample_weight: Any, y: Ints) -> Floats:
    """A weight for each row, in a new array. scikit-learn's own check is private."""
    if sample_weight is None:
        return np.ones(len(y))
    weights = np.array(sample_weight, dtype=np.float64)
    if weights.shape != y.shape:
        raise InputError(f"sample_weight has shape {weights.shape}, for {len(y)} rows.")
    if not (weights.min() >= 0 and 0 < weights.max() < np.inf):
        raise InputError("Sample weights must be finite, not negative and not all zero.")
    return weights


def draw_seed(random_state: Any) -> int:
    """An integer seed from scikit-learn's ``random_state``, advancing it if it is a generator."""
    return int(check_random_state(random_state).randint(2**31 - 1))


def seeded_clone(estimator: Any, random_state: Any) -> Any:
    """An unfitted copy in which every ``random_state``, however deep, is drawn from this one."""
    return seeded_clones(estimator)(random_state)


def seeded_clones(estimator: Any) -> Callable[[Any], Any]:
    """``seeded_clone`` for many seeds. Reading the parameters takes longer than a small tree."""
    blank = clone(estimator)
    names = sorted(name for name in blank.get_params() if name.split("__")[-1] == "random_state")

    def seeded(random_state: Any) -> Any:
        if not names:
            return deepcopy(blank)
        generator = check_random_state(random_state)
        return deepcopy(blank).set_params(**{name: draw_seed(generator) for name in names})

    return seeded
