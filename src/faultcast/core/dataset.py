"""Rows to learn from or to score, with features kept apart from identity and effort."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from faultcast.core.arrays import Bools, Floats, Ints, Times
from faultcast.core.schema import FeatureSchema

DEFECTIVE, CLEAN, UNKNOWN = 1, 0, -1

_ROW_ARRAYS = ("labels", "effort", "groups", "projects", "observed_at", "label_known_at")


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table of modules or changes.

    Attributes
    ----------
    features
        What a model may see: ``Float64`` columns (null where missing, never infinite) and
        ``String`` columns for categories.
    labels
        1 for defective, 0 for clean, -1 for unknown.
    ids
        A name for each row; its number, from 1, where the table has none.
    effort
        Lines to read for each row, where the table says.
    size_column
        The feature that measures size, for the size baseline.
    groups
        Rows with the same number belong in one fold, such as a before-and-after pair.
    projects
        The table or repository that each row came from, where there are several.
    observed_at, label_known_at
        When the features were measured, and from when the label could be known (UTC).
    notes
        What the reader decided, such as columns left out and why.
    """

    features: pl.DataFrame
    labels: Ints
    ids: pl.Series
    name: str = "table"
    label_column: str | None = None
    id_column: str | None = None
    size_column: str | None = None
    effort: Floats | None = None
    groups: Ints | None = None
    projects: pl.Series | None = None
    observed_at: Times | None = None
    label_known_at: Times | None = None
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def feature_names(self) -> list[str]:
        return self.features.columns

    @property
    def X(self) -> Floats:
        """The features as scikit-learn takes them: NaN where missing, categories one-hot."""
        return FeatureSchema.of(self.features).encode(self.features)

    @property
    def y(self) -> Ints:
        """The labels, under scikit-learn's name."""
        return self.labels

    @property
    def known(self) -> Bools:
        """Which rows have a label."""
        return np.asarray(self.labels != UNKNOWN)

    @property
    def n_defective(self) -> int:
        return int(np.count_nonzero(self.labels == DEFECTIVE))

    def take(self, rows: Ints | Bools) -> Self:
        """The rows at these positions, or under this mask."""
        index = np.flatnonzero(rows) if rows.dtype == bool else rows
        arrays = {
            name: values[index]
            for name in _ROW_ARRAYS
            if (values := getattr(self, name)) is not None
        }
        return replace(self, features=self.features[index], ids=self.ids[index], **arrays)
