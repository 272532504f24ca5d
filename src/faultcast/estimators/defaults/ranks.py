"""Each value as its rank among the training rows."""

from typing import Self

import numpy as np

from faultcast.core.arrays import Floats, Ints

_KNOTS = 201
# Equal ratios of different counts differ in their last bits, and must still tie.
_DECIMALS = 9


class RankScale:
    """Mid-ranks from 0 to 1, interpolated. Unlike ``QuantileTransformer``, a run of zeros at
    the bottom of a column maps to its middle, and a single row is scored in microseconds.
    """

    def fit(self, X: Floats) -> Self:
        ordered = np.sort(X.round(_DECIMALS).T, axis=1)
        self.knots_ = ordered[:, np.linspace(0, len(X) - 1, _KNOTS).round().astype(np.intp)]
        self.ranks_ = np.array(
            [
                (column.searchsorted(knots, "left") + column.searchsorted(knots, "right")) / 2
                for column, knots in zip(ordered, self.knots_, strict=True)
            ]
        ) / len(X)
        return self

    def transform(self, X: Floats) -> Floats:
        columns = zip(X.round(_DECIMALS).T, self.knots_, self.ranks_, strict=True)
        return np.array([np.interp(*column) for column in columns]).T

    def values_at(self, ranks: Floats, columns: Ints) -> Floats:
        """For each rank, the value that has it in the column beside it."""
        # Ranks lie within 0 and 1, so all columns fit on one rising line.
        line = self.ranks_ + np.arange(len(self.ranks_))[:, None]
        return np.asarray(np.interp(ranks + columns, line.ravel(), self.knots_.ravel()))
