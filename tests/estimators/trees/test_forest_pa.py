import numpy as np
import pytest

from faultcast.estimators import ForestPAClassifier
from faultcast.estimators.trees.forest_pa import FeaturePenalties
from faultcast.estimators.trees.nodes import Trees
from tests.support.tree_data import noisy


def tree_testing(*column):
    return Trees(np.array(column), np.zeros(len(column)), np.ones((len(column), 2)))


def test_weights_fall_by_level_and_recover_over_the_trees_height():
    penalties, generator = FeaturePenalties(3), np.random.default_rng(0)
    penalties.update(tree_testing(0, 1, 0, -1, -1, -1, -1), generator)
    root, second, unused = penalties.weights
    assert 0 < root < np.exp(-1) < second < np.exp(-1 / 2) < unused == 1
    penalties.update(tree_testing(-1), generator)
    assert penalties.weights == pytest.approx([root + (1 - root) / 3, (1 + second) / 2, 1])
    for _ in range(3):
        penalties.update(tree_testing(-1), generator)
    assert penalties.weights.tolist() == [1, 1, 1]


def test_the_next_tree_avoids_the_last_root():
    X, y = noisy(1000)
    trees = ForestPAClassifier(2, random_state=0).fit(X, y).trees_
    assert set(trees.column[trees.roots]) == {0, 1}


def test_a_risky_group_survives_pruning_though_it_is_mostly_clean():
    X = np.arange(1000.0)[:, None]
    y = (X[:, 0] >= 700) & (X[:, 0] % 4 == 0)
    low, high = ForestPAClassifier(random_state=0).fit(X, y).predict_proba([[100], [900]])[:, 1]
    assert low < 0.03 < 0.15 < high


def test_a_lone_tree_on_noise_is_pruned_away():
    X, y = noisy(1000)
    assert ForestPAClassifier(1, random_state=0).fit(X[:, 2:], y).trees_.n_leaves < 4
