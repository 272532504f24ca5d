"""What all the trees, and their ensembles, promise beyond scikit-learn's checks."""

import numpy as np
import polars as pl
import pytest
from sklearn.base import clone

from faultcast import estimators
from faultcast.core.errors import InputError
from faultcast.estimators import ensembles, trees
from faultcast.estimators.base import seeded_clone
from tests.support.tree_data import noisy

NAMES = [*trees.EXPORTS, *ensembles.EXPORTS]
THREADED = [name for name in NAMES if hasattr(getattr(estimators, name)(), "n_jobs")]


@pytest.fixture(params=NAMES)
def model(request):
    return seeded_clone(getattr(estimators, request.param)(), 0)


def test_learns_three_named_classes_from_a_frame_with_gaps(model):
    names, labels = ["loc", "churn", "a", "b", "c"], np.array(["low", "middle", "high"])
    (X, y), (unseen, truth) = (noisy(600, 3, gaps=0.05, seed=seed) for seed in (0, 1))
    model.fit(pl.DataFrame(X, names), labels[y])
    scores = model.predict_proba(pl.DataFrame(unseen, names))
    np.testing.assert_allclose(scores.sum(axis=1), 1)
    assert (model.classes_[scores.argmax(axis=1)] == labels[truth]).mean() > 0.58
    assert set(np.argsort(model.feature_importances_)[-2:]) == {0, 1}
    assert model.feature_importances_.sum() == pytest.approx(1)
    assert "churn" in model.rules()


@pytest.mark.parametrize("name", THREADED)
def test_threads_change_nothing(name, monkeypatch):
    model = seeded_clone(getattr(estimators, name)(), 0)
    monkeypatch.setattr("faultcast.estimators.threads._FEWEST_CELLS", 0)
    X, y = noisy(gaps=0.05)
    other = clone(model).set_params(n_jobs=3)
    np.testing.assert_array_equal(
        model.fit(X, y).predict_proba(X), other.fit(X, y).predict_proba(X)
    )


@pytest.mark.parametrize("unit", [2.0**-40, 2.0**100])
def test_the_unit_of_the_columns_does_not_matter(model, unit):
    X, y = noisy()
    expected = model.fit(X, y).predict_proba(X)
    np.testing.assert_allclose(model.fit(X * unit, y).predict_proba(X * unit), expected, atol=1e-9)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("value", [3.0, np.nan])
def test_columns_that_say_nothing_give_the_base_rate(model, value):
    X, y = np.full((200, 2), value), np.arange(200) % 4 == 0
    assert model.fit(X, y).predict_proba(X[:1])[0, 1] == pytest.approx(0.25, abs=0.05)


def test_weights_move_the_scores(model):
    X, y = noisy()
    if isinstance(model, estimators.AdaBoostM1Classifier):
        model.set_params(n_estimators=1)  # Later members undo any weights that cause mistakes.
    plain = model.fit(X, y).predict_proba(X)[:, 1].mean()
    weighted = model.fit(X, y, sample_weight=np.where(y, 4.0, 0.001)).predict_proba(X)[:, 1].mean()
    assert weighted > plain + 0.3


def test_bad_weights_and_parameters_are_named(model):
    X, y = noisy(40)
    with pytest.raises(InputError, match="negative"):
        model.fit(X, y, sample_weight=-np.ones(40))
    for name in {"n_estimators", "min_samples_leaf", "confidence"} & set(model.get_params()):
        for value in (0, "many"):
            with pytest.raises(InputError, match=name):
                clone(model).set_params(**{name: value}).fit(X, y)
