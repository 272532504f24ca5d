"""The average-probability ensemble, and the extreme learning machine in it."""

import numpy as np
import pytest

from faultcast import estimators
from faultcast.core.ranking import auc
from tests.support.planted import planted, shuffled
from tests.support.tables import metrics_dataset


def test_is_the_mean_of_eight_members_that_also_work_alone():
    train, unseen = metrics_dataset(400), metrics_dataset(400, seed=1)

    def fitted(members=None):
        model = estimators.AverageProbabilityClassifier(members, 20, random_state=0)
        return model.fit(train.X, train.y)

    model = fitted()
    risks = model.member_risks(unseen.X)
    assert len(risks) == 8
    np.testing.assert_allclose(model.predict_proba(unseen.X)[:, 1], sum(risks.values()) / 8)
    for name, risk in risks.items():
        assert auc(risk, unseen.y) > 0.7
        np.testing.assert_array_equal(fitted(name).predict_proba(unseen.X)[:, 1], risk)


@pytest.mark.parametrize("nodes", ["additive", "radial", "mixed"])
def test_elm_learns_a_ring(nodes):
    X = np.random.default_rng(0).normal(size=(1000, 2))
    y = (X**2).sum(axis=1) > 1.4
    model = estimators.ELMClassifier(nodes=nodes, alpha=0.1, random_state=0).fit(X[:500], y[:500])
    assert model.score(X[500:], y[500:]) > 0.93


def test_elm_interpolates_unless_regularised():
    X, y = shuffled(60)
    assert estimators.ELMClassifier(alpha=0, random_state=0).fit(X, y).score(X, y) == 1
    assert not estimators.ELMClassifier(alpha=1e4, random_state=0).fit(X, y).predict(X).any()


def test_elm_class_weights_find_more_defects():
    X, y = planted()
    plain, weighted = (
        estimators.ELMClassifier(class_weight=weights, random_state=0).fit(X, y).predict(X)[y == 1]
        for weights in (None, "balanced")
    )
    assert weighted.mean() > plain.mean() + 0.1
