import numpy as np
import pytest
from sklearn.base import clone

from faultcast import make_recipe
from faultcast.core.ranking import auc
from faultcast.recipes.few_labels import RECIPES
from faultcast.recipes.selection import SELECTORS
from tests.support.tables import metrics_dataset

TRAIN, TEST = metrics_dataset(300), metrics_dataset(300, seed=1)
ROW = np.arange(300)
X = np.where((ROW % 7 == 0)[:, None] & [False, False, False, True, False], np.nan, TRAIN.X)
y = np.where(ROW % 3 == 0, TRAIN.y, -1)


def assert_learns_two_classes(pipeline):
    assert pipeline.fit(X, y).classes_.tolist() == [0, 1]
    assert auc(pipeline.predict_proba(TEST.X)[:, 1], TEST.y) > 0.65


@pytest.mark.parametrize("balance", ["smote", "undersample"])
@pytest.mark.parametrize("name", RECIPES)
def test_unknown_labels_pass_through_gaps_and_balancing(name, balance):
    assert_learns_two_classes(make_recipe(name, 0, balance=balance))


@pytest.mark.parametrize("select", SELECTORS)
def test_unknown_labels_pass_through_selection(select):
    pipeline = make_recipe("s3vm", 0, select=select)
    assert_learns_two_classes(pipeline)
    labelled = pipeline[:-2].transform(X[y != -1])
    expected = clone(pipeline["select"]).fit(labelled, y[y != -1]).get_support()
    np.testing.assert_array_equal(pipeline["select"].get_support(), expected)
