"""C4.5."""

from typing import Any, Self

import numpy as np
from scipy.special import ndtri

from faultcast.core.arrays import Floats
from faultcast.estimators.parameters import TINY, check_numbers
from faultcast.estimators.trees.growth import GAIN_RATIO
from faultcast.estimators.trees.nodes import Trees
from faultcast.estimators.trees.routing import prune_and_raise, reachable
from faultcast.estimators.trees.rules import TreesClassifier
from faultcast.estimators.trees.samples import grow_tree, make_criterion, whole_sample


class C45Classifier(TreesClassifier):
    """The C4.5 tree of Quinlan, "C4.5: Programs for Machine Learning", as WEKA's J48 grows it.

    Splits are chosen by gain ratio, with the description-length correction for numeric cuts.
    The tree is collapsed, then pruned by pessimistic error with subtree raising. A row without
    a value goes down both branches, in proportion to their weights.

    It departs from J48 in three ways. Any two distinct values can be separated, where J48
    joins those within 0.00001, so the unit of a column does not matter. Limits on size count
    weight, never rows, so a weight of 2 equals two copies. Rows without a value that a raised
    subtree takes over are shared by its present weights, so that the others need not move.

    Parameters
    ----------
    confidence
        Of the pessimistic error, up to 0.5. Smaller values prune more.
    min_samples_leaf
        The least weight on each side of a split.
    prune
        False leaves the tree as it is after collapsing.

    Attributes
    ----------
    trees_
        The tree, as arrays. ``rules()`` gives it as text.

    Examples
    --------
    >>> X, y = [[5], [9], [12], [400], [600], [900]], [0, 0, 0, 1, 1, 1]
    >>> print(C45Classifier().fit(X, y).rules(["loc"]))
    loc <= 12: 0 (3 of 3)
    loc > 12: 1 (3 of 3)
    """

    def __init__(
        self, confidence: float = 0.25, min_samples_leaf: float = 2, prune: bool = True
    ) -> None:
        self.confidence = confidence
        self.min_samples_leaf = min_samples_leaf
        self.prune = prune

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_numbers(TINY, 0.5, confidence=self.confidence)
        check_numbers(1, min_samples_leaf=self.min_samples_leaf)
        X, y, weights = self._weighted_data(X, y, sample_weight)
        confidence = self.confidence if self.prune else None
        self.trees_ = c45_tree(X, self._by_class(y, weights), self.min_samples_leaf, confidence)
        _lower_to_seen_values(self.trees_, X)
        return self


def c45_tree(
    X: Floats,
    class_weights: Floats,
    min_leaf: float,
    confidence: float | None,
    resolution: float = 0.0,
) -> Trees:
    """Grow, collapse and, given a confidence, prune. Thresholds are still midpoints."""
    criterion = make_criterion(GAIN_RATIO, min_leaf, np.ones(X.shape[1]))
    tree = grow_tree(X, whole_sample(X, class_weights, resolution), criterion)
    errors = tree.counts.sum(axis=1) - tree.counts.max(axis=1)
    tree = tree.pruned(tree.sum_over_leaves(errors) >= errors - 1e-3)
    if confidence is None:
        return tree
    links, rows = tree.links(), np.require(X, requirements=["C", "W"])
    prune_and_raise(links, tree.ends, rows, class_weights, confidence, -float(ndtri(confidence)))
    kept = reachable(links) > 0
    return Trees(links.column[kept], links.threshold[kept], links.counts[kept])


def _lower_to_seen_values(tree: Trees, X: Floats) -> None:
    columns = np.unique(tree.column[~tree.is_leaf])
    for column, values in zip(columns, np.sort(X.T[columns], axis=1), strict=True):
        nodes = tree.column == column
        tree.threshold[nodes] = values[values.searchsorted(tree.threshold[nodes], "right") - 1]
