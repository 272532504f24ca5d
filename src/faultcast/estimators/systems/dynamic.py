"""The dynamic classifier."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.core.progress import progress, track
from faultcast.estimators.base import TwoClassClassifier, draw_seed
from faultcast.estimators.deadline import Deadline
from faultcast.estimators.parameters import check_choice, check_counts, member_names
from faultcast.estimators.preprocessing.balancing import balance_rows
from faultcast.estimators.preprocessing.log_scaler import LogScaler
from faultcast.estimators.selectors.validation import Race, prepare_folds
from faultcast.estimators.systems.candidates import Candidate, Trials, candidates
from faultcast.estimators.systems.members import fit_on_threads


class DynamicClassifier(TwoClassClassifier):
    """The best two of nine classifiers, each tuned by a grid search, and averaged.

    From "A holistic approach to software fault prediction with dynamic classification", but
    ranking and tuning use inner folds, which are balanced after they are split.

    Parameters
    ----------
    members
        Names from ``candidates`` to choose among, as a list or between commas; by default all.
    n_chosen
        How many of them to keep.
    tune
        Whether to search the grids of those kept.
    voting
        ``"soft"`` averages probabilities. ``"hard"`` takes the majority label and gives only 0
        or 1, with a tie counted as clean; ``"hard-round-up"`` counts it as defective.
    n_estimators
        Size of the ensembles as they are ranked. Their grids run from a tenth to twice that.
    scoring, cv, balance, max_rows
        As in ``GreedySelector``; ``balance`` also applies to the final fit.
    time_budget
        Seconds for ranking and tuning. What is not ranked by then keeps the order of
        ``members``, and what is not tuned keeps its default.
    n_jobs
        Threads that grow forests; the result does not depend on it.
    random_state
        Seed of the folds, the balancing and every member.

    Attributes
    ----------
    scores_
        Inner score of each member, best first.
    members_chosen_, best_params_
        Names of those kept, and the setting of each.
    out_of_time_
        Whether ``time_budget`` cut ranking or tuning short.

    Examples
    --------
    >>> X, y = [[size] for size in range(40)], [0] * 30 + [1] * 10
    >>> model = DynamicClassifier("logistic,knn,naive-bayes", random_state=0).fit(X, y)
    >>> model.predict([[3], [38]]).tolist(), len(model.members_chosen_)
    ([0, 1], 2)
    """

    def __init__(
        self,
        members: str | Sequence[str] | None = None,
        *,
        n_chosen: int = 2,
        tune: bool = True,
        voting: str = "soft",
        n_estimators: int = 100,
        scoring: str = "auc",
        cv: Any = 3,
        balance: str = "oversample",
        max_rows: int | None = 20_000,
        time_budget: float | None = None,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.members = members
        self.n_chosen = n_chosen
        self.tune = tune
        self.voting = voting
        self.n_estimators = n_estimators
        self.scoring = scoring
        self.cv = cv
        self.balance = balance
        self.max_rows = max_rows
        self.time_budget = time_budget
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        check_counts(n_chosen=self.n_chosen, n_estimators=self.n_estimators)
        check_choice("voting", self.voting, ("soft", "hard", "hard-round-up"))
        X, y = self._training_data(X, y)
        self.scaler_ = LogScaler().fit(X)
        X, seed = self.scaler_.transform(X), draw_seed(self.random_state)
        known = candidates(self.n_estimators)
        chosen = self._choose(known, X, y, seed)
        self.members_chosen_ = list(chosen)
        self.best_params_ = {name: {known[name].parameter: chosen[name]} for name in chosen}
        X, y = balance_rows(X, y, self.balance, seed)
        self.estimators_ = [
            fit_on_threads(known[name].make(chosen[name], seed), X, y, self.n_jobs)
            for name in track(chosen, "Training members")
        ]
        return self

    def _choose(self, known: dict[str, Candidate], X: Floats, y: Ints, seed: int) -> dict[str, Any]:
        """The members to keep, each with the value for its parameter."""
        entries = [(name, known[name].default) for name in member_names(self.members, known)]
        folds = prepare_folds(X, y, self.cv, self.scoring, self.balance, self.max_rows, seed)
        deadline = Deadline(self.time_budget)
        race = Race(folds, Trials(known, folds, self.n_jobs).risks, deadline)
        with progress("Ranking and tuning classifiers", 1 + self.n_chosen) as advance:
            scores = race.run(entries, self.n_chosen)
            self.scores_ = {name: score for (name, _), score in scores.items()}
            chosen = dict(list(scores or entries)[: self.n_chosen])
            for name in chosen if self.tune else ():
                advance(1)
                if tuned := race.run([(name, value) for value in known[name].grid]):
                    chosen[name] = next(iter(tuned))[1]
        self.out_of_time_ = deadline.reached
        return chosen

    def predict_proba(self, X: Any) -> Floats:
        X = self._scoring_data(X)
        scaled = self.scaler_.transform(X)
        risks = np.array([member.predict_proba(scaled)[:, 1] for member in self.estimators_])
        if self.voting == "soft":
            risk = risks.mean(axis=0)
        else:
            votes = (risks > 0.5).mean(axis=0)
            risk = (votes > 0.5 if self.voting == "hard" else votes >= 0.5).astype(np.float64)
        return np.column_stack([1 - risk, risk])
