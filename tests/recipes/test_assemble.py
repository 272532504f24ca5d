import numpy as np
import pytest

from faultcast import make_recipe
from faultcast.core.errors import InputError
from faultcast.estimators.preprocessing.balancing import balance_rows


def test_a_short_name_reaches_a_learner_inside_its_wrapper():
    pipeline = make_recipe("random-forest", balance="smote", max_depth=3)
    assert pipeline[-1].estimator.max_depth == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "random-forrest"}, "Did you mean random-forest"),
        ({"name": "logistic", "max_itre": 3}, "Did you mean max_iter"),
        ({"balance": "both"}, "none, smote"),
        ({"name": "absent_module:make"}, "Cannot import"),
        ({"name": "sklearn.svm:LinearSVR"}, "predict_proba"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        make_recipe(**arguments)


@pytest.mark.parametrize("method", ["smote", "oversample", "undersample"])
@pytest.mark.parametrize("defective", [1, 3])
def test_balancing_evens_the_classes_and_passes_unknown_rows_through(method, defective):
    y = np.repeat([1, 0, -1], [defective, 12, 5])
    X = np.arange(len(y), dtype=float)[:, None]
    rows, labels = balance_rows(X, y, method, 0)
    assert (labels == 0).sum() == (labels == 1).sum()
    np.testing.assert_array_equal(rows[labels == -1], X[y == -1])
    assert rows[labels == 1].max() < defective


def test_smote_on_many_rare_rows_searches_in_parts_and_still_evens_the_classes(monkeypatch):
    y = np.repeat([1, 0], [40, 101])
    X = np.arange(len(y), dtype=float)[:, None]
    whole = balance_rows(X, y, "smote", 0)[0]
    monkeypatch.setattr("faultcast.estimators.preprocessing.balancing.SMOTE_ROWS", 10)
    rows, labels = balance_rows(X, y, "smote", 0)
    assert np.bincount(labels).tolist() == [101, 101]
    assert rows[labels == 1].max() <= 39
    assert not np.array_equal(rows, whole)
