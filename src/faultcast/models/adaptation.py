"""Aligning a new release or project with the training rows, from its unlabelled metrics."""

import numpy as np
import polars as pl
from scipy.special import logit

from faultcast.core.arrays import Floats
from faultcast.core.errors import InputError
from faultcast.estimators.preprocessing.log_scaler import LogScaler, signed_log
from faultcast.models.model import Model, bounded

MIN_ROWS = 30
_TREND_SHARE = 0.45
# The detail of a model that saw this many defects is trusted enough to halve that share.
_HALVING_DEFECTS = 500
_FOLDER_SHARE = 0.3
# A folder's mean counts this many average rows as well as its own.
_FOLDER_PRIOR_ROWS = 3


def adapted(model: Model, X: Floats) -> Floats:
    """Each number replaced by the training value of the same rank.

    A release with twice the commits everywhere then looks like the one the model knows. Only
    here and in `steadied` does a row's score depend on the rows beside it.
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


def steadied(risk: Floats, X: Floats, ids: pl.Series, trained_defects: int) -> Floats:
    """The same risks, dealt out again in an order that leans on the whole release.

    A model's fine detail is what carries over worst. So each row's log odds move towards their
    straight trend over the release's own metrics, and rise with those of its folder.
    """
    odds = logit(np.clip(risk, 1e-6, 1 - 1e-6))
    odds -= odds.mean()
    scaled = LogScaler().fit_transform(X)
    trend = scaled @ (odds @ scaled)
    share = _TREND_SHARE / (1 + trained_defects / _HALVING_DEFECTS)
    # Fitted rather than standardised, so that a trend which explains nothing moves nothing.
    odds += share * (trend * (odds @ trend) / (trend @ trend or 1.0) - odds)
    # Rounded so that equal rows still tie.
    odds = (odds + _FOLDER_SHARE * _mean_of_siblings(odds, ids)).round(9)
    return np.asarray(np.sort(risk)[np.sort(odds).searchsorted(odds)])


def _mean_of_siblings(values: Floats, ids: pl.Series) -> Floats:
    """Of the other rows in a path's folder or a dotted name's package; 0 for any other id."""
    name, value = pl.col("name").cast(pl.String), pl.col("value")
    folder = pl.coalesce(name.str.extract(r"^(.*)[/\\]"), name.str.extract(r"^(.*)\."))
    mean = (value.sum().over(folder) - value) / (pl.len().over(folder) - 1 + _FOLDER_PRIOR_ROWS)
    rows = pl.DataFrame({"name": ids, "value": values})
    return rows.select(mean * folder.is_not_null()).to_series().to_numpy()


def _same_rank(values: Floats, log_marks: Floats) -> Floats:
    # Tied values span a range of ranks, and take the training mean over that range.
    _, level_of, counts = np.unique(values, return_inverse=True, return_counts=True)
    edges = np.append(0, counts.cumsum()) / max(len(values), 1) * len(log_marks)
    area = np.interp(edges, np.arange(len(log_marks) + 1), np.append(0, log_marks.cumsum()))
    logs = np.diff(area) / np.diff(edges)
    return np.asarray(np.copysign(np.expm1(np.abs(logs)), logs)[level_of])
