"""Our versions equal scikit-learn's where those apply, and go on where those stop."""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier

from faultcast.estimators import NearestNeighbours, PlattClassifier, QuadraticDiscriminant

X, y = make_classification(1000, 5, n_redundant=0, weights=[0.8], flip_y=0.1, random_state=0)


def test_neighbours_without_ties():
    ours, theirs = (
        kind().fit(X[:700], y[:700]) for kind in (NearestNeighbours, KNeighborsClassifier)
    )
    np.testing.assert_allclose(ours.predict_proba(X[700:]), theirs.predict_proba(X[700:]))


def test_all_equally_near_rows_vote():
    model = NearestNeighbours().fit([[0.1]] * 20 + [[5]], [1] * 5 + [0] * 16)
    assert model.predict_proba([[0.1], [0.3]]).tolist() == [[0.75, 0.25]] * 2


def test_neighbours_keep_a_bounded_sample():
    assert len(NearestNeighbours(max_rows=50).fit(X, y).rows_) == 50


def test_discriminant_without_shrinkage():
    ours = QuadraticDiscriminant(shrinkage=1e-9).fit(X, y).predict_proba(X)
    theirs = QuadraticDiscriminantAnalysis().fit(X, y).predict_proba(X)
    np.testing.assert_allclose(ours, theirs, atol=0.01)


def test_discriminant_ignores_units():
    rescaled = X * [1e-4, 1, 1e6, 1, 1]
    ours, other = (
        QuadraticDiscriminant().fit(rows, y).predict_proba(rows) for rows in (X, rescaled)
    )
    np.testing.assert_allclose(ours, other, atol=1e-9)


def test_discriminant_takes_a_lone_defect_and_redundant_columns():
    rows = [[size, 2 * size, 7] for size in (1, 2, 3, 4, 30)]
    assert QuadraticDiscriminant().fit(rows, [0, 0, 0, 0, 1]).predict(rows).tolist() == [
        0,
        0,
        0,
        0,
        1,
    ]


def test_the_sigmoid_keeps_the_ranking_and_meets_the_base_rate():
    risk = PlattClassifier(RidgeClassifier()).fit(X, y).predict_proba(X)[:, 1]
    margins = RidgeClassifier().fit(X, y).decision_function(X)
    np.testing.assert_array_equal(risk.argsort(), margins.argsort())
    assert risk.mean() == pytest.approx(y.mean(), abs=0.002)
