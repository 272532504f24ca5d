"""What every selector of ``--select`` promises."""

import numpy as np
import pytest

from faultcast.estimators.base import seeded_clone
from faultcast.recipes.selection import SELECTORS
from tests.support.planted import SIGNALS, planted

pytestmark = pytest.mark.parametrize("name", SELECTORS)


def kept(name, X, y):
    return seeded_clone(SELECTORS[name](), 0).fit(X, y).get_support(indices=True).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_finds_planted_signals_and_drops_most_noise(name, seed):
    found = kept(name, *planted(seed=seed))
    assert set(SIGNALS) <= set(found)
    assert len(found) <= 10


def test_ignores_unknown_rows(name):
    X, y = planted(200)
    strangers = np.random.default_rng(1).normal(50, 20, (100, X.shape[1]))
    mixed = np.vstack([strangers, X]), np.append(np.full(100, -1), y)
    assert kept(name, *mixed) == kept(name, X, y)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("defects", [1, 3])
def test_keeps_something_when_nothing_can_be_learnt(name, defects):
    y = (np.arange(30) < defects).astype(int)
    assert kept(name, np.ones((30, 4)), y)
    assert kept(name, np.random.default_rng(0).random((30, 4)), y)


def test_refuses_one_class(name):
    with pytest.raises(ValueError, match="more than one class"):
        kept(name, np.eye(4), [0, 0, 0, 0])
