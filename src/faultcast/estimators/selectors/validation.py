"""Inner folds that are prepared once, and a race between candidates over them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.model_selection import check_cv

from faultcast.core.arrays import Floats, Ints
from faultcast.core.ranking import auc
from faultcast.core.splits import inner_splits
from faultcast.estimators.deadline import Deadline
from faultcast.estimators.parameters import check_choice, check_counts
from faultcast.estimators.preprocessing.balancing import balance_rows
from faultcast.estimators.threads import Mapper

SCORINGS = ("auc", "g-mean", "accuracy")
# Over the root of the rare rows seen, about two standard errors of a gap between two AUCs.
HOPELESS_GAP = 0.3


@dataclass(frozen=True)
class Fold:
    """Training rows, balanced if asked for, and the untouched rows that judge them."""

    X: Floats
    y: Ints
    held_X: Floats
    held_y: Ints
    scoring: str
    seed: int

    def score(self, risk: Floats) -> float:
        """The quality of these risks for the held rows."""
        defective = self.held_y == 1
        if self.scoring == "auc":
            return auc(risk, defective.astype(np.float64)) or 0.0
        if self.scoring == "accuracy":
            return float(np.mean((risk > 0.5) == defective))
        # At one half, rare defects would give every weak candidate the same zero.
        flagged = risk > self.y.mean()
        return float(np.sqrt(flagged[defective].mean() * (1 - flagged[~defective].mean())))


def prepare_folds(
    X: Floats, y: Ints, cv: Any, scoring: str, balance: str, max_rows: int | None, seed: int
) -> list[Fold]:
    """The folds that have both classes on both sides; a tiny table may have none.

    A number of folds is made from at most ``max_rows`` rows. Any other ``cv`` is taken as
    scikit-learn takes it, on all rows.
    """
    check_choice("scoring", scoring, SCORINGS)
    if y.max() > 1:
        raise ValueError("Only binary classification is supported.")
    if isinstance(cv, int | np.integer):
        check_counts(2, cv=cv)
        rows = _sample(y, max_rows, seed)
        X, y = X[rows], y[rows]
        splits = inner_splits(X, y, int(cv), seed)
    else:
        splits = check_cv(cv, y, classifier=True).split(X, y)
    return [
        Fold(*balance_rows(X[train], y[train], balance, seed), X[held], y[held], scoring, seed + k)
        for k, (train, held) in enumerate(splits)
        if len(np.unique(y[train])) == len(np.unique(y[held])) == 2
    ]


def _sample(y: Ints, max_rows: int | None, seed: int) -> Ints:
    """A stratified sample, in which a very rare class keeps more than its share."""
    if max_rows is None:
        return np.arange(len(y))
    check_counts(2, max_rows=max_rows)
    rare = y == np.bincount(y).argmin()
    size = min(len(y), max_rows)
    n_rare = min(rare.sum(), max(int(np.ceil(size * rare.mean())), size // 10))
    order = np.random.default_rng(seed).permutation(len(y))
    return np.sort(np.append(order[rare[order]][:n_rare], order[~rare[order]][: size - n_rare]))


class Race[Candidate: Hashable]:
    """Scores candidates fold by fold, drops the hopeless, and never scores one twice.

    ``risks`` trains a candidate on the fold of a given number and scores its held rows.
    """

    def __init__(
        self,
        folds: list[Fold],
        risks: Callable[[Candidate, int], Floats],
        deadline: Deadline,
        mapper: Mapper = map,
    ) -> None:
        self._folds, self._risks, self._deadline, self._map = folds, risks, deadline, mapper
        self._known: dict[tuple[Candidate, int], float] = {}

    def run(self, candidates: Sequence[Candidate], places: int = 1) -> dict[Candidate, float]:
        """The mean score of each candidate, best first and earlier first on ties.

        A candidate with no hope of the first ``places`` is given the score that keeps its gap
        to them. If time runs out, only the folds that all runners finished count, and there
        may be no scores at all.
        """
        running = list(dict.fromkeys(candidates))
        gaps: dict[Candidate, float] = {}
        totals = np.zeros(len(running))
        finished = rare_rows = 0
        for number, fold in enumerate(self._folds):
            scores = list(self._map(self._score, running, [number] * len(running)))
            if np.isnan(scores).any():
                break
            totals += scores
            finished += 1
            rare_rows += int(np.bincount(fold.held_y).min())
            behind = (np.sort(totals)[-places:][0] - totals) / finished
            hopeful = behind <= HOPELESS_GAP / np.sqrt(rare_rows)
            gaps |= {running[k]: behind[k] for k in np.flatnonzero(~hopeful)}
            running, totals = [running[k] for k in np.flatnonzero(hopeful)], totals[hopeful]
        if not finished:
            return {}
        means = dict(zip(running, (totals / finished).tolist(), strict=True))
        last_place = sorted(means.values())[-places:][0]
        means |= {candidate: float(last_place - gap) for candidate, gap in gaps.items()}
        return dict(sorted(means.items(), key=lambda entry: -entry[1]))

    def _score(self, candidate: Candidate, number: int) -> float:
        if (candidate, number) not in self._known:
            if self._deadline.passed:
                return np.nan
            risk = self._risks(candidate, number)
            self._known[candidate, number] = self._folds[number].score(risk)
        return self._known[candidate, number]
