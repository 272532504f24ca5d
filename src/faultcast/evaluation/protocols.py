"""Ways to split a dataset so that a recipe is scored on rows it never saw."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.core.dataset import CLEAN, DEFECTIVE, Dataset
from faultcast.core.errors import InputError, listed, unknown_name
from faultcast.core.splits import row_groups, stratified_folds
from faultcast.evaluation.plan import Plan, Split, not_yet_known
from faultcast.evaluation.releases import project_of, release_pairs

BOOTSTRAP_DRAWS = 25
TEST_SHARE = 0.3
MAX_REPEATS = 1000


@dataclass(frozen=True)
class Protocol:
    """How to split. Calling it with a dataset and seeds gives a `Plan`.

    Parameters
    ----------
    name
        One of ``PROTOCOLS``. By default hold-out if ``test_share`` is given, walk-forward for a
        table with times, and else k-fold.
    folds
        Folds of k-fold, or periods that walk-forward tests.
    repeats
        Random splittings for each seed: by default 25 bootstrap draws, and otherwise one.
    test_share
        The share of the rows that hold-out tests: 0.3 by default.
    labelled
        The share of the training labels to keep; the others become unknown.

    Examples
    --------
    >>> import polars as pl
    >>> rows = Dataset(pl.DataFrame({"loc": np.arange(8.0)}), np.arange(8) % 2, pl.Series(range(8)))
    >>> [len(split.test) for split in Protocol("k-fold", folds=2)(rows).splits]
    [4, 4]
    """

    name: str | None = None
    folds: int = 10
    repeats: int | None = None
    test_share: float | None = None
    labelled: float = 1.0

    def __post_init__(self) -> None:
        if self.name is not None:
            object.__setattr__(self, "name", name := self.name.lower().replace("_", "-"))
            if name not in PROTOCOLS:
                raise unknown_name("protocol", name, PROTOCOLS)
        if self.folds < 2:
            raise InputError(f"Validation needs at least 2 folds, not {self.folds}.")
        if self.repeats is not None and not 1 <= self.repeats <= MAX_REPEATS:
            raise InputError(f"Repeats must be from 1 to {MAX_REPEATS:,}, not {self.repeats}.")
        if self.test_share is not None and not 0 < self.test_share < 1:
            raise InputError(f"The test share must be between 0 and 1, not {self.test_share}.")
        if not 0 < self.labelled <= 1:
            raise InputError(
                f"The labelled share must be above 0 and at most 1, not {self.labelled}."
            )

    def __call__(self, dataset: Dataset, seeds: Sequence[int] = (0,)) -> Plan:
        usual = "walk-forward" if _has_times(dataset) else "k-fold"
        name = self.name or ("hold-out" if self.test_share else usual)
        if name not in RANDOM and self.repeats not in (None, 1):
            raise InputError(f"{name} always splits the same way, so it cannot be repeated.")
        plan = PROTOCOLS[name](self, dataset, seeds)
        if name in RANDOM and _has_times(dataset):
            plan = plan.noting(
                f"The rows of {dataset.name} are dated, and {name} trains on rows later than "
                "those it tests. Expect walk-forward to score lower."
            )
        return replace(plan, protocol=name).trainable().with_labelled_share(self.labelled)


def _has_times(dataset: Dataset) -> bool:
    times = dataset.observed_at
    return times is not None and len(np.unique(times[~np.isnat(times)])) > 1


class _Groups:
    """Copies of a row, and rows that the table groups, move between the sides as one."""

    def __init__(self, dataset: Dataset) -> None:
        self.of_row = row_groups(dataset.X, dataset.groups)
        self._known = dataset.known
        self._labels = dataset.labels[self._known]
        self.labelled = self.of_row[self._known]
        self.rarest, word = min(
            (len(np.unique(self.labelled[self._labels == label])), word)
            for label, word in ((DEFECTIVE, "defective"), (CLEAN, "clean"))
        )
        if self.rarest < 2:
            raise InputError(
                f"{dataset.name} has too few {word} rows to validate on: it takes at least two "
                "that are neither copies of each other nor in one group."
            )

    def folds(self, count: int, generator: np.random.Generator) -> Ints:
        """The fold of each labelled row."""
        return stratified_folds(self._labels, self.labelled, count, int(generator.integers(2**32)))

    def sides(self, tested: Ints) -> tuple[Ints, Ints]:
        """Training and test rows when these groups are tested."""
        held = np.isin(self.of_row, tested)
        return np.flatnonzero(~held), np.flatnonzero(held & self._known)


def _rounds(seeds: Sequence[int], repeats: int) -> Iterator[tuple[int, int, np.random.Generator]]:
    for seed in seeds:
        for repeat in range(repeats):
            yield seed, repeat, np.random.default_rng([seed, repeat])


def _repeated(description: str, repeats: int) -> str:
    return description if repeats == 1 else f"{repeats} x {description}"


def _k_fold(protocol: Protocol, dataset: Dataset, seeds: Sequence[int]) -> Plan:
    groups, repeats = _Groups(dataset), protocol.repeats or 1
    # A fold that tests no defects trains on more of them, which drags the pooled AUC down.
    count = min(protocol.folds, groups.rarest)
    splits = []
    for seed, repeat, generator in _rounds(seeds, repeats):
        folds = groups.folds(count, generator)
        splits += [
            Split(*groups.sides(groups.labelled[folds == fold]), f"fold {fold + 1}", seed, repeat)
            for fold in np.unique(folds)
        ]
    plan = Plan(dataset, splits, _repeated(f"{count}-fold validation", repeats))
    if count == protocol.folds:
        return plan
    return plan.noting(
        f"{dataset.name} has only {count} distinct rows of its rarer class, so it is split "
        f"into {count} folds, not {protocol.folds}."
    )


def _hold_out(protocol: Protocol, dataset: Dataset, seeds: Sequence[int]) -> Plan:
    groups, repeats = _Groups(dataset), protocol.repeats or 1
    share, splits = protocol.test_share or TEST_SHARE, []
    for seed, repeat, generator in _rounds(seeds, repeats):
        tested = _drawn_share(groups, dataset.labels[dataset.known], share, generator)
        splits.append(Split(*groups.sides(tested), "hold-out", seed, repeat))
    return Plan(dataset, splits, _repeated(f"{share:.0%} hold-out", repeats))


def _drawn_share(
    groups: _Groups, labels: Ints, share: float, generator: np.random.Generator
) -> Ints:
    """Groups that hold about this share of each class, and leave some of each."""
    sizes, defects = np.bincount(groups.labelled), np.bincount(groups.labelled, labels)
    drawn = []
    for stratum in (defects > 0, (defects == 0) & (sizes > 0)):
        order = generator.permutation(np.flatnonzero(stratum))
        if len(order) > 1:
            held = sizes[order].cumsum()
            drawn += order[: np.abs(held[:-1] - share * held[-1]).argmin() + 1].tolist()
    return np.array(drawn)


def _bootstrap(protocol: Protocol, dataset: Dataset, seeds: Sequence[int]) -> Plan:
    """Tantithamthavorn et al., "An Empirical Comparison of Model Validation Techniques for
    Defect Prediction Models"."""
    groups, draws = _Groups(dataset), protocol.repeats or BOOTSTRAP_DRAWS
    count = int(groups.of_row.max()) + 1
    splits = []
    for seed, repeat, generator in _rounds(seeds, draws):
        times = np.bincount(generator.integers(count, size=count), minlength=count)[groups.of_row]
        train = np.repeat(np.arange(len(dataset)), times)
        test = np.flatnonzero((times == 0) & dataset.known)
        splits.append(Split(train, test, f"draw {repeat + 1}", seed, repeat))
    return Plan(dataset, splits, f"out-of-sample bootstrap, {draws} draws")


