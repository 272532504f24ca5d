"""What our classifiers have in common."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import check_random_state, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from faultcast.core.arrays import Floats, Ints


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


def draw_seed(random_state: Any) -> int:
    """An integer seed from scikit-learn's ``random_state``, advancing it if it is a generator."""
    return int(check_random_state(random_state).randint(2**31 - 1))


def seeded_clone(estimator: Any, random_state: Any) -> Any:
    """An unfitted copy in which every ``random_state``, however deep, is drawn from this one."""
    copy = clone(estimator)
    generator = check_random_state(random_state)
    names = sorted(name for name in copy.get_params() if name.split("__")[-1] == "random_state")
    return copy.set_params(**{name: draw_seed(generator) for name in names})
