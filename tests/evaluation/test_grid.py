from dataclasses import replace

import polars as pl
from sklearn.ensemble import RandomForestClassifier

from faultcast.evaluation.methods import SIZE_BASELINE, Method
from tests.support.tables import metrics_dataset


def test_cells_that_share_the_cores_take_one_thread_each():
    method = Method.of(RandomForestClassifier(n_jobs=-1))
    assert method.on_one_thread().pipeline()[-1].n_jobs == 1


def test_without_a_size_column_the_baseline_ranks_by_the_most_central_feature():
    dataset = metrics_dataset()
    left, right = dataset.features["comments"], dataset.features["fan_in"]
    features = pl.DataFrame({"left": left, "sum": left + right, "right": right})
    dataset = replace(dataset, features=features, effort=None, size_column=None)
    assert SIZE_BASELINE.sizes(dataset).tolist() == features["sum"].to_list()
