import numpy as np
import polars as pl
import pytest

from faultcast.estimators import C45Classifier
from tests.support.tree_data import nasa, noisy, out_of_fold


@pytest.mark.public_data
@pytest.mark.parametrize("name", ["CM1", "JM1", "KC1", "KC3", "MW1", "PC1", "PC3", "PC4", "PC5"])
def test_is_j48(public, name):
    dataset, weka = nasa(public, name)
    X, y = dataset.X, dataset.y
    shapes = pl.read_csv(public / "reference" / "j48.csv")
    j48 = shapes.row(by_predicate=pl.col("set") == name, named=True)
    model = C45Classifier().fit(X, y)
    assert dataset.features.columns[model.trees_.column[0]] == j48["root_attribute"]
    assert model.trees_.threshold[0] == j48["root_threshold"]
    assert model.trees_.n_leaves == j48["leaves"]
    assert model.score(X, y) == pytest.approx(j48["training_accuracy"], abs=1e-6)
    assert C45Classifier(prune=False).fit(X, y).trees_.n_leaves == j48["unpruned_leaves"]
    scores = out_of_fold(model, X, y, weka["fold"].to_numpy())
    np.testing.assert_allclose(scores, weka["J48"], atol=1e-9)


def test_a_missing_value_is_shared_by_branch_weight():
    X, y = [[1]] * 6 + [[9]] * 2 + [[np.nan]], [0] * 6 + [1] * 3
    model = C45Classifier().fit(X, y)
    assert model.rules() == "x0 <= 1: 0 (6 of 6.75)\nx0 > 1: 1 (2.25 of 2.25)"
    np.testing.assert_allclose(model.predict_proba([[np.nan], [0]])[:, 1], [1 / 3, 1 / 9])


@pytest.mark.parametrize("seed", range(5))
def test_pruning_loses_no_weight(seed):
    X, y = noisy(600, classes=3, gaps=0.15, seed=seed)
    tree = C45Classifier().fit(X, y).trees_
    assert tree.n_leaves < C45Classifier(prune=False).fit(X, y).trees_.n_leaves
    np.testing.assert_allclose(tree.counts[0], np.bincount(y))
    np.testing.assert_allclose(tree.sum_over_leaves(tree.counts), tree.counts, atol=1e-9)


def test_weights_that_add_up_to_one_still_grow_the_tree():
    X, y = noisy(256)
    small = C45Classifier().fit(X, y, np.full(256, 1 / 256))
    assert small.rules() == C45Classifier().fit(X, y).rules()


def test_neighbouring_floats_are_separated():
    X = [[1.0]] * 3 + [[np.nextafter(1.0, 2)]] * 3
    assert C45Classifier().fit(X, [0, 0, 0, 1, 1, 1]).score(X, [0, 0, 0, 1, 1, 1]) == 1
