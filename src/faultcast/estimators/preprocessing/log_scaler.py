"""Code metrics have long tails; linear models need their logarithms."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from faultcast.core.arrays import Floats


def signed_log(X: Floats) -> Floats:
    """``log(1 + x)``, mirrored for negative values."""
    return np.asarray(np.copysign(np.log1p(np.abs(X)), X))


class LogScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Standardise the logarithm of each column. Missing values become the mean, zero.

    Parameters
    ----------
    limit
        Results are clipped to this many standard deviations.

    Examples
    --------
    >>> LogScaler().fit_transform([[0], [9], [99]]).round(2).ravel().tolist()
    [-1.22, 0.0, 1.22]
    """

    def __init__(self, limit: float = 5.0) -> None:
        self.limit = limit

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan")
        logs = np.ma.masked_invalid(signed_log(X))
        self.mean_ = logs.mean(axis=0).filled(0.0)
        spread = logs.std(axis=0).filled(0.0)
        self.scale_ = np.where(spread > 1e-12, spread, 1.0)
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        scaled = np.nan_to_num((signed_log(X) - self.mean_) / self.scale_)
        return np.asarray(np.clip(scaled, -self.limit, self.limit))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
