"""The rows that a table workflow works on: a Dataset as it is, or tables to read."""

from typing import Any

from faultcast.core.dataset import Dataset
from faultcast.core.schema import FeatureSchema
from faultcast.datasets.tables.read import read_for_scoring, read_table

# A Dataset, a path, a public set's name, a data frame, or a list of the last three.
Tables = Any


def training_rows(tables: Tables, **reading: Any) -> Dataset:
    return tables if isinstance(tables, Dataset) else read_table(tables, **reading)


def scoring_rows(tables: Tables, schema: FeatureSchema, **reading: Any) -> Dataset:
    if isinstance(tables, Dataset):
        return tables
    return read_for_scoring(tables, schema.columns, text_columns=schema.categories, **reading)
