import numpy as np
import pytest

from faultcast.core.errors import InputError
from faultcast.estimators import CSForestClassifier
from tests.support.tree_data import noisy


def test_the_order_of_the_classes_does_not_matter():
    X, y = noisy()
    forest, flipped = CSForestClassifier().fit(X, y), CSForestClassifier().fit(X, 1 - y)
    assert forest.cost_matrix_.tolist() == [[0, 5], [1, 1]]
    np.testing.assert_allclose(forest.predict_proba(X), flipped.predict_proba(X)[:, ::-1])


@pytest.mark.parametrize(("costs", "threshold"), [(None, 0.2), ([[1, 1], [5, 0]], 0.8)])
def test_labels_follow_the_costs(costs, threshold):
    X, y = noisy(600)
    forest = CSForestClassifier(cost_matrix=costs).fit(X, y)
    assert forest.predict(X).any()
    np.testing.assert_array_equal(forest.predict(X), forest.predict_proba(X)[:, 1] > threshold)


def test_roots_near_the_best_come_first_and_poor_ones_last():
    X, y = noisy(1000)
    trees = CSForestClassifier(goodness=0.5).fit(X, y).trees_
    columns = trees.column[trees.roots].tolist()
    assert set(columns[:4]) == {0, 1}
    assert columns[-1] > 1


def test_no_two_trees_are_the_same():
    X, y = noisy(1000)
    texts = CSForestClassifier(goodness=0.9).fit(X, y).rules().split("\n\n")
    assert len({text.partition("\n")[2] for text in texts}) == len(texts) > 5


@pytest.mark.parametrize(
    "options",
    [{"cost_matrix": [[0, 1]]}, {"cost_matrix": [[0, -1], [1, 0]]}, {"positive_class": "bug"}],
)
def test_costs_that_make_no_sense_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        CSForestClassifier(**options).fit(*noisy(40))
