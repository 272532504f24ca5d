"""Mamdani fusion, and the system round it."""

from itertools import product

import numpy as np
import pytest

from faultcast import estimators
from faultcast.core.ranking import auc
from faultcast.estimators.systems.fusion import ENSEMBLES
from faultcast.estimators.systems.fuzzy import fused_risk, mamdani
from tests.support.planted import SIGNALS, planted, shuffled

NEAR_THE_RAMPS = np.random.default_rng(0).uniform(0.48, 0.57, (200, 3))


def on_the_papers_scale(inputs):
    """Its membership functions and rules as printed, with a centroid on a fine grid."""
    member = {
        "yes": lambda x: np.maximum(np.minimum(1, (0.5 - x) / 0.05), 0),
        "no": lambda x: np.maximum(np.minimum((x - 0.45) / 0.05, 1), 0),
    }
    grid = (np.arange(20_000) + 0.5) / 20_000
    output = np.zeros_like(grid)
    for words in product(member, repeat=3):
        strength = min(member[word](x) for word, x in zip(words, inputs, strict=True))
        conclusion = member[max(words, key=words.count)](grid)
        output = np.maximum(output, np.minimum(strength, conclusion))
    return grid @ output / output.sum()


def test_equals_the_papers_system_mirrored():
    expected = [1 - on_the_papers_scale(1 - row) for row in NEAR_THE_RAMPS]
    np.testing.assert_allclose(mamdani(NEAR_THE_RAMPS), expected, atol=1e-6)


@pytest.mark.parametrize("risks", list(product([0.0, 0.5, 0.55, 1.0], repeat=3)))
def test_off_the_ramps_the_majority_decides(risks):
    [fused] = fused_risk(np.array([risks]))
    assert 0 <= fused <= 1
    assert (fused > 0.5) == (np.median(risks) > 0.5)


def test_the_mean_breaks_ties_and_changes_no_decision():
    risks = np.array([[0.0, 0.1, 0.1], [0.1, 0.2, 0.1], [1.0, 0.4, 0.4], [0.6, 0.6, 0.0], [1] * 3])
    assert len(np.unique(mamdani(risks))) == 2
    assert (np.diff(fused_risk(risks)) > 0).all()
    np.testing.assert_array_equal(fused_risk(NEAR_THE_RAMPS) > 0.5, mamdani(NEAR_THE_RAMPS) > 0.5)


def test_every_level_learns_and_the_top_fuses_the_three_ensembles():
    (X, y), (unseen, truth) = planted(), planted(seed=1)
    model = estimators.FuzzyFusionClassifier(random_state=0).fit(X[:, SIGNALS], y)
    risks = model.member_risks(unseen[:, SIGNALS])
    assert min(auc(risk, truth) for risk in risks.values()) > 0.75
    np.testing.assert_allclose(
        3 * risks["voting"], risks["naive-bayes"] + risks["svm"] + risks["c45"]
    )
    fused = model.predict_proba(unseen[:, SIGNALS])[:, 1]
    np.testing.assert_array_equal(fused, fused_risk(np.array([risks[n] for n in ENSEMBLES]).T))
    assert len(np.unique(fused)) == len(fused)


def test_balancing_reaches_every_ensemble():
    X, y = shuffled()
    plain, balanced = (
        estimators.FuzzyFusionClassifier(balance=balance, random_state=0)
        .fit(X / X.max(), y)
        .member_risks(shuffled(seed=1)[0] / X.max())
        for balance in ("none", "undersample")
    )
    for name in ENSEMBLES:
        assert balanced[name].mean() > plain[name].mean() + 0.1


@pytest.mark.filterwarnings("ignore")
def test_constant_columns_give_a_number():
    X = np.ones((20, 3))
    model = estimators.FuzzyFusionClassifier(random_state=0).fit(X, np.arange(20) < 5)
    assert (model.predict_proba(X)[:, 1] < 0.5).all()
