"""Made-up tables of metrics, with a known signal."""

import numpy as np
import polars as pl

from faultcast.core.dataset import Dataset


def metrics_frame(rows=240, seed=0):
    """Defects follow ``branches`` and ``churn``, and ``loc`` follows ``branches``."""
    generator = np.random.default_rng(seed)
    branches, churn, *noise = generator.normal(size=(5, rows))
    odds = 1.6 * branches + 1.6 * churn - 1.8
    return pl.DataFrame(
        {
            "name": [f"module_{row}.py" for row in range(rows)],
            "loc": np.rint(np.exp(4 + 0.6 * branches + 0.5 * noise[0])),
            "branches": np.rint(np.exp(2.5 + branches)),
            "churn": np.rint(np.exp(3 + churn)),
            "comments": np.rint(np.exp(2 + noise[1])),
            "fan_in": np.rint(np.exp(2 + noise[2])),
            "bug": (generator.logistic(size=rows) < odds).astype(int),
        }
    )


def metrics_dataset(rows=240, seed=0):
    frame = metrics_frame(rows, seed)
    return Dataset(
        frame.drop("name", "bug"),
        frame["bug"].to_numpy().copy(),
        frame["name"],
        size_column="loc",
        effort=frame["loc"].to_numpy(),
    )
