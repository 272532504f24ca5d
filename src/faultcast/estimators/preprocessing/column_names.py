"""Column names for the steps of a pipeline that ask for them."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data


class ColumnNames(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Name the columns of a matrix, so that ``set_output`` turns it into a data frame.

    Parameters
    ----------
    column_names
        One for each column. faultcast sets them when it trains on a table.

    Examples
    --------
    >>> step = ColumnNames(["loc", "churn"]).set_output(transform="polars")
    >>> step.fit_transform([[10, 2]])["churn"].to_list()
    [2]
    """

    def __init__(self, column_names: list[str] | None = None) -> None:
        self.column_names = column_names

    def fit(self, X: Any, y: Any = None) -> Self:
        validate_data(self, X, ensure_all_finite="allow-nan")
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, ensure_all_finite="allow-nan")

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        found = super().get_feature_names_out(input_features)
        return found if self.column_names is None else np.array(self.column_names, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
