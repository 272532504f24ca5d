from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_info, threadpool_limits

from faultcast.core.errors import InputError
from faultcast.models.calibration import Calibration
from faultcast.models.fitting import fit_model
from faultcast.models.reasons import explain
from faultcast.recipes.recipe import RecipeChoice
from tests.support.tables import metrics_dataset


def test_risk_stays_a_probability_after_balancing():
    model = fit_model(metrics_dataset(1500), RecipeChoice("logistic", balance="oversample"))
    unseen = metrics_dataset(4000, seed=1)
    assert model.estimator.predict_proba(unseen.X)[:, 1].mean() > unseen.labels.mean() + 0.07
    assert model.predict(unseen).risk.mean() == pytest.approx(unseen.labels.mean(), abs=0.03)


def test_the_threshold_finds_rare_defects_that_one_half_would_miss():
    dataset = metrics_dataset(3000)
    rare = dataset.take((dataset.labels == 0) | (np.arange(3000) % 12 == 0))
    weak = replace(rare, features=rare.features.drop("churn"))
    found = fit_model(weak, "logistic").predict(weak.take(weak.labels == 1))
    assert found.flagged.mean() > 0.2 > (found.risk >= 0.5).mean()


def test_calibration_never_reverses_a_ranking():
    scores = np.linspace(0, 1, 400)
    assert (np.diff(Calibration.fit(scores, (scores < 0.5) * 1.0)(scores)) > 0).all()


def test_unknown_rows_change_nothing_for_a_supervised_recipe():
    dataset = metrics_dataset()
    partly = replace(dataset, labels=np.where(np.arange(240) < 150, dataset.labels, -1))
    with_unknown, without = (fit_model(d, "logistic") for d in (partly, partly.take(partly.known)))
    np.testing.assert_array_equal(with_unknown.predict(dataset).risk, without.predict(dataset).risk)


@pytest.mark.parametrize(
    ("label", "cause"), [(0, "is defective"), (1, "is clean"), (-1, "no label")]
)
def test_one_class_is_refused_with_the_cause(label, cause):
    with pytest.raises(InputError, match=cause):
        fit_model(replace(metrics_dataset(), labels=np.full(240, label)))


def test_two_rows_with_huge_and_constant_values_still_fit():
    features = pl.DataFrame({"loc": [1.0, 1e300], "same": [2.0, 2.0]})
    dataset = replace(metrics_dataset(2), features=features, labels=np.array([0, 1]))
    low, high = fit_model(dataset).predict(dataset).risk
    assert low < high


def test_a_reason_names_the_metric_that_raises_the_risk():
    model = fit_model(metrics_dataset(1000), "logistic")
    typical = model.profile.medians
    X = np.array([typical, typical, typical])
    X[1, model.schema.columns.index("churn")] = 900
    X[2, model.schema.columns.index("fan_in")] += 1
    assert explain(model, X, model.risk(X)) == [[], ["churn is 900 (top 1%)"], []]


def test_fitting_uses_one_blas_thread_and_gives_the_others_back(monkeypatch):
    def blas_threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    def watched_fit(*arguments, **options):
        during.update(blas_threads())
        return fit(*arguments, **options)

    during, fit = set(), LogisticRegression.fit
    monkeypatch.setattr(LogisticRegression, "fit", watched_fit)
    with threadpool_limits(2):
        fit_model(metrics_dataset(200), "logistic")
        assert (during, blas_threads()) == ({1}, {2})
