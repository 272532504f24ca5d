import numpy as np
import pytest

from faultcast.core.errors import InputError
from faultcast.models.adaptation import adapted
from faultcast.models.fitting import fit_model
from tests.support.tables import metrics_dataset


@pytest.fixture(scope="module")
def model():
    return fit_model(metrics_dataset(1000), "logistic")


def test_a_release_counted_on_another_scale_gets_the_same_risks(model):
    X = metrics_dataset(500, seed=1).X
    busier = X * [1, 1, 20, 1, 1]
    assert np.abs(model.risk(busier) - model.risk(X)).mean() > 0.3
    assert np.abs(model.risk(adapted(model, busier)) - model.risk(X)).mean() < 0.04


def test_gaps_stay_gaps_and_ties_stay_ties(model):
    X = metrics_dataset(50).X
    X[:, 0], X[:, 1], X[0, 2] = np.nan, 7, np.nan
    aligned = adapted(model, X)
    np.testing.assert_array_equal(np.isnan(aligned), np.isnan(X))
    assert np.ptp(aligned[:, 1]) == 0


def test_a_few_rows_are_no_release(model):
    with pytest.raises(InputError, match="at least 30 rows"):
        adapted(model, metrics_dataset(5).X)
