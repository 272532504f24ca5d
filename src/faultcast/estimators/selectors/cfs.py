"""Correlation-based feature selection."""

from typing import Any

import numpy as np
from scipy.special import entr

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.estimators.base import draw_seed
from faultcast.estimators.deadline import Deadline
from faultcast.estimators.parameters import check_choice
from faultcast.estimators.selectors.base import Selector, Subset, as_subset
from faultcast.estimators.selectors.discretise import MISSING, mdl_codes
from faultcast.estimators.selectors.searches import best_first, genetic

_BATCH_ROWS = 4096
_ZERO = 1e-6


class CFSSelector(Selector):
    """Features that tell much about the class and little about each other.

    Hall, "Correlation-based Feature Selection for Machine Learning".

    Parameters
    ----------
    search
        ``"best-first"`` or ``"genetic"``.
    locally_predictive
        After the search, add each feature that is closer to the class than to any chosen one.
    time_budget
        Seconds after which the search returns its best so far.
    random_state
        Seed of the genetic search.

    Attributes
    ----------
    merit_
        Merit of the subset found.

    Examples
    --------
    >>> X, y = [[row, row % 3, 2 * row] for row in range(20)], [0] * 10 + [1] * 10
    >>> CFSSelector(locally_predictive=False).fit(X, y).get_support().tolist()
    [True, False, False]
    """

    def __init__(
        self,
        search: str = "best-first",
        locally_predictive: bool = True,
        time_budget: float | None = None,
        random_state: Any = None,
    ) -> None:
        self.search = search
        self.locally_predictive = locally_predictive
        self.time_budget = time_budget
        self.random_state = random_state

    def _select(self, X: Floats, y: Ints, deadline: Deadline) -> Subset:
        check_choice("search", self.search, ("best-first", "genetic"))
        merit = CorrelationMerit(mdl_codes(X, y), y)
        if self.search == "genetic":
            generator = np.random.default_rng(draw_seed(self.random_state))
            subset = genetic(merit.of_masks, X.shape[1], generator, deadline)
        else:
            subset = best_first(merit.with_each, 0.0, deadline)
        if self.locally_predictive:
            subset = merit.with_locally_predictive(subset)
        self.merit_ = merit.of(subset)
        return subset

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class CorrelationMerit:
    """Summed relevance of a subset over the root of its summed redundancy."""

    def __init__(self, codes: Ints, y: Ints) -> None:
        self._varies = codes.max(axis=1) > 0
        uncertainty = _symmetric_uncertainty(np.vstack([codes[self._varies], y]))
        self.relevance = np.zeros(len(codes))
        self.relevance[self._varies] = uncertainty[-1, :-1]
        # Constant features, which a wide table has by the thousand, share the last place.
        self._place = np.where(self._varies, self._varies.cumsum() - 1, -1)
        self._redundancy = np.pad(uncertainty[:-1, :-1], (0, 1))
        # As in the reference, so that a constant feature is never free to add.
        self._redundancy[self._redundancy < _ZERO] = 1
        np.fill_diagonal(self._redundancy, 1)

    def of(self, subset: Subset) -> float:
        return float(self.of_masks(np.isin(np.arange(len(self.relevance)), subset)[None])[0])

    def of_masks(self, masks: Bools) -> Floats:
        counts = np.column_stack([masks[:, self._varies], masks[:, ~self._varies].sum(axis=1)])
        redundancy = ((counts @ self._redundancy) * counts).sum(axis=1)
        return np.asarray(masks @ self.relevance / np.sqrt(np.maximum(redundancy, 1)))

    def with_each(self, subset: Subset) -> Floats:
        chosen = list(subset)
        shared = self._redundancy[self._place[chosen]].sum(axis=0)[self._place]
        relevance = self.relevance[chosen].sum() + self.relevance
        return np.asarray(relevance / np.sqrt(shared[chosen].sum() + 2 * shared + 1))

    def with_locally_predictive(self, subset: Subset) -> Subset:
        chosen = list(subset)
        for feature in np.argsort(-self.relevance, kind="stable").tolist():
            shared = self._redundancy[self._place[feature], self._place[chosen]]
            if shared.max(initial=_ZERO) <= self.relevance[feature]:
                chosen.append(feature)
        return as_subset(set(chosen))


def _symmetric_uncertainty(codes: Ints) -> Floats:
    """Between every two rows of ``codes``, from one product of indicator columns."""
    sizes = codes.max(axis=1) + 1
    starts = sizes.cumsum() - sizes
    owner = np.repeat(np.arange(len(codes)), sizes)
    value = np.arange(len(owner)) - starts[owner]
    counts = [np.bincount(row[row != MISSING]) for row in codes]
    shares = np.concatenate([count / count.sum() for count in counts])

    joint = np.zeros((len(owner), len(owner)))
    for start in range(0, codes.shape[1], _BATCH_ROWS):
        batch = codes[owner, start : start + _BATCH_ROWS]
        # A missing value is spread over the intervals in proportion to their rows.
        indicators = np.where(batch == MISSING, shares[:, None], batch == value[:, None])
        joint += indicators @ indicators.T
    cells = entr(joint / codes.shape[1])
    together = np.add.reduceat(np.add.reduceat(cells, starts, axis=0), starts, axis=1)
    alone = np.add.reduceat(entr(shares), starts)
    return np.asarray(2 - 2 * together / (alone + alone[:, None]))
