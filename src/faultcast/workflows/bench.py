"""Compare recipes over tables and seeds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from faultcast.core.dataset import Dataset
from faultcast.core.errors import InputError, listed, unknown_name
from faultcast.core.files import StrPath
from faultcast.core.report import Report
from faultcast.datasets.tables.read import read_each
from faultcast.datasets.tables.sources import expand_sources
from faultcast.evaluation.bench_report import bench_report
from faultcast.evaluation.grid import Grid
from faultcast.evaluation.measures import MEASURES
from faultcast.evaluation.methods import SIZE_BASELINE, Method
from faultcast.evaluation.outcome import ALL_CLEAN
from faultcast.evaluation.plan import Plan
from faultcast.evaluation.protocols import ACROSS_TABLES, Protocol
from faultcast.models.fitting import check_seed, check_trainable
from faultcast.workflows.cell_store import cell_store
from faultcast.workflows.tables import Tables, training_rows

DEFAULT_RECIPES = ("auto", "random-forest", "logistic")
MAX_SEEDS = 1000


def bench(
    tables: Tables,
    recipes: Sequence[Any] | Mapping[str, Any] = DEFAULT_RECIPES,
    *,
    seeds: int | Sequence[int] = (0,),
    protocol: str | None = None,
    folds: int = Protocol.folds,
    repeats: int | None = None,
    test_share: float | None = None,
    labelled: float = 1.0,
    measure: str = "auc",
    store: StrPath | bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    **reading: Any,
) -> Report:
    """Run every recipe on every table with every seed, beside the size baseline.

    Parameters
    ----------
    tables
        Datasets, or anything that ``read_table`` takes; a mapping also names them. Each is
        evaluated by itself, unless the protocol trains on one and tests on another.
    recipes
        Names, RecipeChoices, Recipes or scikit-learn classifiers; a mapping also names them.
    seeds
        The seeds, or how many from 0.
    protocol, folds, repeats, test_share, labelled
        How to split, as for `faultcast.evaluation.protocols.Protocol`.
    measure
        What the recipes are ranked and tested by.
    store
        The folder that keeps finished cells: True for the cache folder, False for none.
    jobs, scheduler
        Processes on this machine, or the address of a Dask scheduler.
    **reading
        Options of ``read_table``.

    Examples
    --------
    >>> import polars as pl
    >>> from sklearn.naive_bayes import GaussianNB
    >>> table = pl.DataFrame({"loc": range(10, 50), "bug": [0] * 25 + [1, 0, 1] * 5})
    >>> report = bench(table, {"mine": GaussianNB()}, folds=3, store=False, jobs=1)
    >>> [row["recipe"] for row in report["results"]]
    ['mine', 'size baseline', 'all clean']
    """
    splitting = Protocol(protocol, folds, repeats, test_share, labelled)
    if (measure := measure.lower()) not in MEASURES:
        raise unknown_name("measure", measure, MEASURES)
    seeds, methods = _seeds(seeds), _methods(recipes)
    if splitting.name in ACROSS_TABLES:
        if isinstance(tables, Mapping):
            raise InputError(f"For {protocol}, give files, or one frame with a project column.")
        dataset = training_rows(tables, **reading)
        whole = splitting(dataset, seeds)
        plans, notes = whole.by_round(), [*dataset.notes, *whole.notes]
    else:
        plans, notes = _plans(_each_table(tables, reading), splitting, seeds)
    with cell_store(store) as cells:
        grid = Grid(cells, jobs, scheduler).run(plans, methods)
    return bench_report(grid, measure, notes + (cells.notes if cells else []))


def _seeds(given: int | Sequence[int]) -> list[int]:
    count = given if isinstance(given, int) else len(given)
    if not 1 <= count <= MAX_SEEDS:
        raise InputError(f"Run from 1 to {MAX_SEEDS:,} seeds, not {count:,}.")
    seeds = list(range(given) if isinstance(given, int) else dict.fromkeys(map(int, given)))
    for seed in seeds:
        check_seed(seed)
    return seeds


def _methods(recipes: Sequence[Any] | Mapping[str, Any]) -> list[Method]:
    if isinstance(recipes, Mapping):
        methods = [Method.of(recipe, str(name)) for name, recipe in recipes.items()]
    else:
        given = recipes if isinstance(recipes, list | tuple) else [recipes]
        methods = [Method.of(recipe) for recipe in given]
    if not methods:
        raise InputError("Name at least one recipe.")
    if not any(method.size_only for method in methods):
        methods.append(SIZE_BASELINE)
    names = Counter(method.name for method in methods)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise InputError(
            f"More than one recipe is named {listed(repeated)}. Tell them apart with "
            "--recipe TITLE=NAME, a name in a bench file, or a dictionary in Python."
        )
    if taken := names.keys() & {"table", ALL_CLEAN}:
        raise InputError(f"The report uses the name {min(taken)!r} itself, so choose another.")
    return methods


def _each_table(tables: Tables, reading: dict[str, Any]) -> list[Dataset]:
    given = tables if isinstance(tables, list | tuple | Mapping) else [tables]
    if not given:
        raise InputError("Name at least one table.")
    if isinstance(given, Mapping):
        return [
            replace(training_rows(table, **reading), name=str(name))
            for name, table in given.items()
        ]
    sources = [source for table in given for source in expand_sources(table)]
    unread = [source for source in sources if not isinstance(source, Dataset)]
    read = iter(read_each(unread, **reading) if unread else ())
    datasets = [source if isinstance(source, Dataset) else next(read) for source in sources]
    names = Counter(dataset.name for dataset in datasets)
    return [
        replace(dataset, name=f"{dataset.name} ({number})") if names[dataset.name] > 1 else dataset
        for number, dataset in enumerate(datasets, 1)
    ]


def _plans(
    datasets: list[Dataset], splitting: Protocol, seeds: Sequence[int]
) -> tuple[list[Plan], list[str]]:
    """A table that cannot be split is reported, and the others go on."""
    plans, refusals = [], []
    for dataset in datasets:
        try:
            check_trainable(dataset)
            plans.append(splitting(dataset, seeds))
        except InputError as error:
            refusals.append(str(error))
    if not plans:
        raise InputError(" ".join(refusals))
    tables_by_note: dict[str, list[str]] = {}
    for dataset in datasets:
        for note in dataset.notes:
            tables_by_note.setdefault(note, []).append(dataset.name)
    notes = [f"{listed(names, 3)}: {note}" for note, names in tables_by_note.items()]
    notes += [note for plan in plans for note in plan.notes]
    return plans, notes + [f"Left out: {refusal}" for refusal in refusals]
