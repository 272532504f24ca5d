"""The system's steps, judged either on the test rows, which leaks, or on inner folds."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.dataset import Dataset
from faultcast.core.predictions import Predictions
from faultcast.estimators.deadline import Deadline
from faultcast.estimators.preprocessing.balancing import balance_rows
from faultcast.estimators.preprocessing.log_scaler import LogScaler
from faultcast.estimators.selectors.ant_colony import AntColonySelector
from faultcast.estimators.selectors.validation import Fold, Race, prepare_folds
from faultcast.estimators.systems.candidates import Trials, candidates
from faultcast.evaluation.plan import Split
from faultcast.evaluation.reproduction.answers import ONLY, Answers, flagged_above
from faultcast.recipes.selection import SELECTORS

Member = tuple[str, Any]
Risks = Callable[[Member, int], Floats]

UNTUNED, TUNED = "dynamic, untuned", "dynamic"
CANDIDATES = candidates()
# The paper's extra trees scored the same before tuning as after, with ten trees.
SMALL_FORESTS = (("extra-trees", 10), ("random-forest", 10))
PRINTED_FORESTS = (("extra-trees", 10), ("random-forest", 164))

_INNER_FOLDS, _INNER_ROWS = 3, 10_000


def whole_system(dataset: Dataset, split: Split, leak: bool, colony_runs: int) -> Answers:
    """Select features, score all nine members, and join the best two before and after tuning."""
    kept, shares = _select(dataset, split, "aco", leak, colony_runs)
    fold = _fold(dataset, split, kept, leak)
    risks = _risks([fold])
    if leak:
        race = Race([fold], risks, Deadline(None))
    else:
        X, y = dataset.X[split.train][:, kept], dataset.labels[split.train]
        X = LogScaler().fit_transform(X)
        inner = prepare_folds(X, y, _INNER_FOLDS, "accuracy", "oversample", _INNER_ROWS, split.seed)
        race = Race(inner, _risks(inner), Deadline(None))
    members = {name: candidate.default for name, candidate in CANDIDATES.items()}
    members |= SMALL_FORESTS
    predictions = {
        member[0]: flagged_above(risks(member, 0), fold.held_y) for member in members.items()
    }
    best = list(race.run(list(members.items()), 2))[:2]
    tuned = [
        next(iter(race.run([(name, value) for value in CANDIDATES[name].grid]))) for name, _ in best
    ]
    predictions |= {UNTUNED: _vote(best, risks, fold), TUNED: _vote(tuned, risks, fold)}
    predictions[ONLY] = _vote(SMALL_FORESTS, risks, fold)
    names = dataset.feature_names
    findings = {
        "features": [names[column] for column in kept],
        "selection_frequency": dict(zip(names, shares, strict=True)),
        "members": {name: {CANDIDATES[name].parameter: value} for name, value in tuned},
    }
    return Answers(predictions, findings)


def fixed_members(
    dataset: Dataset,
    split: Split,
    leak: bool,
    members: Sequence[Member],
    select: str | list[str],
    colony_runs: int = 1,
) -> Answers:
    """The vote of these members, on the features that are listed or that a selector keeps."""
    if isinstance(select, list):
        kept = list(map(dataset.feature_names.index, select))
    else:
        kept, _ = _select(dataset, split, select, leak, colony_runs)
    fold = _fold(dataset, split, kept, leak)
    return Answers({ONLY: _vote(members, _risks([fold]), fold)})


def _select(
    dataset: Dataset, split: Split, name: str, leak: bool, colony_runs: int
) -> tuple[list[int], list[float]]:
    """The columns kept, and for each column the share of runs that kept it."""
    X, y = dataset.X, dataset.labels
    if name == "none":
        return list(range(X.shape[1])), [1.0] * X.shape[1]
    if name != "aco":
        selector = SELECTORS[name]()
    else:
        judge = {"cv": [(split.train, split.test)]} if leak else {"balance": "oversample"}
        selector = AntColonySelector(n_runs=colony_runs, scoring="accuracy")
        selector.set_params(random_state=split.seed, **judge)
    selector.fit(*((X, y) if leak else (X[split.train], y[split.train])))
    shares = getattr(selector, "selection_frequency_", selector.get_support() * 1.0)
    return selector.get_support(indices=True).tolist(), shares.tolist()


def _fold(dataset: Dataset, split: Split, kept: list[int], leak: bool) -> Fold:
    """A leaking dataset is already balanced; otherwise the training side is balanced here."""
    X, y = dataset.X[:, kept], dataset.labels
    X = LogScaler().fit(X[split.train]).transform(X)
    taught = balance_rows(
        X[split.train], y[split.train], "none" if leak else "oversample", split.seed
    )
    return Fold(*taught, X[split.test], y[split.test], "accuracy", split.seed)


def _risks(folds: list[Fold]) -> Risks:
    return cache(Trials(CANDIDATES, folds).risks)


def _vote(members: Sequence[Member], risks: Risks, fold: Fold) -> Predictions:
    """A tie is clean, as in the paper's confusion matrix. The mean risk ranks."""
    each = np.array([risks(member, 0) for member in members])
    return Predictions(each.mean(axis=0), (each > 0.5).mean(axis=0) > 0.5, fold.held_y)
