import numpy as np
import pytest
from scipy.spatial.distance import cdist

from faultcast.estimators import NearestNeighbours


@pytest.mark.parametrize("levels", [3, 12])
@pytest.mark.parametrize("k", [1, 5])
def test_every_tie_for_the_last_place_votes(k, levels):
    generator = np.random.default_rng(0)
    X, unseen = generator.integers(levels, size=(2, 400, 3))
    y = generator.random(400) < 0.3
    distances = cdist(unseen, X, "sqeuclidean")
    voting = distances <= np.sort(distances)[:, [k - 1]]
    risk = NearestNeighbours(k).fit(X / 7, y).predict_proba(unseen / 7)[:, 1]
    np.testing.assert_allclose(risk, voting @ y.astype(float) / voting.sum(axis=1))
