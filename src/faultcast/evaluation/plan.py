"""A dataset with the splits to run on it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from faultcast.core.arrays import Bools, Ints
from faultcast.core.dataset import CLEAN, DEFECTIVE, UNKNOWN, Dataset
from faultcast.core.errors import InputError, listed
from faultcast.core.schema import match_columns
from faultcast.core.splits import row_groups


@dataclass(frozen=True, eq=False)
class Split:
    """Positions of the rows to train on and to score.

    Attributes
    ----------
    seed
        Seeds the recipe.
    round
        Splits with the same seed and round are pooled before they are measured.
    hidden
        Training rows whose labels are withheld.
    """

    train: Ints
    test: Ints
    name: str = "test"
    seed: int = 0
    round: int = 0
    hidden: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))

    def training_labels(self, dataset: Dataset) -> Ints:
        return np.where(np.isin(self.train, self.hidden), UNKNOWN, dataset.labels[self.train])

    def has_both_classes(self, dataset: Dataset) -> bool:
        return bool(np.isin([CLEAN, DEFECTIVE], self.training_labels(dataset)).all())

    def training_rows(self, dataset: Dataset) -> Dataset:
        return replace(dataset.take(self.train), labels=self.training_labels(dataset))


def not_yet_known(train: Dataset, test: Dataset) -> Bools:
    """The training labels that came after the first test row, if that follows every training row.

    Tables that overlap in time are other projects, whose labels tell nothing of this one's future.
    """
    if train.label_known_at is None or train.observed_at is None or test.observed_at is None:
        return np.zeros(len(train), dtype=bool)
    start = np.sort(test.observed_at)[0]  # Missing dates sort last.
    return np.asarray((train.label_known_at > start) & ~(train.observed_at > start).any())


@dataclass(frozen=True, eq=False)
class Plan:
    """What every compared recipe is given. A `Protocol` makes one; so may you, from any splits."""

    dataset: Dataset
    splits: list[Split]
    description: str = "given splits"
    protocol: str = "given"
    notes: tuple[str, ...] = ()

    @classmethod
    def tested_on(cls, train: Dataset, test: Dataset, seed: int = 0) -> Self:
        """Train on one table and score another."""
        if not test.known.any():
            raise InputError(f"{test.name} has no labelled rows to score.")
        matches = match_columns(train.feature_names, test.feature_names)
        if missing := [name for name in train.feature_names if name not in matches]:
            raise InputError(f"{test.name} lacks columns of {train.name}: {listed(missing)}.")
        aligned = pl.DataFrame(
            [test.features[found].alias(name) for name, found in matches.items()]
        )
        efforts = [side.effort for side in (train, test) if side.effort is not None]
        groups = None
        if train.groups is not None:
            groups = np.append(train.groups, train.groups.max() + 1 + np.arange(len(test)))
        both = Dataset(
            pl.concat([train.features, aligned], how="vertical_relaxed"),
            np.append(train.labels, test.labels),
            pl.concat([train.ids.cast(pl.String), test.ids.cast(pl.String)]),
            name=train.name,
            size_column=train.size_column,
            effort=np.concatenate(efforts) if len(efforts) == 2 else None,
            groups=groups,
        )
        tested, late = len(train) + np.flatnonzero(test.known), not_yet_known(train, test)
        split = Split(np.arange(len(train)), tested, test.name, seed, hidden=np.flatnonzero(late))
        plan = cls(both, [split], f"tested on {test.name}", "test")
        if not late.any():
            return plan
        when = f"labels of {train.name} were not yet known when {test.name} began"
        if not split.has_both_classes(both):
            raise InputError(f"Too many {when}. Train on earlier rows, or test on later ones.")
        return plan.noting(f"{late.sum():,} {when}, and are withheld.")

    @cached_property
    def groups(self) -> Ints:
        """One number for rows that are not independent: copies, and those of one group."""
        return row_groups(self.dataset.X, self.dataset.groups)

    def seen_in_training(self) -> list[Bools]:
        """For each split, which test rows have the very features of a training row."""
        copies = row_groups(self.dataset.X)
        return [np.isin(copies[split.test], copies[split.train]) for split in self.splits]

    def noting(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))

    def trainable(self) -> Self:
        """Without the splits that have nothing to score, or lack a class to learn from."""
        scorable = [split for split in self.splits if len(split.test)]
        kept = [split for split in scorable if split.has_both_classes(self.dataset)]
        if not kept:
            raise InputError(
                f"{self.dataset.name} is too small for {self.protocol}: no split has labelled "
                "rows to score, and both defective and clean rows known in time to train on."
            )
        if len(kept) == len(scorable):
            return replace(self, splits=kept)
        skipped = dict.fromkeys(split.name for split in scorable if split not in kept)
        return replace(self, splits=kept).noting(
            f"Not scored in {self.dataset.name}, for want of both defective and clean rows to "
            f"train on: {listed(skipped)}."
        )

    def with_labelled_share(self, share: float) -> Self:
        """Keep this share of each class's training labels, at least one, and hide the others."""
        if share == 1:
            return self
        splits = []
        for split in self.splits:
            generator = np.random.default_rng([split.seed, split.round, int(split.test[0])])
            labels, hidden = split.training_labels(self.dataset), [split.hidden]
            for label in (CLEAN, DEFECTIVE):
                rows = generator.permutation(np.unique(split.train[labels == label]))
                hidden.append(rows[max(1, round(share * len(rows))) :])
            splits.append(replace(split, hidden=np.sort(np.concatenate(hidden))))
        description = f"{self.description}, with {100 * share:g}% of the training labels"
        return replace(self, splits=splits, description=description)

    def by_round(self) -> list[Self]:
        """A plan for each test project or release, named after it."""
        rounds: dict[int, list[Split]] = {}
        for split in self.splits:
            rounds.setdefault(split.round, []).append(split)
        return [
            replace(self, dataset=replace(self.dataset, name=splits[0].name), splits=splits)
            for splits in rounds.values()
        ]
