"""The papers' ways of splitting. They leak: use them for nothing but reproducing a paper."""

from dataclasses import replace

import numpy as np
import polars as pl

from faultcast.core.dataset import Dataset
from faultcast.estimators.preprocessing.balancing import balance_rows
from faultcast.evaluation.plan import Plan
from faultcast.evaluation.protocols import Protocol

COPIES = "copies of a test row may be among the training rows"


def split_at_random(dataset: Dataset, protocol: Protocol, seed: int) -> Plan:
    """Stratified splits that take no notice of copies or groups."""
    numbered = pl.DataFrame({"row": np.arange(len(dataset), dtype=np.float64)})
    plan = protocol(replace(dataset, features=numbered, groups=None), [seed])
    return replace(plan, dataset=dataset)


def balanced_before_splitting(dataset: Dataset, balance: str, seed: int) -> Dataset:
    """The whole table resampled, so that any split of it trains on kin of its test rows."""
    X, labels = balance_rows(dataset.X, dataset.labels, balance, seed)
    return Dataset(
        pl.DataFrame(X, schema=dataset.feature_names, orient="row", nan_to_null=True),
        labels,
        pl.Series(np.arange(1, len(labels) + 1)),
        name=dataset.name,
        size_column=dataset.size_column,
    )
