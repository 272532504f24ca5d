import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from faultcast.core.errors import InputError
from faultcast.estimators import BestOfClassifier, StackedClassifier

MEMBERS = [("memoriser", DecisionTreeClassifier()), ("line", LogisticRegression())]


@pytest.fixture
def repeated_rows():
    """A weak linear signal, with each row three times: a leak would favour the memoriser."""
    generator = np.random.default_rng(0)
    X = generator.normal(size=(400, 4))
    y = (generator.logistic(size=400) < X[:, 0] - 1.5).astype(int)
    return np.tile(X, (3, 1)), np.tile(y, 3)


@pytest.mark.parametrize("balance", ["none", "oversample", "smote"])
def test_stacking_does_not_trust_a_memoriser(repeated_rows, balance):
    model = StackedClassifier(MEMBERS, balance=balance, random_state=0).fit(*repeated_rows)
    memoriser, line = model.final_estimator_.coef_[0]
    assert line > 4 * abs(memoriser)


@pytest.mark.parametrize("balance", ["none", "oversample", "smote"])
def test_best_of_does_not_pick_a_memoriser(repeated_rows, balance):
    model = BestOfClassifier(MEMBERS, balance=balance, random_state=0).fit(*repeated_rows)
    assert model.members_chosen_ == ["line"]
    assert model.scores_["memoriser"] < 0.62


def test_the_winner_is_refitted_on_all_rows(repeated_rows):
    model = BestOfClassifier(MEMBERS, random_state=0).fit(*repeated_rows)
    np.testing.assert_allclose(
        model.estimator_.coef_, LogisticRegression().fit(*repeated_rows).coef_
    )


def test_a_spent_budget_tries_only_the_first(repeated_rows):
    model = BestOfClassifier(MEMBERS, time_budget=0).fit(*repeated_rows)
    assert list(model.scores_) == ["memoriser"]


@pytest.mark.parametrize("among", ["guess, memoriser", ["guess", "memoriser"]])
def test_among_narrows_the_list(repeated_rows, among):
    model = BestOfClassifier([*MEMBERS, ("guess", DummyClassifier())], among).fit(*repeated_rows)
    assert list(model.scores_) == ["guess", "memoriser"]


@pytest.mark.parametrize("kind", [BestOfClassifier, StackedClassifier])
def test_a_misspelt_member_is_named(repeated_rows, kind):
    with pytest.raises(InputError, match=r"'lines'\. Did you mean line"):
        kind(MEMBERS, among="lines").fit(*repeated_rows)


@pytest.mark.parametrize("kind", [BestOfClassifier, StackedClassifier])
def test_a_lone_defect_is_enough(kind):
    X, y = np.arange(12.0)[:, None], [0] * 11 + [1]
    risk = kind(MEMBERS, random_state=0).fit(X, y).predict_proba(X)[:, 1]
    assert risk[-1] > risk[0]
