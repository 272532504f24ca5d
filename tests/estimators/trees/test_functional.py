import numpy as np
import pytest

from faultcast.estimators import FunctionalTreeClassifier
from faultcast.estimators.trees.logitboost import boost
from tests.support.tree_data import nasa, noisy, out_of_fold


@pytest.mark.parametrize("classes", [2, 3])
def test_logitboost_follows_its_definition(classes):
    X, y = noisy(100, classes)
    expected = np.zeros((classes, 100))
    for _ in range(6):
        steps = []
        for label, p in enumerate(np.exp(expected) / np.exp(expected).sum(axis=0)):
            z = np.where(y == label, 1 / p, -1 / (1 - p)).clip(-3, 3)
            w = ((y == label) - p) / z
            lines = [np.polyval(np.polyfit(x, z, 1, w=np.sqrt(w)), x) for x in X.T]
            steps.append(min(lines, key=lambda line, w=w, z=z: w @ (z - line) ** 2))
        expected += (classes - 1) / classes * (steps - np.mean(steps, axis=0))
    scores = np.zeros((classes, 100))
    model = boost(X.T.copy(), y, np.ones(100), scores, 6)
    np.testing.assert_allclose(scores, expected, atol=1e-9)
    np.testing.assert_allclose(model[:, :-1] @ X.T + model[:, -1:], expected, atol=1e-9)


@pytest.mark.public_data
@pytest.mark.parametrize(("model_type", "column"), [("full", "FT"), ("inner", "FT_Inner")])
@pytest.mark.parametrize("name", ["CM1", "PC1", "PC4"])
def test_labels_are_wekas(public, name, model_type, column):
    dataset, weka = nasa(public, name)
    model = FunctionalTreeClassifier(model_type)
    scores = out_of_fold(model, dataset.X, dataset.y, weka["fold"].to_numpy())
    assert ((scores > 0.5) == (weka[column].to_numpy() > 0.5)).mean() > 0.98


def test_each_type_puts_models_only_where_it_may():
    X, y = noisy(1500)
    y = (X[:, 0] + X[:, 1] > 0.5) ^ (X[:, 2] + X[:, 3] > 0.8)
    full, leaves, inner = (
        FunctionalTreeClassifier(kind).fit(X, y) for kind in ("full", "leaves", "inner")
    )
    splits_on_models = [np.isin(one.tree_.column, [0, 1]).any() for one in (full, leaves, inner)]
    assert splits_on_models == [True, False, True]
    assert [one.modelled_.any() for one in (full, leaves, inner)] == [True, True, False]
    risk = inner.predict_proba(X)[:, 1]
    assert ((risk > 0) & (risk < 1)).all()


def test_rules_are_in_the_units_of_the_features():
    X, y = noisy(400)
    X = X[:, :1] * 50 + 1000
    model = FunctionalTreeClassifier("leaves", min_samples_leaf=190).fit(X, y)
    model.modelled_[0] = True
    formula = model.rules(["loc"]).split("\nP0\n")[1].splitlines()[1].partition(": ")[2]
    constant, _, slope, *_ = formula.split()
    expected = model.standardiser_.transform(X)[0, 0] * model.models_[0, 1, 0]
    assert float(constant) + float(slope) * X[0, 0] == pytest.approx(
        expected + model.models_[0, 1, 1], abs=1e-3
    )
