"""Numbers as intervals, for the measures that count rows."""

import numpy as np
from scipy.special import entr

from faultcast.core.arrays import Floats, Ints

MISSING = -1


def entropy(counts: Floats) -> Floats:
    """In bits, of the counts along the last axis."""
    totals = np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return np.asarray(entr(counts / totals).sum(axis=-1) / np.log(2))


def quantile_codes(X: Floats, n_bins: int, reference: Floats | None = None) -> Ints:
    """Intervals that hold about equally many rows of ``reference``, by default ``X`` itself.

    The result has a row for each column of ``X``.
    """
    ordered = np.sort((X if reference is None else reference).T, axis=1)
    edges = ordered[:, np.arange(1, n_bins) * ordered.shape[1] // n_bins]
    # A value that fills a whole interval gets its own, apart from its rare neighbours.
    return np.array(
        [
            np.union1d(cuts, np.nextafter(cuts[1:][cuts[1:] == cuts[:-1]], -np.inf)).searchsorted(x)
            for x, cuts in zip(X.T, np.column_stack([ordered[:, 0], edges]), strict=True)
        ]
    )


def mdl_codes(X: Floats, y: Ints) -> Ints:
    """Intervals that tell the classes apart; a column that cannot is left as one interval.

    The result has a row for each column of ``X``. Fayyad and Irani, "Multi-Interval
    Discretization of Continuous-Valued Attributes for Classification Learning".
    """
    codes = np.full(X.T.shape, MISSING)
    for column, values in zip(codes, X.T, strict=True):
        known = ~np.isnan(values)
        levels = np.unique(values[known], return_inverse=True)[1]
        cuts = _mdl_cuts(contingency(levels, y[known]).T)
        column[known] = np.searchsorted(cuts, levels, side="right")
    return codes


def contingency(codes: Ints, y: Ints) -> Floats:
    """Rows of each class (down) with each code (across)."""
    shape = y.max(initial=0) + 1, codes.max(initial=0) + 1
    counts = np.bincount(y * shape[1] + codes, minlength=shape[0] * shape[1])
    return counts.reshape(shape).astype(np.float64)


def _mdl_cuts(counts: Floats) -> list[int]:
    """The first level of every interval but the lowest."""
    cuts, pending = [], [(0, len(counts))]
    while pending:
        start, stop = pending.pop()
        if offset := _accepted_cut(counts[start:stop]):
            cuts.append(start + offset)
            pending += [(start, start + offset), (start + offset, stop)]
    return sorted(cuts)


def _accepted_cut(counts: Floats) -> int:
    if len(counts) < 2:
        return 0
    whole = counts.sum(axis=0)
    below = counts[:-1].cumsum(axis=0)
    halves = np.array([below, whole - below])
    remaining = (halves.sum(axis=2) * entropy(halves)).sum(axis=0) / whole.sum()
    best = int(remaining.argmin())
    parts = np.vstack([whole, halves[:, best]])
    classes, bits = np.count_nonzero(parts, axis=1), entropy(parts)
    cost = np.log2(len(below) * (3.0 ** classes[0] - 2)) + (classes * bits) @ [-1, 1, 1]
    return best + 1 if bits[0] - remaining[best] > max(cost / whole.sum(), 0) else 0
