import numpy as np
import pytest
from scipy.special import logit
from sklearn.datasets import make_moons
from sklearn.svm import SVC

from faultcast.estimators import KernelSVM


def agreement(model, reference, X):
    """Correlation of margins, which the sigmoid only shifts and stretches."""
    return np.corrcoef(logit(model.predict_proba(X)[:, 1]), reference.decision_function(X))[0, 1]


@pytest.mark.parametrize(
    "params",
    [
        {},
        {"kernel": "poly", "degree": 2, "coef0": 1.0},
        {"kernel": "linear", "C": 0.1},
        {"class_weight": "balanced", "gamma": "auto"},
    ],
)
def test_margins_are_libsvms_also_with_copies_of_rows(params):
    X, y = make_moons((150, 40), noise=0.3, random_state=0)
    X, y = np.vstack([X, X[:60]]), np.append(y, y[:60])
    assert agreement(KernelSVM(**params).fit(X, y), SVC(**params).fit(X, y), X) > 0.9999


@pytest.mark.parametrize("kernel", ["rbf", "poly", "linear"])
def test_a_long_table_keeps_few_rows_and_nearly_the_same_margins(kernel):
    X, y = make_moons(1500, noise=0.3, random_state=0)
    model = KernelSVM(kernel=kernel, max_exact_rows=500, n_landmarks=60, random_state=0).fit(X, y)
    assert len(model.centres_) == 60
    assert agreement(model, SVC(kernel=kernel).fit(X, y), X) > 0.99


def test_memorised_noise_gives_no_confidence():
    generator = np.random.default_rng(0)
    X, y = generator.normal(size=(300, 10)), generator.integers(2, size=300)
    risk = KernelSVM(C=100, random_state=0).fit(X, y).predict_proba(X)[:, 1]
    assert np.abs(risk - 0.5).mean() < 0.15


def test_an_unknown_kernel_is_named():
    with pytest.raises(ValueError, match="rbf, poly, linear, not 'cubic'"):
        KernelSVM(kernel="cubic").fit([[0], [1]], [0, 1])
