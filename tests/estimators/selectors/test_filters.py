"""The rankings against scipy's and scikit-learn's formulas, and the merits by pencil."""

import numpy as np
import pytest
from scipy.stats import chi2_contingency, pearsonr
from scipy.stats.contingency import crosstab
from sklearn.metrics import mutual_info_score

from faultcast import estimators
from faultcast.estimators.selectors.cfs import CorrelationMerit
from faultcast.estimators.selectors.consistency import ConsistencyMerit
from faultcast.estimators.selectors.discretise import MISSING, mdl_codes, quantile_codes
from tests.support.planted import SIGNALS, planted


def fisher(x, y):
    return (x[y == 0].mean() - x[y == 1].mean()) ** 2 / (x[y == 0].var() + x[y == 1].var())


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("PearsonSelector", lambda x, y: abs(pearsonr(x, y).statistic)),
        ("FisherSelector", fisher),
        ("ChiSquareSelector", lambda x, y: chi2_contingency(crosstab(x, y).count).statistic),
        ("InfoGainSelector", lambda x, y: mutual_info_score(x.astype(int), y) / np.log(2)),
    ],
)
def test_scores_follow_their_formulas(name, formula):
    generator = np.random.default_rng(0)
    X = generator.integers(-2, 2, (300, 4)).astype(float)
    y = (X[:, 0] + generator.normal(size=300) > 0).astype(int)
    scores = getattr(estimators, name)().fit(X, y).scores_
    np.testing.assert_allclose(scores, [formula(x, y) for x in X.T])


@pytest.mark.parametrize(("k", "count"), [(3, 3), (0.25, 5), (1.0, 20), (99, 20)])
def test_k_is_a_count_or_a_share(k, count):
    found = estimators.FisherSelector(k).fit(*planted()).get_support(indices=True)
    assert len(found) == count
    assert set(SIGNALS) <= set(found)


@pytest.mark.parametrize("k", [0, 1.5, "many"])
def test_a_bad_k_is_named(k):
    with pytest.raises(ValueError, match="k must be"):
        estimators.PearsonSelector(k).fit(*planted(50))


def test_variance_keeps_half_when_all_are_below_the_threshold():
    X, y = planted()
    found = estimators.VarianceSelector().fit(X / 100, y).get_support(indices=True)
    assert len(found) == 10
    assert set(SIGNALS) <= set(found)


@pytest.mark.parametrize("common", [0, 1])
def test_a_rare_value_keeps_its_own_interval(common):
    column = np.where(np.arange(100) < 3, 1 - common, common).astype(float)
    [codes] = quantile_codes(column[:, None], 10)
    assert codes[0] != codes[-1]


def test_mdl_cuts_only_where_the_class_changes():
    y = np.repeat([0, 1, 0], 30)
    X = np.column_stack([np.arange(90.0), np.arange(90) % 2])
    X[0, 0] = np.nan
    codes = mdl_codes(X, y)
    assert codes[0].tolist() == [MISSING] + [0] * 29 + [1] * 30 + [2] * 30
    assert not codes[1].any()


def test_missing_values_are_spread_by_cfs_and_grouped_by_consistency():
    codes, y = np.array([[0, 1, MISSING, MISSING]]), np.array([0, 1, 0, 1])
    # Spread, the table is [[1.5, 0.5], [0.5, 1.5]], so the class keeps H(1/4) of its one bit.
    assert CorrelationMerit(codes, y).of((0,)) == pytest.approx(1 - 0.811278, abs=1e-6)
    assert ConsistencyMerit(codes, y).of((0,)) == 0.75


@pytest.mark.parametrize("name", ["CFSSelector", "FEFSSelector"])
def test_cfs_drops_a_copy_of_a_signal(name):
    X, y = planted()
    X[:, 0] = 2 * X[:, SIGNALS[0]]
    selector = getattr(estimators, name)(random_state=0).fit(X, y)
    assert selector.get_support()[[0, SIGNALS[0]]].sum() <= 1
    assert selector.get_support()[SIGNALS[1:]].all()
