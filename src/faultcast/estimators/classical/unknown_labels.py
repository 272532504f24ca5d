"""What classifiers that learn from unlabelled rows share."""

from typing import Any

import numpy as np
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.base import TwoClassClassifier

UNKNOWN = -1


class FewLabelsClassifier(TwoClassClassifier):
    """A binary classifier for which the label -1 means unknown, as in scikit-learn."""

    def _training_data(self, X: Any, y: Any) -> tuple[Floats, Ints]:
        X, y = validate_data(self, X, y, dtype=np.float64)
        known = y != UNKNOWN
        check_classification_targets(y[known])
        codes = np.full(len(y), UNKNOWN)
        self.classes_, codes[known] = np.unique(y[known], return_inverse=True)
        if len(self.classes_) > 2:
            raise ValueError("Only binary classification is supported.")
        if len(self.classes_) < 2:
            found = "one class" if known.any() else "none"
            raise ValueError(f"Learning needs two classes besides -1, and these rows hold {found}.")
        return X, codes
