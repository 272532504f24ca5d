"""Where labels are random, only a leak can score above chance."""

import numpy as np
import polars as pl
import pytest

from faultcast import make_recipe
from faultcast.core.ranking import auc
from faultcast.estimators.preprocessing.balancing import balance_rows
from faultcast.recipes.catalog import RECIPES
from faultcast.recipes.selection import SELECTORS
from tests.support.contract_tables import merged
from tests.support.planted import shuffled

QUICK_RECIPES = merged("QUICK_RECIPES")
# Few training rows keep the test quick, and many test rows keep it sharp.
ROWS, TRAINING_ROWS = 1800, 300
# The standard error of an AUC over 300 defective and 1,200 clean rows is 0.019.
CHANCE = pytest.approx(0.5, abs=0.07)

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def quick(name, **options):
    return make_recipe(name, 0, **options, **QUICK_RECIPES.get(name, {}))


def held_out_auc(pipeline, X, y):
    train, test = np.split(np.random.default_rng(0).permutation(len(y)), [TRAINING_ROWS])
    return auc(pipeline.fit(X[train], y[train]).predict_proba(X[test])[:, 1], y[test])


@pytest.mark.parametrize("balance", ["none", "oversample"])
@pytest.mark.parametrize("name", RECIPES)
def test_every_recipe_scores_at_chance(name, balance):
    assert held_out_auc(quick(name, balance=balance), *shuffled(ROWS)) == CHANCE


def test_oversampling_before_the_split_fails_that_test():
    X, y = balance_rows(*shuffled(ROWS), "oversample", 0)
    assert held_out_auc(quick("random-forest"), X, y) != CHANCE


@pytest.mark.parametrize("select", SELECTORS)
def test_every_selector_scores_at_chance(select):
    assert held_out_auc(quick("logistic", select=select), *shuffled(ROWS, 12)) == CHANCE


def test_selecting_before_the_split_fails_that_test():
    X, y = shuffled(ROWS, 2000)
    pipeline = quick("logistic", select="fisher", k=60)
    assert held_out_auc(pipeline, X, y) == CHANCE
    selected = X[:, pipeline.fit(X, y)["select"].get_support()]
    assert held_out_auc(quick("logistic"), selected, y) != CHANCE


@pytest.mark.parametrize("balance", ["oversample", "smote"])
def test_evaluate_resamples_after_it_splits(cli, tmp_path, balance):
    X, y = shuffled(ROWS)
    frame = pl.DataFrame(X, ["loc", "branches", "churn", "comments", "fan_in", "fan_out"])
    frame.with_columns(bug=y).write_csv(tmp_path / "shuffled.csv")
    recipe = "--recipe", "random-forest", "--set", "n_estimators=10", "--balance", balance
    run = cli("evaluate", tmp_path / "shuffled.csv", *recipe, "--folds", 3, "--format", "json")
    assert run.json["measures"]["auc"] == CHANCE
