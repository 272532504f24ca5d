"""Small tables of made-up metrics, as frames and as files in memory."""

import numpy as np
import polars as pl

from faultcast.datasets.tables.sources import InMemoryFile


def modules(rows=120, seed=0, **columns):
    """Files with three metrics, and a count of bugs that follows size loosely."""
    random = np.random.default_rng(seed)
    loc = random.integers(10, 3000, rows)
    frame = pl.DataFrame(
        {
            "file": [f"src/módulo_{row}.c" for row in range(rows)],
            "loc": loc,
            "wmc": random.poisson(8, rows),
            "density": random.random(rows).round(3),
            "bug": random.poisson(loc / 3000),
        }
    )
    return frame.with_columns(**columns)


def upload(text, name="table.csv", encoding="utf-8"):
    return InMemoryFile(name, text.encode(encoding))


def assert_same(one, other):
    assert one.features.to_dict(as_series=False) == other.features.to_dict(as_series=False)
    assert one.labels.tolist() == other.labels.tolist()
    assert one.ids.to_list() == other.ids.to_list()
