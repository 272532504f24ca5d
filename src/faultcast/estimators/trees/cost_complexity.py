"""CART's cost-complexity pruning, on squared error.

A tree at a given price keeps the splits whose own price is higher, so one number per node stands
for the whole sequence of pruned trees.
"""

from collections.abc import Sequence

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.compiled import kernel
from faultcast.estimators.trees.nodes import Trees
from faultcast.estimators.trees.routing import count_in_leaves

Trial = tuple[Floats, Floats]


@kernel
def weakest_link_prices(column: Ints, ends: Ints, gains: Floats) -> Floats:
    """The price per leaf at which each split is cut, found bottom-up without cutting any.

    A split falls together with the splits below that would outlast it, at their mean gain.
    """
    prices, pooled, sizes = np.zeros(len(ends)), np.zeros(len(ends)), np.zeros(len(ends))
    for node in range(len(ends) - 1, -1, -1):
        if column[node] < 0:
            continue
        price, gain, size = -1.0, gains[node], 1.0
        while gain / size > price:
            price, gain, size = gain / size, gains[node], 1.0
            for lower in range(node + 1, ends[node]):
                if prices[lower] > price:
                    gain, size = gain + pooled[lower], size + sizes[lower]
        for lower in range(node + 1, ends[node]):
            if prices[lower] > price:
                pooled[lower] = sizes[lower] = 0.0
        prices[node], pooled[node], sizes[node] = price, gain, size
    for node in range(len(ends)):
        if column[node] >= 0:
            for child in (node + 1, ends[node + 1]):
                prices[child] = min(prices[child], prices[node])
    return prices


def split_prices(tree: Trees) -> Floats:
    """Prices as a share of the training weight, so that trees of other sizes compare."""
    totals = tree.counts.sum(axis=1)
    errors = totals * (1 - (tree.frequencies**2).sum(axis=1))
    gains = np.maximum(tree.split_gains(errors), 0) / totals[0]
    return weakest_link_prices(tree.column, tree.ends, gains)


def held_out_trial(
    tree: Trees, X: Floats, rows: Ints, class_weights: Floats, n_trees: int
) -> Trial:
    """Each split's price, and the squared error that it removes on rows it has not seen.

    The error is that of a mean of ``n_trees`` such trees, if their splits change a row's answer
    independently: a change towards the truth counts in full, and its square ``n_trees`` times
    less. Judged alone, most splits on rare defects look like noise, and the forest loses them.
    """
    held = tree.sum_over_leaves(count_in_leaves(tree.links(), X, rows, class_weights))
    answers, totals = tree.frequencies, held.sum(axis=1, keepdims=True)
    inner, removed = np.flatnonzero(~tree.is_leaf), np.zeros(len(held))
    for child in (inner + 1, tree.ends[inner + 1]):
        change = answers[child] - answers[inner]
        residual = held[child] - totals[child] * answers[inner]
        removed[inner] += (2 * change * residual - totals[child] * change**2 / n_trees).sum(axis=1)
    return split_prices(tree), removed


def prune_by_trials(tree: Trees, trials: Sequence[Trial]) -> Trees:
    """The tree of the sequence whose price did best in the trials; the smaller on ties."""
    prices = split_prices(tree)
    steps = np.unique(prices)
    typical = np.append(np.sqrt(steps[:-1] * steps[1:]), np.inf)
    tried, removed = map(np.concatenate, zip(*trials, strict=True))
    falling = np.argsort(-tried, kind="stable")
    benefit = np.append(0, removed[falling].cumsum())[np.searchsorted(-tried[falling], -typical)]
    return tree.pruned(prices <= steps[benefit >= benefit.max() - 1e-9][-1])
