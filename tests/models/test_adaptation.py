import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from faultcast import predict
from faultcast.core.errors import InputError
from faultcast.core.ranking import auc
from faultcast.models.adaptation import adapted, steadied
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


def numbered(rows):
    return pl.Series(range(rows))


def test_steadying_deals_out_the_same_risks_with_less_noise(model):
    release = metrics_dataset(2000, seed=1)
    risk = model.risk(release.X)
    noisy = expit(np.log(risk / (1 - risk)) + np.random.default_rng(0).normal(0, 4, len(risk)))
    steady = steadied(noisy, release.X, release.ids, 100)
    np.testing.assert_allclose(np.sort(steady), np.sort(noisy), atol=1e-6)
    assert auc(steady, release.y) > auc(noisy, release.y) + 0.02
    trusted = steadied(noisy, release.X, release.ids, 100_000)
    assert auc(trusted, release.y) == pytest.approx(auc(noisy, release.y), abs=0.002)


def test_a_signal_that_no_straight_trend_explains_keeps_its_order():
    logs = np.linspace(1, 5, 41)
    risk = expit((logs - 3) ** 2)
    np.testing.assert_allclose(steadied(risk, np.expm1(logs)[:, None], numbered(41), 9), risk)


@pytest.mark.parametrize("name", ["src/{}/f{}.c", "src\\{}\\f{}.c", "org.{}.Class{}"])
def test_of_two_equal_rows_the_one_in_the_riskier_folder_comes_first(name):
    folders = ["hot"] * 4 + ["cold"] * 4
    ids = pl.Series([name.format(folder, row) for row, folder in enumerate(folders)])
    risk = np.array([0.9, 0.8, 0.7, 0.5, 0.52, 0.3, 0.2, 0.1])
    assert steadied(risk, np.ones((8, 1)), ids, 9)[3:5].tolist() == [0.52, 0.5]


def test_equal_rows_keep_equal_risks():
    X = np.array([[1, np.nan], [1, np.nan], [9, np.nan], [9, np.nan]])
    risk = np.array([0.0, 0.0, 1.0, 1.0])
    assert steadied(risk, X, numbered(4), 9).tolist() == risk.tolist()


def test_untested_rows_are_adapted_as_part_of_their_whole_release(model):
    release = metrics_dataset(200, seed=1)
    release.labels[:20] = -1
    plain, whole = (predict(model, release, adapt=flag).tables[0].rows for flag in (False, True))
    untested = predict(model, release, adapt=True, untested=True).tables[0].rows
    assert [row["risk"] for row in untested] == [row["risk"] for row in whole[:20]]
    assert [row["reasons"] for row in untested] == [row["reasons"] for row in whole[:20]]
    assert [row["risk"] for row in plain] != [row["risk"] for row in whole]
