"""The cost-sensitive forest."""

from hashlib import blake2b
from typing import Any, Self

import numpy as np
from scipy.special import ndtri

from faultcast.core.arrays import Floats
from faultcast.core.errors import InputError, listed
from faultcast.estimators.parameters import TINY, check_counts, check_numbers
from faultcast.estimators.threads import in_threads
from faultcast.estimators.trees.cs_plans import Cut, Plan, Planner
from faultcast.estimators.trees.growth import EXPECTED_COST, Sample
from faultcast.estimators.trees.nodes import Trees
from faultcast.estimators.trees.routing import costlier_than_leaf
from faultcast.estimators.trees.rules import TreesClassifier
from faultcast.estimators.trees.samples import grow_tree, make_criterion, whole_sample

MISS_COST = 5.0


class CSForestClassifier(TreesClassifier):
    """Trees that minimise expected cost, each made to start with a different good split.

    From Siers and Islam, "Software defect prediction using a cost sensitive decision forest and
    voting, and a potential solution to the class imbalance problem". Nothing in it is random.
    By default, flagging a row costs 1 and missing a defect 5, so ``predict`` flags a row whose
    probability is above 0.2.

    It departs from WEKA's plug-in where that is at fault. The default costs follow the
    positive class, not the order of the classes. Scores are probabilities, not inverse costs.
    The goodness filter keeps the splits near the best, where WEKA's drops them; poorer roots
    only fill the places that remain. Rows with missing values are shared between
    branches, not dropped. Expected cost is the harmonic mean of the labels' costs for any
    number of classes. Thresholds are midpoints, and no tree is planned twice. As in WEKA, a
    subtree with a pure leaf is never pruned: pruning those as well ranks defects worse.

    Parameters
    ----------
    n_estimators
        The most trees. There are fewer when splits run out.
    min_samples_leaf
        The least weight on each side of a split.
    goodness
        A good split reduces cost by at least 1 - ``goodness`` of what the best one does.
    separation
        Forced splits on one feature lie further apart than this share of its range.
    confidence
        Of the pessimistic error used in pruning, up to 0.5.
    positive_class
        The class that is costly to miss; by default the rarest, or all those equally rare.
    cost_matrix
        Replaces the default costs: a row for each predicted class and a column for each actual
        one, both in the order of ``classes_``. For classes (clean, defective) the default is
        ``[[0, 5], [1, 1]]``, and WEKA's on the NASA files is ``[[1, 1], [5, 0]]``.
    n_jobs
        Threads that grow the trees; the result does not depend on it.

    Examples
    --------
    >>> X, y = [[size] for size in range(60)], [0] * 40 + [1, 0, 0, 0] * 5
    >>> forest = CSForestClassifier(n_estimators=1, min_samples_leaf=20).fit(X, y)
    >>> forest.predict_proba([[50]]).tolist(), forest.predict([[50]]).tolist()
    ([[0.75, 0.25]], [1])
    """

    def __init__(
        self,
        n_estimators: int = 60,
        min_samples_leaf: float = 10,
        goodness: float = 0.2,
        separation: float = 0.3,
        confidence: float = 0.25,
        positive_class: Any = None,
        cost_matrix: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.min_samples_leaf = min_samples_leaf
        self.goodness = goodness
        self.separation = separation
        self.confidence = confidence
        self.positive_class = positive_class
        self.cost_matrix = cost_matrix
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_counts(n_estimators=self.n_estimators)
        check_numbers(1, min_samples_leaf=self.min_samples_leaf)
        check_numbers(0, 1, goodness=self.goodness, separation=self.separation)
        check_numbers(TINY, 0.5, confidence=self.confidence)
        X, y, weights = self._weighted_data(X, y, sample_weight)
        sample = whole_sample(X, self._by_class(y, weights))
        self.cost_matrix_ = self._costs(sample.weights.sum(axis=0))
        costs = self.cost_matrix_ / self.cost_matrix_.max()
        criterion = make_criterion(EXPECTED_COST, self.min_samples_leaf, np.ones(X.shape[1]), costs)
        ranges = np.fmax.reduce(X) - np.fmin.reduce(X)
        planner = Planner(X, criterion, self.goodness, self.separation * ranges)
        builder = _Builder(planner, sample, self.confidence)
        plans = planner.plans(sample, self.n_estimators)
        trees = in_threads(builder.tree, plans, self.n_jobs, X.size)
        self.trees_ = Trees.joined(trees or [builder.subtree(sample, None)])
        return self

    def predict_proba(self, X: Any) -> Floats:
        """The class frequencies of the leaves that a row reaches, taken together."""
        X = self._scoring_data(X)
        return self.trees_.probabilities(X, self.trees_.counts)

    def predict(self, X: Any) -> Any:
        """The label with the least expected cost."""
        cheapest = self._decide(self.predict_proba(X))
        return self.classes_[cheapest]

    def _decide(self, probabilities: Floats) -> Any:
        return (probabilities @ self.cost_matrix_.T).argmin(axis=1)

    def _costs(self, totals: Floats) -> Floats:
        size = len(totals)
        if self.cost_matrix is not None:
            costs = np.array(self.cost_matrix, dtype=np.float64, order="C")
            valid = np.isfinite(costs).all() and (costs >= 0).all() and costs.any()
            if costs.shape != (size, size) or not valid:
                raise InputError(
                    f"cost_matrix must be {size} by {size} for {size} classes, "
                    "with costs that are finite, not negative and not all zero."
                )
            return costs
        if self.positive_class is None:
            positive = np.isclose(totals, totals[totals > 0].min())
        elif not (positive := self.classes_ == self.positive_class).any():
            raise InputError(
                f"positive_class is {self.positive_class!r}; set it to the label that is costly "
                f"to miss, one of: {listed(map(str, self.classes_))}."
            )
        costs = np.tile(np.where(positive, MISS_COST, 1.0), (size, 1))
        np.fill_diagonal(costs, positive)
        return costs


class _Builder:
    """Grows planned trees. Subtrees on the same rows are grown once."""

    def __init__(self, planner: Planner, sample: Sample, confidence: float) -> None:
        self._planner, self._sample, self._confidence = planner, sample, confidence
        self._grown: dict[bytes, Trees] = {}

    def tree(self, plan: Plan) -> Trees:
        sides = self._planner.sides(self._sample, plan.root)
        left, right = map(self.subtree, sides, plan.seconds, strict=True)
        return Trees.fork(plan.root.column, plan.root.threshold, left, right)

    def subtree(self, sample: Sample, forced: Cut | None) -> Trees:
        if forced is not None:
            left, right = (self.subtree(side, None) for side in self._planner.sides(sample, forced))
            return Trees.fork(forced.column, forced.threshold, left, right)
        key = blake2b(sample.rows.tobytes() + sample.weights.tobytes()).digest()
        if key not in self._grown:
            self._grown[key] = self._cost_tree(sample)
        return self._grown[key]

    def _cost_tree(self, sample: Sample) -> Trees:
        criterion, confidence = self._planner.criterion, float(self._confidence)
        tree = grow_tree(self._planner.X, sample, criterion)
        z = -float(ndtri(confidence))
        return tree.pruned(costlier_than_leaf(tree.links(), criterion.costs, confidence, z) > 0)
