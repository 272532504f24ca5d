"""The rows that a table workflow works on: a Dataset as it is, or tables to read."""

from typing import Any

from faultcast.core.dataset import Dataset
from faultcast.core.errors import InputError
from faultcast.core.schema import FeatureSchema, match_columns
from faultcast.datasets.tables.read import read_for_scoring, read_frame, read_table
from faultcast.datasets.tables.sources import expand_sources

# A Dataset, a path, a public set's name, a data frame, or a list of the last three.
Tables = Any


def training_rows(tables: Tables, **reading: Any) -> Dataset:
    return tables if isinstance(tables, Dataset) else read_table(tables, **reading)


def scoring_rows(tables: Tables, schema: FeatureSchema, **reading: Any) -> Dataset:
    if isinstance(tables, Dataset):
        return tables
    return read_for_scoring(tables, schema.columns, text_columns=schema.categories, **reading)


def check_labels_apart(training: Dataset, test: Dataset, reading: dict[str, Any]) -> None:
    """Refuse test rows that a joined table gives the very labels that were trained on."""
    if reading.get("join") is None or test.label_column is None:
        return
    shared = set(training.ids.filter(training.known)) & set(test.ids)
    options: dict[str, Any] = {name: reading.get(name) for name in ("decimal", "encoding", "sheet")}
    for source in expand_sources(reading["join"]) if shared else ():
        if match_columns([test.label_column], read_frame(source, **options).columns):
            raise InputError(
                f"--join would give {len(shared):,} test rows, such as {min(shared)!r}, the labels "
                "of the training rows with the same id. Put each table's labels in that table."
            )
