"""With shuffled labels there is nothing to learn, so any score above chance is the leak."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from faultcast.core.dataset import Dataset
from faultcast.evaluation.protocols import Protocol
from faultcast.evaluation.reproduction import leaking
from faultcast.evaluation.reproduction.answers import ONLY, recipe
from faultcast.evaluation.reproduction.average_probability import fits as average
from faultcast.evaluation.reproduction.dynamic_classifier import fits as dynamic
from faultcast.evaluation.reproduction.experiments import figures_of
from faultcast.evaluation.reproduction.runner import Runner
from faultcast.recipes.recipe import RecipeChoice
from tests.support.tables import metrics_dataset

FOLDS = Protocol("k-fold", folds=3)
HOLD_OUT = Protocol("hold-out")


@pytest.fixture(scope="module")
def shuffled():
    dataset = metrics_dataset(600)
    return replace(dataset, labels=np.random.default_rng(0).permutation(dataset.labels))


def auc_of(plan, fit, answer=ONLY, **options):
    runner = Runner(jobs=1)
    trial = runner.submit(plan, fit, **options)
    runner.finish()
    return figures_of(*trial.rounds(answer))["auc"]


def test_smote_before_the_split_finds_signal_in_noise(shuffled):
    whole = leaking.balanced_before_splitting(shuffled, "smote", 0)
    forest = RecipeChoice("random-forest", params={"n_estimators": 20})
    assert auc_of(leaking.split_at_random(whole, FOLDS, 0), recipe, choice=forest) > 0.75
    inside = replace(forest, balance="smote")
    assert auc_of(FOLDS(shuffled), recipe, choice=inside) == pytest.approx(0.5, abs=0.08)


def test_oversampling_before_the_split_finds_signal_in_noise(shuffled):
    whole = leaking.balanced_before_splitting(shuffled, "oversample", 0)
    options = {"members": dynamic.SMALL_FORESTS, "select": "aco"}
    theirs = leaking.split_at_random(whole, HOLD_OUT, 0)
    assert auc_of(theirs, dynamic.fixed_members, leak=True, **options) > 0.85
    fair = auc_of(FOLDS(shuffled), dynamic.fixed_members, leak=False, **options)
    assert fair == pytest.approx(0.5, abs=0.08)


def test_copies_straddle_only_the_random_split(shuffled):
    doubled = shuffled.take(np.tile(np.arange(200), 2))
    assert leaking.split_at_random(doubled, HOLD_OUT, 0).seen_in_training()[0].mean() > 0.5
    assert not HOLD_OUT(doubled).seen_in_training()[0].any()


def test_without_copies_the_random_split_is_the_fair_one():
    plans = leaking.split_at_random(noise(), FOLDS, 4), FOLDS(noise(), [4])
    theirs, fair = ([split.test.tolist() for split in plan.splits] for plan in plans)
    assert theirs == fair


def noise(rows=90, columns=6):
    generator = np.random.default_rng(0)
    features = pl.DataFrame(generator.random((rows, columns)), orient="row")
    return Dataset(features, (np.arange(rows) % 3 == 0) * 1, pl.Series(range(rows)))


@pytest.mark.parametrize(
    ("fit", "options", "chosen", "leaks"),
    [
        (average.selected_on_test_rows, {}, "kept", True),
        (average.selected_on_inner_folds, {}, "kept", False),
        (dynamic.whole_system, {"leak": False, "colony_runs": 1}, "members", False),
    ],
)
def test_only_a_leaking_fit_depends_on_the_test_labels(fit, options, chosen, leaks):
    dataset = noise()
    (split,) = HOLD_OUT(dataset).splits
    flipped = dataset.labels.copy()
    flipped[split.test] = 1 - flipped[split.test]
    before = fit(dataset, split, **options)
    after = fit(replace(dataset, labels=flipped), split, **options)
    same_risks = all(
        np.array_equal(given.risk, after.predictions[name].risk)
        for name, given in before.predictions.items()
    )
    assert (before.findings[chosen] == after.findings[chosen]) is same_risks is not leaks
