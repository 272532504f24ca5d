"""From a table to the engine's samples, and from a sample to a tree."""

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.trees.growth import Criterion, Sample, grow, pack_ranks
from faultcast.estimators.trees.nodes import Trees

_WHOLE_NUMBERS = np.arange(2.0**16)
_XLOGX = _WHOLE_NUMBERS * np.log2(np.maximum(_WHOLE_NUMBERS, 1))
_NO_COSTS = np.empty((0, 0))


def make_criterion(
    kind: int, min_leaf: float, column_weights: Floats, costs: Floats = _NO_COSTS
) -> Criterion:
    return Criterion(kind, float(min_leaf), column_weights, costs, _XLOGX)


def sorted_order(X: Floats, resolution: float = 0.0) -> Ints:
    """The ``order`` of a sample that holds every row of X."""
    columns = np.array(X.T, order="C")
    order = columns.argsort(axis=1)
    pack_ranks(columns, order, resolution)
    return order


def whole_sample(X: Floats, class_weights: Floats, resolution: float = 0.0) -> Sample:
    return Sample(sorted_order(X, resolution), np.arange(len(X)), class_weights)


def midpoints(low: Floats, high: Floats) -> Floats:
    """Thresholds from low up to, but never reaching, high."""
    # The nudge keeps 0.09 on the lower side of a cut between 0.07 and 0.11, despite rounding.
    middle = low * (0.5 - 1e-9) + high * (0.5 + 1e-9)
    return np.where((low <= middle) & (middle < high), middle, low)


def grow_tree(X: Floats, sample: Sample, criterion: Criterion) -> Trees:
    """An unpruned tree on a sample of X, with thresholds midway between neighbours."""
    splits, counts = grow(sample, criterion)
    column, low, high = splits.reshape(-1, 3).T
    threshold = np.where(column >= 0, midpoints(X[low, column], X[high, column]), 0.0)
    return Trees(column.copy(), threshold, counts.reshape(len(column), -1))
