"""Sample weights, checked as scikit-learn's private helper checks them."""

from typing import Any

import numpy as np
from sklearn.utils import check_array

from faultcast.core.arrays import Floats, Ints


def checked_weights(sample_weight: Any, y: Ints) -> Floats:
    """One weight for each row, with some weight on at least two classes."""
    weights = np.ones(len(y))
    if sample_weight is not None:
        weights = check_array(
            sample_weight, ensure_2d=False, dtype=np.float64, ensure_non_negative=True, copy=True
        )
    if weights.shape != y.shape:
        raise ValueError(f"sample_weight has shape {weights.shape}, and y has {y.shape}.")
    if not weights.any():
        raise ValueError("Sample weights must contain at least one non-zero number.")
    if len(np.unique(y[weights > 0])) < 2:
        raise ValueError("Learning needs two classes, and these rows hold one class.")
    return weights
