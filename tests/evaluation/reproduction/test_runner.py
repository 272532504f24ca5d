from dataclasses import replace

import numpy as np
import pytest

from faultcast.core.errors import InputError
from faultcast.evaluation.protocols import Protocol
from faultcast.evaluation.reproduction.answers import Answers, baselines, flagged_above, recipe
from faultcast.evaluation.reproduction.experiments import figures_of
from faultcast.evaluation.reproduction.runner import Runner
from faultcast.evaluation.store import CellStore
from faultcast.recipes.recipe import RecipeChoice
from tests.support.tables import metrics_dataset

PLAN = Protocol("k-fold", folds=2)(metrics_dataset(60))
calls = []


def two_answers(dataset, split, risk):
    calls.append(risk)
    sides = {"test": split.test, "few": split.train[:3]}
    predictions = {
        name: flagged_above(np.full(len(rows), risk), dataset.labels[rows])
        for name, rows in sides.items()
    }
    return Answers(predictions, {"fold": split.name})


def finished(store, *requests):
    calls.clear()
    runner = Runner(store, jobs=1)
    trials = [runner.submit(plan, two_answers, risk=risk) for plan, risk in requests]
    runner.finish()
    return trials


def test_a_fit_that_two_experiments_need_runs_once():
    finished(None, (PLAN, 0.2), (PLAN, 0.2), (PLAN, 0.7))
    assert calls == [0.2, 0.2, 0.7, 0.7]


def test_stored_answers_come_back_whole(tmp_path):
    finished(CellStore(tmp_path), (PLAN, 0.7))
    (trial,) = finished(CellStore(tmp_path), (PLAN, 0.7))
    assert not calls
    assert [given.findings["fold"] for given in trial.answers] == ["fold 1", "fold 2"]
    assert trial.rounds("few")[0].risk.tolist() == [0.7] * 6
    assert trial.rounds("test")[0].labels.sum() == PLAN.dataset.n_defective


def test_other_rows_are_fitted_anew(tmp_path):
    finished(CellStore(tmp_path), (PLAN, 0.7))
    finished(CellStore(tmp_path), (replace(PLAN, dataset=metrics_dataset(60, seed=1)), 0.7))
    assert len(calls) == 2


def test_a_failed_fit_is_raised():
    runner = Runner(jobs=1)
    runner.submit(PLAN, recipe, choice=RecipeChoice("logistic", params={"C": -1}))
    with pytest.raises(InputError, match="cannot be trained"):
        runner.finish()


def test_baselines_rank_by_size_and_flag_nothing():
    dataset, split = PLAN.dataset, PLAN.splits[0]
    given = baselines(dataset, split).predictions
    assert given["size baseline"].risk.tolist() == dataset.effort[split.test].tolist()
    clean = figures_of(given["all clean"])
    assert clean["accuracy"] == pytest.approx(1 - dataset.labels[split.test].mean())
    assert clean["auc"] == 0.5
