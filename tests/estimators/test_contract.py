"""What every public estimator promises."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.preprocessing import minmax_scale
from sklearn.utils.estimator_checks import check_estimator

from faultcast import estimators
from faultcast.estimators.base import seeded_clone
from faultcast.models.storage import dump_estimator, load_estimator
from tests.support.contract_tables import merged
from tests.support.tables import metrics_dataset

QUICK, EXCUSED = merged("QUICK"), merged("EXCUSED")

pytestmark = pytest.mark.parametrize("name", estimators.__all__)


def make(name):
    return QUICK.get(name, getattr(estimators, name))()


def answers(estimator, X):
    return (
        estimator.predict_proba(X)
        if hasattr(estimator, "predict_proba")
        else estimator.transform(X)
    )


@pytest.mark.filterwarnings("ignore")
def test_passes_scikit_learns_checks(name):
    assert isinstance(make(name), BaseEstimator)
    check_estimator(make(name), expected_failed_checks=EXCUSED.get(name), on_skip=None)


def test_a_seed_repeats_and_storing_changes_nothing(name):
    dataset = metrics_dataset(120)
    X = minmax_scale(np.log1p(dataset.X))
    first, second = (seeded_clone(make(name), 7) for _ in range(2))
    if "n_jobs" in second.get_params():
        second.set_params(n_jobs=2)
    expected = answers(first.fit(X, dataset.y), X)
    np.testing.assert_array_equal(answers(second.fit(X, dataset.y), X), expected)
    np.testing.assert_array_equal(answers(load_estimator(dump_estimator(first)), X), expected)
