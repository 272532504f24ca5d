"""The dynamic classifier's nine candidates, and their grids."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import (
    AdaBoostClassifier,
    ExtraTreesClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from faultcast.core.arrays import Floats
from faultcast.estimators.base import seeded_clone
from faultcast.estimators.classical.neighbours import NearestNeighbours
from faultcast.estimators.selectors.validation import Fold
from faultcast.estimators.systems.members import fit_on_threads, gradient_boosting


@dataclass(frozen=True)
class Candidate:
    """A classifier, and the values to try for one of its parameters, the first on ties."""

    estimator: Any
    parameter: str
    grid: tuple[Any, ...]

    @property
    def default(self) -> Any:
        return self.estimator.get_params()[self.parameter]

    @property
    def grows(self) -> bool:
        """Whether the grid is of ensemble sizes, so that one fit holds all of it."""
        return self.parameter in ("n_estimators", "max_iter")

    def make(self, value: Any, seed: int) -> Any:
        return seeded_clone(self.estimator, seed).set_params(**{self.parameter: value})


def candidates(n_estimators: int = 100) -> dict[str, Candidate]:
    """By name, the paper's winners first, for columns that ``LogScaler`` has prepared."""

    def sizes(*shares: float) -> tuple[int, ...]:
        return tuple(max(1, round(share * n_estimators)) for share in shares)

    grid = sizes(2, 1.5, 1, 0.5, 0.25, 0.1)
    half, tenth = sizes(0.5, 0.1)
    # Bagged trees are a forest that may split on any feature.
    bagging = RandomForestClassifier(tenth, max_features=None)
    logistic = LogisticRegression(solver="newton-cholesky")
    return {
        "extra-trees": Candidate(ExtraTreesClassifier(n_estimators), "n_estimators", grid),
        "random-forest": Candidate(RandomForestClassifier(n_estimators), "n_estimators", grid),
        "bagging": Candidate(bagging, "n_estimators", grid[3:]),
        "gradient-boosting": Candidate(gradient_boosting(n_estimators), "max_iter", grid),
        "adaboost": Candidate(AdaBoostClassifier(n_estimators=half), "n_estimators", grid[2:]),
        "logistic": Candidate(logistic, "C", (0.01, 0.1, 1.0, 10.0)),
        "knn": Candidate(NearestNeighbours(n_neighbors=5), "n_neighbors", (51, 25, 11, 5)),
        "decision-tree": Candidate(DecisionTreeClassifier(), "min_samples_leaf", (50, 20, 5, 1)),
        "naive-bayes": Candidate(GaussianNB(), "var_smoothing", (1e-9, 1e-2, 1.0)),
    }


class Trials:
    """Held-out risks of candidates under the values of their grids.

    An ensemble is grown once in each fold, and every smaller size is a prefix of it.
    """

    def __init__(
        self, known: dict[str, Candidate], folds: list[Fold], n_jobs: int | None = None
    ) -> None:
        self._known, self._folds, self._n_jobs = known, folds, n_jobs
        self._grown: dict[tuple[str, int], tuple[Any, list[Floats]]] = {}

    def risks(self, trial: tuple[str, Any], number: int) -> Floats:
        name, value = trial
        candidate, fold = self._known[name], self._folds[number]
        if not candidate.grows:
            model = candidate.make(value, fold.seed).fit(fold.X, fold.y)
            return np.asarray(model.predict_proba(fold.held_X)[:, 1])
        model, stages = self._grown.get((name, number)) or (candidate.make(value, fold.seed), [])
        if not stages or value > getattr(model, candidate.parameter):
            if hasattr(model, "warm_start"):
                model.set_params(warm_start=True)
            model.set_params(**{candidate.parameter: value})
            fit_on_threads(model, fold.X, fold.y, self._n_jobs)
            stages = list(_staged_risks(model, fold.held_X))
            self._grown[name, number] = model, stages
        # Boosting may stop short of the size asked for.
        return stages[:value][-1]


def _staged_risks(model: Any, X: Floats) -> Iterator[Floats]:
    if hasattr(model, "staged_predict_proba"):
        yield from (stage[:, 1] for stage in model.staged_predict_proba(X))
        return
    rows, total = np.ascontiguousarray(X, dtype=np.float32), np.zeros(len(X))
    for count, tree in enumerate(model.estimators_, 1):
        total += tree.predict_proba(rows, check_input=False)[:, 1]
        yield total / count
