"""Ways to split a dataset so that a recipe is scored on rows it never saw."""

from collections.abc import Iterator

from faultcast.core.dataset import Dataset
from faultcast.core.errors import InputError
from faultcast.core.splits import fold_splits, row_groups, stratified_folds


def k_fold(dataset: Dataset, n_folds: int, seed: int) -> Iterator[tuple[Dataset, Dataset]]:
    """Stratified folds, with duplicate and grouped rows kept together."""
    if n_folds < 2:
        raise InputError(f"Validation needs at least 2 folds, not {n_folds}.")
    groups = row_groups(dataset.X, dataset.groups)
    folds = stratified_folds(dataset.labels, groups, min(n_folds, len(dataset)), seed)
    for train, test in fold_splits(folds):
        yield dataset.take(train), dataset.take(test)
