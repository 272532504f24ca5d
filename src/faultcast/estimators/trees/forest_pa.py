"""Forest by penalising attributes."""

from typing import Any, Self

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.base import draw_seed
from faultcast.estimators.parameters import check_counts, check_numbers
from faultcast.estimators.threads import in_threads
from faultcast.estimators.trees.base import shares_of
from faultcast.estimators.trees.cost_complexity import held_out_trial, prune_by_trials
from faultcast.estimators.trees.growth import GINI, Sample, subsample
from faultcast.estimators.trees.nodes import Trees
from faultcast.estimators.trees.rules import TreesClassifier
from faultcast.estimators.trees.samples import grow_tree, make_criterion, whole_sample


class ForestPAClassifier(TreesClassifier):
    """Pruned CARTs on bootstraps, each avoiding the features that the last ones relied on.

    From Adnan and Islam, "Forest PA: Constructing a decision forest by penalizing attributes
    used in previous trees". A feature's Gini gain is multiplied by its weight, which falls
    further the nearer to the root it was used, and recovers while it is not.

    It departs from WEKA's plug-in where that is at fault. Use of a feature is read from the
    tree, not from substrings of its printed form. Weights recover over the tree's true height,
    and never pass 1. Copies of a row stay in one pruning fold. Pruning minimises the forest's
    squared error, because counting one tree's mistakes on rare defects cuts it down to a leaf.
    A cut that leaves too little on a side gives way to the next best. Labels follow the
    averaged probabilities.

    Parameters
    ----------
    n_estimators
        Trees.
    min_samples_leaf
        The least weight on each side of a split.
    pruning_folds
        Folds of the cross-validation that chooses each tree's size.
    n_jobs
        Threads that grow a tree and its folds' trees; the result does not depend on it.
    random_state
        Seed of the bootstraps, folds and weights.

    Examples
    --------
    >>> X, y = [[size] for size in range(40)], [0] * 20 + [1] * 20
    >>> ForestPAClassifier(random_state=0).fit(X, y).predict([[2], [38]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        n_estimators: int = 10,
        min_samples_leaf: float = 2,
        pruning_folds: int = 2,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.min_samples_leaf = min_samples_leaf
        self.pruning_folds = pruning_folds
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_counts(n_estimators=self.n_estimators)
        check_numbers(1, min_samples_leaf=self.min_samples_leaf)
        check_counts(2, pruning_folds=self.pruning_folds)
        X, y, weights = self._weighted_data(X, y, sample_weight)
        X = np.require(X, requirements=["C", "W"])
        generator = np.random.default_rng(draw_seed(self.random_state))
        everything = whole_sample(X, self._by_class(y, np.ones(len(y))))
        penalties = FeaturePenalties(X.shape[1])
        trees = []
        for _ in range(self.n_estimators):
            counts = generator.multinomial(round(weights.sum()), shares_of(weights))
            bootstrap = subsample(everything, counts.astype(np.float64), 0.0)
            folds = self._deal_folds(y[bootstrap.rows], generator)
            trees.append(self._pruned_cart(X, bootstrap, folds, penalties.weights))
            penalties.update(trees[-1], generator)
        self.trees_ = Trees.joined(trees)
        return self

    def _deal_folds(self, y: Ints, generator: np.random.Generator) -> Ints:
        folds = np.empty_like(y)
        folds[np.argsort(y + generator.random(len(y)))] = np.arange(len(y)) % self.pruning_folds
        return folds

    def _pruned_cart(self, X: Floats, sample: Sample, folds: Ints, weights: Floats) -> Trees:
        criterion = make_criterion(GINI, self.min_samples_leaf, weights)

        def grow(fold: int | None) -> Any:
            if fold is None:
                return grow_tree(X, sample, criterion)
            held = folds == fold
            tree = grow_tree(X, subsample(sample, 1.0 - held, 0.0), criterion)
            rows, class_weights = sample.rows[held], sample.weights[held]
            return held_out_trial(tree, X, rows, class_weights, self.n_estimators)

        if not folds.any():
            return grow_tree(X, sample, criterion)
        tasks = [None, *range(folds.max() + 1)]
        tree, *trials = in_threads(grow, tasks, self.n_jobs, sample.order.size)
        return prune_by_trials(tree, trials)


class FeaturePenalties:
    """The weight of each feature's gain, as earlier trees have left it."""

    def __init__(self, n_features: int) -> None:
        self.weights = np.ones(n_features)
        self._increments = np.zeros(n_features)

    def update(self, tree: Trees, generator: np.random.Generator) -> None:
        self.weights = np.minimum(self.weights + self._increments, 1.0)
        inner = ~tree.is_leaf
        levels = tree.depths[inner] + 1.0
        shallowest = np.full(len(self.weights), np.inf)
        np.minimum.at(shallowest, tree.column[inner], levels)
        used = np.isfinite(shallowest)
        level = shallowest[used]
        lowest = np.where(level > 1, np.exp(-1 / np.maximum(level - 1, 1)), 0.0)
        self.weights[used] = generator.uniform(lowest, np.exp(-1 / level))
        self._increments[used] = (1 - self.weights[used]) / (levels.max(initial=0) + 1 - level)
