import os
import subprocess
import sys

import numpy as np
import pytest

from faultcast.estimators.compiled import ANNOUNCEMENT, kernel
from faultcast.estimators.trees.cost_complexity import split_prices
from faultcast.estimators.trees.growth import EXPECTED_COST, GINI, best_split, cut_gains
from faultcast.estimators.trees.nodes import Trees
from faultcast.estimators.trees.samples import grow_tree, make_criterion, whole_sample
from tests.support.tree_data import noisy


def gini(counts):
    return counts.sum(axis=-1) - (counts**2).sum(axis=-1) / counts.sum(axis=-1)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kind", [GINI, EXPECTED_COST])
@pytest.mark.parametrize("seed", range(4))
def test_class_boundaries_hold_the_best_of_all_cuts(kind, classes, seed):
    X, y = noisy(80, classes, gaps=0.1, seed=seed)
    generator = np.random.default_rng(seed)
    weights = np.eye(classes)[y] * generator.uniform(0.5, 2, (80, 1))
    costs = generator.random((classes, classes)) + 3 * (1 - np.eye(classes))
    impurity = gini if kind == GINI else lambda counts: classes / (1 / (costs @ counts)).sum()
    gains = {}
    for column, values in enumerate(X.T):
        for value in np.unique(values[~np.isnan(values)]):
            left, right = weights[values <= value].sum(0), weights[values > value].sum(0)
            if min(left.sum(), right.sum()) >= 12:
                gain = impurity(left + right) - impurity(left) - impurity(right)
                gains[column, (values <= value).sum()] = gain
    sample, criterion = whole_sample(X, weights), make_criterion(kind, 12, np.ones(5), costs)
    assert best_split(sample, criterion) == max(gains, key=gains.get)
    every_gain = cut_gains(sample, criterion)
    assert [every_gain[cut] for cut in gains] == pytest.approx(list(gains.values()))


@pytest.mark.parametrize("seed", range(3))
def test_prices_are_those_of_cutting_the_weakest_link_again_and_again(seed):
    X, y = noisy(400, seed=seed)
    full = grow_tree(X, whole_sample(X, np.eye(2)[y]), make_criterion(GINI, 2, np.ones(5)))
    prices, tree = split_prices(full), full
    while tree.n_leaves > 1:
        errors = gini(tree.counts) / 400
        splits = tree.sum_over_leaves(np.ones(len(errors))) - 1
        links = (errors - tree.sum_over_leaves(errors)) / np.maximum(splits, 1)
        price = links[~tree.is_leaf].min() + 1e-12
        tree = tree.pruned(links <= price)
        np.testing.assert_array_equal(full.pruned(prices <= price).column, tree.column)


def stored(column, nodes=None):
    nodes = len(column) if nodes is None else nodes
    tree = Trees.__new__(Trees)
    tree.__setstate__(
        {"column": column, "threshold": np.zeros(nodes), "counts": np.ones((nodes, 2))}
    )
    return tree


@pytest.mark.parametrize("column", [[], [0], [0, -1], [-1, 0, -1], [0, 0, -1, -1]])
def test_a_stored_tree_with_a_missing_child_is_refused(column):
    with pytest.raises(ValueError, match="two children"):
        stored(column)


def test_stored_arrays_must_fit_each_other_and_the_table():
    with pytest.raises(ValueError, match="do not fit"):
        stored([0, -1, -1], nodes=2)
    with pytest.raises(ValueError, match="does not have"):
        stored([3, -1, -1]).probabilities(np.zeros((1, 3)))


def test_compiling_is_announced_and_happens_once(tmp_path):
    script = (
        "import logging, numpy; logging.basicConfig(level='INFO');"
        "from faultcast.estimators.trees.routing import subtree_ends;"
        "subtree_ends(numpy.array([-1]))"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (
        subprocess.run(
            [sys.executable, "-c", script], env=environment, capture_output=True, check=True
        )
        for _ in range(2)
    )
    assert ANNOUNCEMENT.encode() in first.stderr
    assert ANNOUNCEMENT.encode() not in second.stderr


def test_a_kernel_runs_where_no_folder_can_be_written(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr("numba.core.caching._CacheLocator.ensure_cache_path", refuse)
    compiled = kernel(lambda number: number + 1)
    assert compiled(1) == 2
    assert compiled.stats.cache_path is None
