"""Rows sent as JSON. They are already typed, so they skip the table reader's guesswork."""

from operator import itemgetter
from typing import Any

import numpy as np
import polars as pl

from faultcast.core.arrays import Floats
from faultcast.core.dataset import UNKNOWN, Dataset
from faultcast.core.errors import InputError, listed
from faultcast.core.schema import FeatureSchema, match_columns
from faultcast.datasets.tables.categories import respelled
from faultcast.datasets.tables.limits import Limits
from faultcast.datasets.tables.table import naming

Rows = list[dict[str, Any]]


def rows_for_model(rows: Rows, schema: FeatureSchema, limits: Limits) -> Dataset:
    """The rows with a model's columns. The first row shows how they are spelled."""
    with naming("rows"):
        limits.check_shape(len(rows), len(rows[0]))
    keys = match_columns(schema.columns, rows[0])
    if missing := [name for name in schema.columns if name not in keys]:
        raise InputError(f"The rows lack metrics that the model needs: {listed(missing, 20)}.")
    numeric = [name for name in schema.columns if name not in schema.categories]
    try:
        numbers = _numbers(rows, [keys[name] for name in numeric])
        columns = [pl.Series(name, values) for name, values in zip(numeric, numbers.T, strict=True)]
        for name, known in schema.categories.items():
            text = [None if (value := row[keys[name]]) is None else str(value) for row in rows]
            columns.append(respelled(pl.Series(name, text, pl.String), known))
    except KeyError as error:
        raise InputError(f"A row lacks {error}. Send null for a missing value.") from error
    ids = [row.get("id", number) for number, row in enumerate(rows, 1)]
    if not all(type(id) is int and abs(id) < 2**63 for id in ids):
        ids = list(map(str, ids))
    return Dataset(pl.DataFrame(columns), np.full(len(rows), UNKNOWN), pl.Series(ids))


def _numbers(rows: Rows, keys: list[str]) -> Floats:
    if not keys:
        return np.empty((len(rows), 0))
    try:
        values = np.array(list(map(itemgetter(*keys), rows)), dtype=np.float64)
        return np.where(np.isinf(values), np.nan, values).reshape(len(rows), len(keys))
    except (ValueError, TypeError, OverflowError) as error:
        for number, row in enumerate(rows, 1):
            for key in keys:
                if not isinstance(row[key], int | float | None):
                    cell = f"{str(row[key])[:60]!r} in row {number}"
                    raise InputError(f"{key!r} should be a number, but is {cell}.") from error
        raise InputError("A number in the rows is too large.") from error
