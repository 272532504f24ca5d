"""Aligning a new release or project with the training rows, from its unlabelled metrics."""

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.errors import InputError
from faultcast.estimators.preprocessing.log_scaler import signed_log
from faultcast.models.model import Model, bounded

MIN_ROWS = 30


def adapted(model: Model, X: Floats) -> Floats:
    """Each number replaced by the training value of the same rank.

    A release with twice the commits everywhere then looks like the one the model knows. This
    is the one place where a row's score depends on the rows beside it.
    """
    if len(X) < MIN_ROWS:
        raise InputError(
            f"Adapting needs a whole release, of at least {MIN_ROWS} rows; this has {len(X)}."
        )
    aligned = X.copy()
    for column in range(model.schema.n_numbers):
        present = ~np.isnan(X[:, column])
        marks = signed_log(bounded(model.profile.percentiles[column]))
        aligned[present, column] = _same_rank(X[present, column], marks)
    return aligned


def _same_rank(values: Floats, log_marks: Floats) -> Floats:
    # Tied values span a range of ranks, and take the training mean over that range.
    _, level_of, counts = np.unique(values, return_inverse=True, return_counts=True)
    edges = np.append(0, counts.cumsum()) / max(len(values), 1) * len(log_marks)
    area = np.interp(edges, np.arange(len(log_marks) + 1), np.append(0, log_marks.cumsum()))
    logs = np.diff(area) / np.diff(edges)
    return np.asarray(np.copysign(np.expm1(np.abs(logs)), logs)[level_of])
