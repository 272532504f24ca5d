"""Where labels are random, only a leak can score above chance.

The rows go through ``evaluate``, so that the split under test is the product's own.
"""

import polars as pl
import pytest

import faultcast
from faultcast import estimators
from faultcast.estimators.preprocessing.balancing import balance_rows
from faultcast.recipes.catalog import RECIPES
from faultcast.recipes.recipe import RecipeChoice
from faultcast.recipes.selection import SELECTORS
from tests.support.contract_tables import quick_choice
from tests.support.planted import shuffled

# Few training rows keep the test quick, and many test rows keep it sharp.
ROWS, TEST_SHARE = 1400, 0.85
# The standard error of an AUC over 240 defective and 950 clean rows is 0.021.
CHANCE = pytest.approx(0.5, abs=0.07)


@pytest.fixture(autouse=True)
def one_fit(monkeypatch):
    """Calibration changes no ranking, and would fit each recipe three times more."""
    monkeypatch.setattr("faultcast.models.fitting._calibration_splits", lambda *_: [])


def evaluated_auc(choice, X, y):
    table = pl.DataFrame(X, [f"metric_{column}" for column in range(X.shape[1])])
    split = {"protocol": "hold-out", "test_share": TEST_SHARE, "repeats": 1}
    return faultcast.evaluate(table.with_columns(bug=y), choice, jobs=1, **split)["measures"]["auc"]


@pytest.mark.parametrize("balance", ["none", "oversample"])
@pytest.mark.parametrize("name", RECIPES)
def test_every_recipe_scores_at_chance(name, balance):
    assert evaluated_auc(quick_choice(name, balance=balance), *shuffled(ROWS)) == CHANCE


def test_resampling_before_the_split_fails_that_test():
    X, y = shuffled(ROWS)
    assert evaluated_auc(quick_choice("random-forest", balance="smote"), X, y) == CHANCE
    assert evaluated_auc(quick_choice("random-forest"), *balance_rows(X, y, "smote", 0)) != CHANCE


@pytest.mark.parametrize("select", SELECTORS)
def test_every_selector_scores_at_chance(select):
    assert evaluated_auc(quick_choice("logistic", select=select), *shuffled(ROWS, 12)) == CHANCE


def test_selecting_before_the_split_fails_that_test():
    X, y = shuffled(ROWS, 600)
    choice = RecipeChoice("logistic", select="fisher", params={"k": 40})
    assert evaluated_auc(choice, X, y) == CHANCE
    selected = estimators.FisherSelector(k=40).fit_transform(X, y)
    assert evaluated_auc("logistic", selected, y) != CHANCE