def _walk_forward(protocol: Protocol, dataset: Dataset, seeds: Sequence[int]) -> Plan:
    times, known_at = dataset.observed_at, dataset.label_known_at
    if times is None or not _has_times(dataset):
        raise InputError(
            f"walk-forward needs rows of several dates, and {dataset.name} has none. "
            "Name the column of dates with --time."
        )
    dated = np.sort(times[dataset.known & ~np.isnat(times)])
    if not len(dated):
        raise InputError(f"None of the labelled rows of {dataset.name} has a date.")
    starts = np.unique(dated[np.arange(1, protocol.folds + 1) * len(dated) // (protocol.folds + 1)])
    if len(dates := np.unique(dated)) <= protocol.folds + 1:
        starts = dates
    starts = starts[starts > dated[0]]
    period = np.where(np.isnat(times), 0, np.searchsorted(starts, times, "right"))
    splits = []
    for number, start in enumerate(starts, 1):
        train = np.flatnonzero(times < start)
        test = np.flatnonzero((period == number) & dataset.known)
        split = Split(train, test, f"from {np.datetime_as_string(start, 'D')}")
        splits.append(
            split if known_at is None else replace(split, hidden=train[known_at[train] > start])
        )
    plan = Plan(dataset, _for_each_seed(splits, seeds), "walk-forward in time")
    if undated := np.count_nonzero(np.isnat(times)):
        plan = plan.noting(f"{undated:,} rows of {dataset.name} have no date and are left out.")
    if known_at is None or np.isnat(known_at[dataset.labels == DEFECTIVE]).any():
        plan = plan.noting(
            f"Where {dataset.name} gives no label_known_at, a label is taken as known on its "
            "row's date. Real labels come later, so the scores may be too high."
        )
    return plan


def _rows_by_project(dataset: Dataset, protocol: str) -> dict[str, Ints]:
    if dataset.projects is None or dataset.projects.n_unique() < 2:
        raise InputError(
            f"{protocol} needs several tables, or one with a project or release column."
        )
    return {
        name: (dataset.projects == name).arg_true().to_numpy().astype(np.int64)
        for name in dataset.projects.drop_nulls().unique(maintain_order=True)
    }


def _next_release(protocol: Protocol, dataset: Dataset, seeds: Sequence[int]) -> Plan:
    rows = _rows_by_project(dataset, "next-release")
    pairs = release_pairs(list(rows))
    before = {new: old for old, new in pairs}

    def split_for(old: str, new: str, number: int) -> Split:
        late = rows[old][not_yet_known(dataset.take(rows[old]), dataset.take(rows[new]))]
        test = rows[new][dataset.known[rows[new]]]
        return Split(rows[old], test, f"{old} to {new}", round=number, hidden=late)

    splits = []
    for number, (old, new) in enumerate(pairs):
        split = split_for(old, new, number)
        # Where releases come faster than their labels, a team would have used an older one.
        while len(split.hidden) and not split.has_both_classes(dataset) and old in before:
            split = split_for(old := before[old], new, number)
        splits.append(split)
    plan = Plan(dataset, _for_each_seed(splits, seeds), "each release tested after the one before")
    paired = {name for pair in pairs for name in pair}
    if lone := [name for name in rows if name not in paired]:
        return plan.noting(f"Left out {listed(lone)}: no other release of the same project.")
    return plan


def _leave_one_project_out(protocol: Protocol, dataset: Dataset, seeds: Sequence[int]) -> Plan:
    rows = _rows_by_project(dataset, "leave-one-project-out")
    number_of_row = np.full(len(dataset), -1)
    numbers: dict[str, int] = {}
    for name, positions in rows.items():
        number_of_row[positions] = numbers.setdefault(project_of(name), len(numbers))
    if len(numbers) < 2:
        raise InputError(
            f"By their names, {listed(rows)} are releases of one project. "
            "Use next-release, or add another project."
        )
    splits = [
        Split(
            np.flatnonzero(number_of_row != number),
            np.flatnonzero((number_of_row == number) & dataset.known),
            project,
            round=number,
        )
        for project, number in numbers.items()
    ]
    return Plan(dataset, _for_each_seed(splits, seeds), "each project tested after the others")


def _for_each_seed(splits: list[Split], seeds: Sequence[int]) -> list[Split]:
    return [replace(split, seed=seed) for seed in seeds for split in splits]


PROTOCOLS: dict[str, Callable[[Protocol, Dataset, Sequence[int]], Plan]] = {
    "k-fold": _k_fold,
    "hold-out": _hold_out,
    "bootstrap": _bootstrap,
    "walk-forward": _walk_forward,
    "next-release": _next_release,
    "leave-one-project-out": _leave_one_project_out,
}
RANDOM = ("k-fold", "hold-out", "bootstrap")
ACROSS_TABLES = ("next-release", "leave-one-project-out")
