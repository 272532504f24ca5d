"""Extra trees that may also split on one metric relative to another."""

from typing import Any, Self

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.defaults.ranks import RankScale

_MAX_PAIRS = 100
_SHRINKAGE = 2.0
# Which pairs are drawn is a large part of a forest's luck, so several draws share the trees.
_DRAWS = 4
# Leaves grow with the table, which bounds the size of a tree and costs no accuracy.
_ROWS_PER_LEAF_ROW = 2000


class RatioForests:
    """The mean of a few forests, each with pairs of its own."""

    def fit(self, logs: Floats, y: Ints, n_trees: int, seed: int, n_jobs: int | None) -> Self:
        shares = np.bincount(np.arange(n_trees) % _DRAWS).tolist()
        seeds = np.random.SeedSequence(seed).generate_state(len(shares)).tolist()
        self.members_ = [
            RatioForest().fit(logs, y, trees, own_seed, n_jobs)
            for trees, own_seed in zip(shares, seeds, strict=True)
        ]
        return self

    def risk(self, logs: Floats) -> Floats:
        return np.asarray(np.mean([member.risk(logs) for member in self.members_], axis=0))


class RatioForest:
    """Code metrics all rise with size, so their ratios, such as comments per line, carry what
    size does not. Two in three of the added columns are ratios of related metrics, and the rest
    are one metric's excess over what another predicts.

    Splits are drawn among ranks, then restated as values, so that scoring need rank nothing.
    """

    ranks_: RankScale | None = None
    """Held only by stored forests whose splits are still ranks."""

    def fit(self, logs: Floats, y: Ints, n_trees: int, seed: int, n_jobs: int | None) -> Self:
        self._draw_pairs(logs, np.random.default_rng(seed))
        widened = self._widen(logs)
        ranks = RankScale().fit(widened)
        self.forest_ = ExtraTreesClassifier(
            n_trees,
            criterion="entropy",
            min_samples_leaf=max(2, len(y) // _ROWS_PER_LEAF_ROW),
            n_jobs=n_jobs,
            random_state=seed,
        ).fit(ranks.transform(widened), y)
        self.forest_.n_jobs = None
        for tree in (member.tree_ for member in self.forest_.estimators_):
            _shrink(tree)
            inner = tree.children_left >= 0
            tree.threshold[inner] = ranks.values_at(tree.threshold[inner], tree.feature[inner])
        return self

    def risk(self, logs: Floats) -> Floats:
        rows = self._widen(logs)
        rows = np.asarray(self.ranks_.transform(rows) if self.ranks_ else rows, np.float32, "C")
        # Checked here, since a stored tree could otherwise read past a row's end.
        if any(member.n_features_in_ != rows.shape[1] for member in self.forest_.estimators_):
            raise ValueError("a forest's trees do not fit its columns")
        # The forest's own method spends longer on checks than on a few rows.
        trees = [member.tree_ for member in self.forest_.estimators_]
        return np.asarray(
            sum(tree.value[:, 0, -1][tree.apply(rows)] for tree in trees) / len(trees)
        )

    def _draw_pairs(self, logs: Floats, generator: np.random.Generator) -> None:
        centred = logs - logs.mean(axis=0)
        covariance = centred.T @ centred + 1e-9 * np.eye(logs.shape[1])
        variance = np.diag(covariance)
        first, second = np.triu_indices(logs.shape[1], 1)
        correlation = covariance[first, second] / np.sqrt(variance[first] * variance[second])
        count = min(len(first), logs.shape[1], _MAX_PAIRS)
        # Weighted sampling without replacement: the largest of u ** (1 / weight).
        keys = np.log(generator.random(len(first))) / (np.maximum(correlation, 0) ** 2 + 1e-9)
        ratios = np.argsort(-keys)[: 2 * count]
        excesses = generator.permutation(len(first))[:count]
        slopes = covariance[first, second] / variance[second]
        self.pairs_ = np.array([first, second])[:, np.append(ratios, excesses)]
        self.slopes_ = np.append(np.ones(len(ratios)), slopes[excesses])

    def _widen(self, logs: Floats) -> Floats:
        return np.hstack([logs, logs[:, self.pairs_[0]] - self.slopes_ * logs[:, self.pairs_[1]]])


def _shrink(tree: Any) -> None:
    """Draw each node towards its ancestors, the more the fewer rows its parent had.

    Agarwal et al., "Hierarchical Shrinkage: Improving the Accuracy and Interpretability of
    Tree-Based Methods".
    """
    shrunk, raw = tree.value[:, 0], tree.value[:, 0].copy()
    left, right = tree.children_left, tree.children_right
    kept = 1 / (1 + _SHRINKAGE / tree.n_node_samples[:, None])
    level = np.array([0])
    while len(parents := level[left[level] >= 0]):
        level, parents = np.append(left[parents], right[parents]), np.append(parents, parents)
        shrunk[level] = shrunk[parents] + (raw[level] - raw[parents]) * kept[parents]
