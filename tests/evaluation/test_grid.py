from dataclasses import replace

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier

from faultcast.evaluation.grid import Grid
from faultcast.evaluation.methods import SIZE_BASELINE, Method
from faultcast.evaluation.plan import Plan, Split
from tests.support.tables import metrics_dataset


def test_an_uncalibrated_method_keeps_its_own_scores_and_flags_above_a_half():
    dataset = metrics_dataset()
    plan = Plan(dataset, [Split(np.arange(200), np.arange(200, 240))])
    method = replace(Method.of(DummyClassifier()), calibrated=False)
    [[outcome]] = Grid(jobs=1, keep_going=False).run([plan], [method])
    assert outcome.rounds[0].risk == pytest.approx(dataset.labels[:200].mean())
    assert not outcome.rounds[0].flagged.any()


def test_cells_that_share_the_cores_take_one_thread_each():
    method = Method.of(RandomForestClassifier(n_jobs=-1))
    assert method.on_one_thread().pipeline()[-1].n_jobs == 1


def test_without_a_size_column_the_baseline_ranks_by_the_most_central_feature():
    dataset = replace(metrics_dataset(), effort=None, size_column=None)
    sizes = SIZE_BASELINE.sizes(dataset).tolist()
    assert sizes in (dataset.features["loc"].to_list(), dataset.features["branches"].to_list())
