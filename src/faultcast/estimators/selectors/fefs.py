"""Filter-based ensemble feature selection."""

from typing import Any

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.base import draw_seed
from faultcast.estimators.deadline import Deadline
from faultcast.estimators.selectors.base import Selector, Subset, as_subset
from faultcast.estimators.selectors.cfs import CorrelationMerit
from faultcast.estimators.selectors.consistency import ConsistencyMerit
from faultcast.estimators.selectors.discretise import mdl_codes
from faultcast.estimators.selectors.searches import genetic


class FEFSSelector(Selector):
    """What CFS and consistency agree on, thinned by CFS once more.

    A step that finds nothing is passed over: with no features in common, the last step starts
    from those of CFS, or else from those of consistency. From "Data and Ensemble Machine
    Learning Fusion Based Intelligent Software Defect Prediction System".

    Parameters
    ----------
    time_budget
        Seconds for the three searches together.
    random_state
        Seed of the genetic searches.

    Attributes
    ----------
    steps_
        Positions of the features that ``"cfs"``, ``"consistency"``, ``"intersection"`` and
        ``"final"`` found, before any fallback.
    fell_back_
        Whether any of them found nothing.

    Examples
    --------
    >>> X, y = [[row % 3, row] for row in range(20)], [0] * 10 + [1] * 10
    >>> FEFSSelector(random_state=0).fit(X, y).steps_["intersection"]
    [1]
    """

    def __init__(self, time_budget: float | None = None, random_state: Any = None) -> None:
        self.time_budget = time_budget
        self.random_state = random_state

    def _select(self, X: Floats, y: Ints, deadline: Deadline) -> Subset:
        generator = np.random.default_rng(draw_seed(self.random_state))
        codes = mdl_codes(X, y)

        def cfs_among(columns: Subset) -> Subset:
            merit = CorrelationMerit(codes[list(columns)], y)
            found = genetic(merit.of_masks, len(columns), generator, deadline)
            return tuple(columns[place] for place in merit.with_locally_predictive(found))

        correlated = cfs_among(as_subset(range(len(codes))))
        consistent = ConsistencyMerit(codes, y).search(deadline)
        common = as_subset(set(correlated) & set(consistent))
        pool = common or correlated or consistent
        final = cfs_among(pool) if pool else ()
        self.steps_ = {
            "cfs": list(correlated),
            "consistency": list(consistent),
            "intersection": list(common),
            "final": list(final),
        }
        self.fell_back_ = not all(self.steps_.values())
        return final or pool

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
