import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from faultcast import make_recipe
from tests.support.tree_data import nasa, out_of_fold


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("recipe", "column"),
    [("cs-forest", "CSForest_intended"), ("forest-pa", "ForestPA"), ("functional-tree", "FT")],
)
def test_ranks_as_well_as_weka_on_the_eight_nasa_sets(public, recipe, column):
    leads = []
    for name in ("CM1", "KC1", "KC3", "MW1", "PC1", "PC3", "PC4", "PC5"):
        dataset, weka = nasa(public, name)
        scores = out_of_fold(make_recipe(recipe, 0), dataset.X, dataset.y, weka["fold"].to_numpy())
        leads.append(roc_auc_score(dataset.y, scores) - roc_auc_score(dataset.y, weka[column]))
    assert np.mean(leads) > -0.005
