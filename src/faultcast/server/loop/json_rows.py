"""Rows sent as JSON. They are already typed, so they skip the table reader's guesswork."""

from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from faultcast.core.arrays import Floats
from faultcast.core.errors import InputError, listed
from faultcast.core.schema import FeatureSchema, match_columns
from faultcast.datasets.tables.categories import respelled
from faultcast.datasets.tables.limits import Limits
from faultcast.datasets.tables.table import naming

Rows = list[dict[str, Any]]


def encode_rows(rows: Rows, schema: FeatureSchema, limits: Limits) -> Floats:
    """A model's matrix for these rows. The first row shows how the metrics are spelled."""
    with naming("rows"):
        limits.check_shape(len(rows), len(rows[0]))
    keys = match_columns(schema.columns, rows[0])
    if missing := [name for name in schema.columns if name not in keys]:
        raise InputError(f"The rows lack metrics that the model needs: {listed(missing, 20)}.")
    try:
        numbers = _numbers(rows, [keys[n] for n in schema.columns if n not in schema.categories])
        texts = [
            respelled(pl.Series(name, [_text(row[keys[name]]) for row in rows], pl.String), known)
            for name, known in schema.categories.items()
        ]
    except KeyError as error:
        raise InputError(f"A row lacks {error}. Send null for a missing value.") from error
    if not texts:
        return numbers
    flags = FeatureSchema(list(schema.categories), schema.categories).encode(pl.DataFrame(texts))
    return np.hstack([numbers, flags])


def row_ids(rows: Rows) -> list[int | str]:
    """Each row's ``id``, or else its number from 1."""
    ids = (row.get("id", number) for number, row in enumerate(rows, 1))
    return [id if type(id) is int else str(id) for id in ids]


def _text(value: Any) -> str | None:
    return None if value is None else str(value)


def _numbers(rows: Rows, keys: list[str]) -> Floats:
    try:
        cells = chain.from_iterable(map(row.__getitem__, keys) for row in rows)
        values = np.fromiter(cells, np.float64, len(rows) * len(keys))
        values[np.isinf(values)] = np.nan
        return values.reshape(len(rows), len(keys))
    except (ValueError, TypeError, OverflowError) as error:
        for number, row in enumerate(rows, 1):
            for key in keys:
                if not isinstance(row[key], int | float | None):
                    cell = f"{str(row[key])[:60]!r} in row {number}"
                    raise InputError(f"{key!r} should be a number, but is {cell}.") from error
        raise InputError("A number in the rows is too large.") from error
