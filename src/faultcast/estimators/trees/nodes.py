"""Fitted trees as three plain arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import xlogy

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.estimators.trees.routing import Links, subtree_ends, sum_leaves

LEAF = -1


class Trees:
    """One or more binary trees, one after another, each in preorder.

    Preorder fixes the shape, so no child indices are stored: joining trees is concatenation,
    and pruning is deletion.

    Attributes
    ----------
    column
        The column that each node tests, or -1 at a leaf.
    threshold
        Rows at or below it go left; those without a value go both ways.
    counts
        The training weight of each class at each node.
    ends
        The first node after each node's subtree.
    """

    def __init__(self, column: Ints, threshold: Floats, counts: Floats) -> None:
        self.column, self.threshold, self.counts = column, threshold, counts
        self.ends = subtree_ends(column)

    @classmethod
    def joined(cls, parts: Sequence[Trees]) -> Trees:
        return cls(
            np.concatenate([part.column for part in parts]),
            np.concatenate([part.threshold for part in parts]),
            np.concatenate([part.counts for part in parts]),
        )

    @classmethod
    def fork(cls, column: int, threshold: float, left: Trees, right: Trees) -> Trees:
        """The tree that chooses between two others."""
        return cls(
            np.concatenate([[column], left.column, right.column]),
            np.concatenate([[threshold], left.threshold, right.threshold]),
            np.concatenate([left.counts[:1] + right.counts[:1], left.counts, right.counts]),
        )

    @property
    def is_leaf(self) -> Bools:
        return self.column < 0

    @property
    def n_leaves(self) -> int:
        return int(self.is_leaf.sum())

    @property
    def roots(self) -> Ints:
        roots = [0]
        while self.ends[roots[-1]] < len(self.ends):
            roots.append(self.ends[roots[-1]])
        return np.array(roots)

    @property
    def frequencies(self) -> Floats:
        return np.asarray(self.counts / self.counts.sum(axis=1, keepdims=True))

    @property
    def depths(self) -> Ints:
        """The number of splits above each node."""
        return self._ancestors_among(~self.is_leaf)

    def links(self) -> Links:
        left = np.arange(1, len(self.column) + 1)
        return Links(self.column, self.threshold, left, np.append(self.ends[1:], 0), self.counts)

    def sum_over_leaves(self, values: Floats) -> Floats:
        """For each node, the sum of the values of the leaves under it."""
        running = np.zeros((len(values) + 1, *values.shape[1:]))
        running[1:][self.is_leaf] = values[self.is_leaf]
        running.cumsum(axis=0, out=running)
        return running[self.ends] - running[:-1]

    def split_gains(self, losses: Floats) -> Floats:
        """For each node, its loss less its two children's; 0 at leaves."""
        inner = np.flatnonzero(~self.is_leaf)
        gains = np.zeros(len(losses))
        gains[inner] = losses[inner] - losses[inner + 1] - losses[self.ends[inner + 1]]
        return gains

    def survivors(self, cut: Bools) -> Bools:
        """The nodes that remain when those marked ``cut`` become leaves."""
        return np.asarray(self._ancestors_among(cut) == 0)

    def pruned(self, cut: Bools) -> Trees:
        """The trees in which the nodes marked ``cut`` are leaves."""
        kept = self.survivors(cut)
        return Trees(
            np.where(cut, LEAF, self.column)[kept], self.threshold[kept], self.counts[kept]
        )

    def probabilities(self, X: Floats, values: Floats | None = None) -> Floats:
        """The sum of the leaves' values, by default their frequencies, scaled to add up to 1."""
        values = self.frequencies if values is None else values
        if self.column.max() >= X.shape[1] or len(values) != len(self.column):
            raise ValueError("a tree tests a column that the table does not have")
        sums = sum_leaves(self.links(), self.roots, values, np.require(X, np.float64, ["C", "W"]))
        return np.asarray(sums / sums.sum(axis=1, keepdims=True))

    def information_gains(self) -> Floats:
        """The entropy that each node's split removes, times the weight that reaches it."""
        entropy = -xlogy(self.counts, self.frequencies).sum(axis=1)
        return np.maximum(self.split_gains(entropy), 0)

    def column_gains(self, n_columns: int) -> Floats:
        inner = ~self.is_leaf
        gains = np.bincount(self.column[inner], self.information_gains()[inner], n_columns)
        return gains.astype(np.float64)

    def _ancestors_among(self, marked: Bools) -> Ints:
        nodes, size = np.flatnonzero(marked), len(marked)
        opened = np.bincount(nodes + 1, minlength=size + 1)
        return (opened - np.bincount(self.ends[nodes], minlength=size + 1))[:size].cumsum()

    def __getstate__(self) -> dict[str, Any]:
        return {"column": self.column, "threshold": self.threshold, "counts": self.counts}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Refuse arrays that would lead compiled code outside them."""
        column = np.array(state["column"], dtype=np.int64)
        threshold = np.array(state["threshold"], dtype=np.float64)
        counts = np.array(state["counts"], dtype=np.float64, order="C")
        if counts.ndim != 2 or not column.shape == threshold.shape == counts.shape[:1]:
            raise ValueError("a tree's arrays do not fit together")
        # Each tree has one leaf more than it has splits, and reaches that excess only at its end.
        excess = np.cumsum(np.where(column < 0, 1, -1))
        if not len(column) or excess[-1] <= excess[:-1].max(initial=0):
            raise ValueError("a tree has a split without two children")
        self.column, self.threshold, self.counts = column, threshold, counts
        self.ends = subtree_ends(column)
