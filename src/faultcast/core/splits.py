"""Folds in which copies of a row never sit on both sides."""

from collections.abc import Iterator

import numpy as np

from faultcast.core.arrays import Floats, Ints

Split = tuple[Ints, Ints]


def row_groups(X: Floats, groups: Ints | None = None) -> Ints:
    """One number for rows that are equal, or linked through ``groups``; numbered as first met."""
    # Adding zero and rewriting NaN give equal values equal bytes.
    rows = np.ascontiguousarray(np.where(np.isnan(X), np.nan, X + 0.0))
    seen: dict[bytes, int] = {}
    copies = np.array([seen.setdefault(row.tobytes(), len(seen)) for row in rows], dtype=np.int64)
    if groups is None:
        return copies

    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    given = len(seen) + np.unique(groups, return_inverse=True)[1]
    size = int(given.max(initial=0)) + 1
    links = coo_array((np.ones(len(copies)), (copies, given)), shape=(size, size))
    return np.asarray(connected_components(links, directed=False)[1][copies], dtype=np.int64)


def stratified_folds(labels: Ints, groups: Ints, n_folds: int, seed: int | None) -> Ints:
    """The fold of each row: groups stay whole, and each class is spread evenly.

    scikit-learn's ``StratifiedGroupKFold`` does this job, but takes seconds on tables of the
    size that searches split again and again.
    """
    group_of = np.unique(groups, return_inverse=True)[1]
    class_of = np.unique(labels, return_inverse=True)[1]
    counts = np.zeros((group_of.max() + 1, class_of.max() + 1))
    np.add.at(counts, (group_of, class_of), 1)
    shares = counts / counts.sum(axis=0)
    sizes = counts.sum(axis=1)
    order = np.random.default_rng(seed).permutation(len(counts))
    order = order[np.argsort(-sizes[order], kind="stable")]

    fold_of = np.empty(len(counts), dtype=np.int64)
    held = np.zeros((n_folds, counts.shape[1]))
    # Large groups first, each to the fold that most lacks its classes; then to the smallest.
    for group in order[sizes[order] > 1]:
        fold_of[group] = fold = np.lexsort((held.sum(axis=1), held @ shares[group]))[0]
        held[fold] += counts[group]
    singles = order[sizes[order] == 1]
    for label in range(counts.shape[1]):
        members = singles[counts[singles, label] == 1]
        turns = np.lexsort((held.sum(axis=1), held[:, label]))
        # A fold's k-th free place lies at its present count plus k: fill the lowest places.
        places = held[turns, label] + np.arange(len(members))[:, None]
        filled = turns[np.argsort(places, axis=None, kind="stable")[: len(members)] % n_folds]
        fold_of[members] = filled
        held[:, label] += np.bincount(filled, minlength=n_folds)
    return fold_of[group_of]


def fold_splits(folds: Ints) -> Iterator[Split]:
    """Training and test positions for each fold that has rows."""
    for fold in np.unique(folds):
        yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)


def inner_splits(
    X: Floats, y: Ints, n_folds: int, seed: int | None, groups: Ints | None = None
) -> list[Split]:
    """Validation splits within training rows, for whatever selects, tunes or calibrates.

    Only splits that can train on every class are returned, so tiny tables may yield none.
    """
    folds = stratified_folds(y, row_groups(X, groups), n_folds, seed)
    classes = np.unique(y[y != -1])
    return [split for split in fold_splits(folds) if np.isin(classes, y[split[0]]).all()]
