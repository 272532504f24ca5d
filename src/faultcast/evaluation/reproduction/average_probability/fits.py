"""The ensemble and three of its members after each selector, with or without the leak."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from sklearn.impute import SimpleImputer

from faultcast.core.arrays import Floats, Ints
from faultcast.core.dataset import Dataset
from faultcast.core.predictions import Predictions
from faultcast.core.ranking import auc
from faultcast.estimators.selectors.base import Subset, as_subset
from faultcast.estimators.selectors.filters import FisherSelector, PearsonSelector
from faultcast.estimators.selectors.greedy import GreedySelector
from faultcast.estimators.systems.average_probability import (
    AverageProbabilityClassifier,
    ensemble_members,
)
from faultcast.evaluation.confusion import Confusion
from faultcast.evaluation.plan import Split
from faultcast.evaluation.reproduction.answers import Answers, flagged_above

ENSEMBLE = "ape"
LEARNERS = (ENSEMBLE, "weighted-svm", "random-forest", "elm")
MEMBERS = tuple(ensemble_members())
ALL, GREEDY, GREEDY_G_MEAN = "all features", "greedy", "greedy by G-mean"
RANKINGS = {"pearson": PearsonSelector, "fisher": FisherSelector}

_GREEDY_SCORINGS = {GREEDY: "auc", GREEDY_G_MEAN: "g-mean"}
_RANKED_LENGTHS = (1, 2, 4, 8, 16)


def answer_name(learner: str, selection: str) -> str:
    return f"{learner}, {selection}"


def first_members(count: int) -> str:
    return f"+ {MEMBERS[count - 1]}" if count > 1 else MEMBERS[0]


def selected_on_test_rows(dataset: Dataset, split: Split) -> Answers:
    """Leaking: the test rows steer the greedy search, and pick each learner's stopping point."""
    X, y = _filled(dataset, split), dataset.labels
    score = cache(partial(_score, X, y, split))
    paths: dict[str, list[list[int]]] = {}
    for name, ranking in RANKINGS.items():
        order = ranking().fit(X[split.train], y[split.train]).order_.tolist()
        paths[name] = [order[:length] for length in _RANKED_LENGTHS if length < len(order)]
        paths[name].append(order)
    for name, scoring in _GREEDY_SCORINGS.items():
        test_rows = [(split.train, split.test)]
        search = GreedySelector(scoring=scoring, cv=test_rows, random_state=split.seed).fit(X, y)
        paths[name] = [search.order_[:length] for length in range(1, len(search.order_) + 1)]

    predictions = _on_all_features(score, X.shape[1])
    findings: dict[str, Any] = {"kept": {}, "paths": {}}
    for name, path in paths.items():
        steps = [score(as_subset(columns)) for columns in path]
        quality = _g_mean if name == GREEDY_G_MEAN else _auc
        best = {one: int(np.argmax([quality(step[one]) for step in steps])) for one in LEARNERS}
        predictions |= {answer_name(one, name): steps[at][one] for one, at in best.items()}
        findings["kept"][name] = _named(dataset, path[best[ENSEMBLE]])
        findings["paths"][name] = [
            [len(columns), _auc(step[ENSEMBLE])] for columns, step in zip(path, steps, strict=True)
        ]
    return Answers(predictions, findings)


def selected_on_inner_folds(dataset: Dataset, split: Split) -> Answers:
    X, y = _filled(dataset, split), dataset.labels
    score = cache(partial(_score, X, y, split))
    selectors: dict[str, Any] = {name: ranking(k="auto") for name, ranking in RANKINGS.items()}
    selectors |= {name: GreedySelector(scoring=by) for name, by in _GREEDY_SCORINGS.items()}
    predictions, kept = _on_all_features(score, X.shape[1]), {}
    for name, selector in selectors.items():
        selector.set_params(random_state=split.seed).fit(X[split.train], y[split.train])
        columns = as_subset(selector.get_support(indices=True))
        predictions |= {answer_name(one, name): score(columns)[one] for one in LEARNERS}
        kept[name] = _named(dataset, columns)
    return Answers(predictions, {"kept": kept})


def _filled(dataset: Dataset, split: Split) -> Floats:
    imputer, X = SimpleImputer(strategy="median", keep_empty_features=True), dataset.X
    return np.asarray(imputer.fit(X[split.train]).transform(X))


def _score(X: Floats, y: Ints, split: Split, columns: Subset) -> dict[str, Predictions]:
    """One fit answers for the ensemble, its members, and the ensembles of its first members."""
    X = X[:, columns]
    model = AverageProbabilityClassifier(random_state=split.seed)
    risks = model.fit(X[split.train], y[split.train]).member_risks(X)
    each = [risks[name] for name in MEMBERS]
    risks |= {first_members(count): np.mean(each[:count], 0) for count in range(2, len(each) + 1)}
    risks[ENSEMBLE] = np.mean(each, axis=0)
    # Some members weight the classes and some do not, so no one threshold suits them all.
    return {
        name: flagged_above(risk[split.test], y[split.test], risk[split.train].mean())
        for name, risk in risks.items()
    }


def _on_all_features(
    score: Callable[[Subset], dict[str, Predictions]], width: int
) -> dict[str, Predictions]:
    scored = score(as_subset(range(width)))
    return {answer_name(name, ALL): predictions for name, predictions in scored.items()}


def _named(dataset: Dataset, columns: Sequence[int]) -> list[str]:
    return [dataset.feature_names[column] for column in columns]


def _auc(predictions: Predictions) -> float:
    return auc(predictions.risk, predictions.labels.astype(float)) or 0.0


def _g_mean(predictions: Predictions) -> float:
    return Confusion.of(predictions.flagged, predictions.labels).rates()["g_mean"] or 0.0
