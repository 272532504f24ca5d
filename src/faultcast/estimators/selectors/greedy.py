"""Greedy forward selection."""

from typing import Any

from faultcast.core.arrays import Floats, Ints
from faultcast.core.progress import progress
from faultcast.estimators.base import draw_seed
from faultcast.estimators.deadline import Deadline
from faultcast.estimators.parameters import check_counts
from faultcast.estimators.selectors.base import Subset, as_subset
from faultcast.estimators.selectors.wrapper import WrapperSelector

LEAST_GAIN = 1e-4


class GreedySelector(WrapperSelector):
    """Add the feature that helps most, again and again, and keep the best subset met.

    From "Software Reliability Prediction Using Ensemble Learning on Selected Features in
    Imbalanced and Balanced Datasets", but subsets are scored on inner folds, not on test rows.

    Parameters
    ----------
    estimator
        What scores a subset: any classifier with probabilities, or a fast built-in model.
        ``"forest"`` has ten trees, ``"logistic"`` works on logged metrics, and ``"blend"`` is
        the mean of that and a forest of forty.
    scoring
        ``"auc"``, ``"g-mean"`` (flagging risks above the share of defects) or ``"accuracy"``.
    patience
        Stop after this many additions in a row that gain nothing.
    cv
        A number of inner folds, or splits of the labelled rows in any scikit-learn form.
    balance
        How the training rows of each fold are balanced.
    max_rows
        A number of folds is made from a sample of this size; None takes all rows.
    time_budget
        Seconds after which the best subset so far is kept; all features, if none was scored.
    n_jobs
        Threads that score subsets; the result does not depend on it.
    random_state
        Seed of the folds and the models.

    Attributes
    ----------
    order_, scores_
        Positions of the features as they were added, and the inner score after each.

    Examples
    --------
    >>> X, y = [[row % 3, row] for row in range(40)], [0] * 20 + [1] * 20
    >>> GreedySelector(random_state=0).fit(X, y).get_support().tolist()
    [False, True]
    """

    def __init__(
        self,
        estimator: Any = "blend",
        scoring: str = "auc",
        patience: int = 5,
        cv: Any = 5,
        balance: str = "none",
        max_rows: int | None = 5000,
        time_budget: float | None = None,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.scoring = scoring
        self.patience = patience
        self.cv = cv
        self.balance = balance
        self.max_rows = max_rows
        self.time_budget = time_budget
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _select(self, X: Floats, y: Ints, deadline: Deadline) -> Subset:
        check_counts(patience=self.patience)
        self.order_: list[int] = []
        self.scores_: list[float] = []
        kept = 0
        with (
            self._race(X, y, draw_seed(self.random_state), deadline) as race,
            progress("Greedy forward selection") as advance,
        ):
            while len(self.order_) < min(X.shape[1], kept + self.patience):
                additions = {
                    as_subset([*self.order_, feature]): feature
                    for feature in range(X.shape[1])
                    if feature not in self.order_
                }
                scores = race.run(list(additions))
                # A step that was cut short saw fewer folds, and cannot be compared.
                if not scores or (self.order_ and deadline.passed):
                    break
                subset, score = next(iter(scores.items()))
                self.order_.append(additions[subset])
                self.scores_.append(score)
                if not kept or score > self.scores_[kept - 1] + LEAST_GAIN:
                    kept = len(self.order_)
                advance(1)
        return as_subset(self.order_[:kept])
