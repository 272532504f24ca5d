"""The one path from named columns to the matrix that estimators see."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from faultcast.core.arrays import Floats
from faultcast.core.errors import InputError, listed

MAX_CATEGORIES = 32


def column_key(name: str) -> str:
    """What remains of a column's name whatever its letter case, spaces and underscores."""
    return re.sub(r"[\s_]+", "", name.casefold())


def match_columns(wanted: Iterable[str], present: Iterable[str]) -> dict[str, str]:
    """The present column for each wanted one that has any; an exact name wins."""
    exact = dict.fromkeys(present)
    by_key: dict[str, list[str]] = {}
    for name in exact:
        by_key.setdefault(column_key(name), []).append(name)
    wanted = list(wanted)
    taken = exact.keys() & wanted
    matches = {}
    for name in wanted:
        alike = [other for other in by_key.get(column_key(name), []) if other not in taken]
        if name in exact:
            matches[name] = name
        elif len(alike) == 1:
            matches[name] = alike[0]
            taken.add(alike[0])
    return matches


@dataclass(frozen=True)
class FeatureSchema:
    """The columns that a model was trained on.

    Attributes
    ----------
    columns
        Every input column, in training order.
    categories
        For each text column, its commonest values. Any other value encodes as all zeros.
    """

    columns: list[str]
    categories: dict[str, list[str]]

    @classmethod
    def of(cls, features: pl.DataFrame) -> Self:
        categories = {
            column.name: column.drop_nulls()
            .alias("value")
            .value_counts()
            .sort("count", "value", descending=[True, False])["value"]
            .head(MAX_CATEGORIES)
            .to_list()
            for column in features
            if column.dtype == pl.String
        }
        return cls(features.columns, categories)

    @property
    def n_numbers(self) -> int:
        """How many of the matrix's columns, from the first, are numbers and not flags."""
        return len(self.columns) - len(self.categories)

    @property
    def encoded_names(self) -> list[str]:
        """A name for each column of the matrix: the numbers, then ``column=value`` flags."""
        numbers = [name for name in self.columns if name not in self.categories]
        flags = [f"{name}={value}" for name, values in self.categories.items() for value in values]
        return numbers + flags

    def encode(self, features: pl.DataFrame) -> Floats:
        """The matrix for these rows. Columns are matched by name, and others ignored."""
        matches = match_columns(self.columns, features.columns)
        if missing := [name for name in self.columns if name not in matches]:
            raise InputError(f"The table lacks columns that the model needs: {listed(missing)}.")
        encoded = [
            _numbers(features.get_column(matches[name]))
            for name in self.columns
            if name not in self.categories
        ]
        for name, values in self.categories.items():
            text = features.get_column(matches[name]).cast(pl.String)
            encoded += [text.eq_missing(value).to_numpy() for value in values]
        matrix = np.empty((features.height, len(encoded)))
        for position, column in enumerate(encoded):
            matrix[:, position] = column
        return matrix


def _numbers(column: pl.Series) -> Floats:
    numbers = column if column.dtype == pl.Float64 else column.cast(pl.Float64, strict=False)
    if numbers.null_count() > column.null_count():
        text = column.filter(numbers.is_null() & column.is_not_null())[0]
        raise InputError(f"Column {column.name!r} should hold numbers, but holds {text!r}.")
    return numbers.to_numpy()
