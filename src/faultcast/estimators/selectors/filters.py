"""Selectors that score each feature on its own."""

from typing import Any

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.base import draw_seed
from faultcast.estimators.deadline import Deadline
from faultcast.estimators.parameters import check_numbers
from faultcast.estimators.selectors.base import Selector, Subset, as_subset
from faultcast.estimators.selectors.discretise import contingency, entropy, quantile_codes

_BINS = 10
_SAME_AUC = 0.002
_MOST_LENGTHS_TRIED = 40


class RankingSelector(Selector):
    """Keeps the features that its ``_scores`` puts first.

    Parameters
    ----------
    k
        How many: a count, a share such as 0.5, or ``"auto"`` for the fewest that do best in
        inner validation (two classes only).
    time_budget, random_state
        Seconds for that validation, and its seed.

    Attributes
    ----------
    scores_, order_
        The score of each feature, and their positions from best to worst.
    """

    def __init__(
        self, k: float | str = 0.5, time_budget: float | None = None, random_state: Any = None
    ) -> None:
        self.k = k
        self.time_budget = time_budget
        self.random_state = random_state

    def _scores(self, X: Floats, y: Ints) -> Floats:
        raise NotImplementedError

    def _select(self, X: Floats, y: Ints, deadline: Deadline) -> Subset:
        self.scores_ = np.where(np.ptp(X, axis=0) > 0, self._scores(X, y), 0.0)
        self.order_ = np.argsort(-self.scores_, kind="stable")
        if self.k == "auto":
            return self._best_prefix(X, y, deadline)
        if isinstance(self.k, float) and 0 < self.k <= 1:
            return as_subset(self.order_[: max(1, round(self.k * X.shape[1]))])
        if isinstance(self.k, int | np.integer) and self.k > 0:
            return as_subset(self.order_[: self.k])
        raise ValueError(f"k must be a count, a share up to 1.0, or auto, not {self.k!r}.")

    def _best_prefix(self, X: Floats, y: Ints, deadline: Deadline) -> Subset:
        # The other ways of choosing need no compiled code.
        from faultcast.estimators.selectors.judges import subset_race
        from faultcast.estimators.selectors.validation import prepare_folds

        folds = prepare_folds(X, y, 5, "auc", "none", 5000, draw_seed(self.random_state))
        lengths = np.geomspace(1, X.shape[1], _MOST_LENGTHS_TRIED).round().astype(int)
        race = subset_race("blend", folds, deadline)
        scores = race.run([as_subset(self.order_[:length]) for length in lengths])
        good = [subset for subset in scores if scores[subset] > max(scores.values()) - _SAME_AUC]
        return min(good, key=len, default=())


class PearsonSelector(RankingSelector):
    """Ranks by absolute correlation with a class. Parameters are ``RankingSelector``'s.

    Examples
    --------
    >>> PearsonSelector(k=1).fit([[0, 9], [1, 8], [0, 2], [1, 1]], [0, 0, 1, 1]).order_.tolist()
    [1, 0]
    """

    def _scores(self, X: Floats, y: Ints) -> Floats:
        members = np.eye(y.max() + 1)[y]
        covariance = members.T @ (X - X.mean(axis=0)) / len(y)
        spread = np.outer(members.std(axis=0), X.std(axis=0))
        return np.asarray(_ratio(np.abs(covariance), spread).max(axis=0))


class FisherSelector(RankingSelector):
    """Ranks by Fisher's criterion: the squared gap of the class means over the summed variances.

    Parameters are ``RankingSelector``'s.

    Examples
    --------
    >>> FisherSelector().fit([[0, 0], [2, 2], [0, 4], [2, 6]], [0, 0, 1, 1]).scores_.tolist()
    [0.0, 8.0]
    """

    def _scores(self, X: Floats, y: Ints) -> Floats:
        classes = [X[y == label] for label in range(y.max() + 1)]
        between = np.var([rows.mean(axis=0) for rows in classes], axis=0) * len(classes) ** 2
        within = np.sum([rows.var(axis=0) for rows in classes], axis=0)
        return _ratio(between, np.maximum(within, between * 1e-12))


class ChiSquareSelector(RankingSelector):
    """Ranks by the chi-square of class against decile. Parameters are ``RankingSelector``'s.

    Examples
    --------
    >>> ChiSquareSelector().fit([[0, 0], [1, 0], [0, 1], [1, 1]], [0, 0, 1, 1]).scores_.tolist()
    [0.0, 4.0]
    """

    def _scores(self, X: Floats, y: Ints) -> Floats:
        scores = []
        for observed in _decile_tables(X, y):
            expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / len(y)
            scores.append(_ratio((observed - expected) ** 2, expected).sum())
        return np.array(scores)


class InfoGainSelector(RankingSelector):
    """Ranks by the bits that a decile tells of the class. Parameters are ``RankingSelector``'s.

    Examples
    --------
    >>> InfoGainSelector().fit([[0, 0], [1, 0], [0, 1], [1, 1]], [0, 0, 1, 1]).scores_.tolist()
    [0.0, 1.0]
    """

    def _scores(self, X: Floats, y: Ints) -> Floats:
        return information_gain(X, y)


class VarianceSelector(Selector):
    """Drops features that hardly vary. If all are such, as in a unit range, it drops half.

    Yes-or-no features do not count towards that "all", or they alone would be left.

    Parameters
    ----------
    share
        A feature must vary more than a yes-or-no one that is the same in this share of rows:
        its variance must exceed ``share * (1 - share)``.

    Examples
    --------
    >>> VarianceSelector().fit([[0.1, 5], [0.2, 9]], [0, 1]).get_support().tolist()
    [False, True]
    """

    def __init__(self, share: float = 0.8) -> None:
        self.share = share

    def _select(self, X: Floats, y: Ints, deadline: Deadline) -> Subset:
        check_numbers(0, 1, share=self.share)
        self.scores_ = X.var(axis=0)
        kept = self.scores_ > self.share * (1 - self.share)
        graded = ((X.min(axis=0) < X) & (X.max(axis=0) > X)).any(axis=0)
        if not kept.any():
            kept = self.scores_ >= np.median(self.scores_)
        elif graded.any() and not kept[graded].any():
            kept |= graded & (self.scores_ >= np.median(self.scores_[graded]))
        return as_subset(np.flatnonzero(kept))


def information_gain(X: Floats, y: Ints) -> Floats:
    """Mutual information of the class with the decile of each feature, in bits."""
    gains = [
        entropy(table.sum(axis=1)) - table.sum(axis=0) @ entropy(table.T) / len(y)
        for table in _decile_tables(X, y)
    ]
    return np.maximum(gains, 0.0)


def _decile_tables(X: Floats, y: Ints) -> list[Floats]:
    return [contingency(codes, y) for codes in quantile_codes(X, _BINS)]


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.asarray(np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0))
