"""The searches that train a model on each subset."""

from contextlib import contextmanager

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from faultcast import estimators
from faultcast.core.progress import showing_progress
from faultcast.core.splits import inner_splits
from faultcast.estimators import deadline
from faultcast.estimators.deadline import Deadline
from faultcast.estimators.selectors.forest_kernel import MIN_ROWS_TO_SPLIT
from faultcast.estimators.selectors.judges import LOGISTIC_C, forest_judge, logistic_judge
from faultcast.estimators.selectors.validation import Race, prepare_folds
from tests.support.planted import SIGNALS, planted, shuffled

each_search = pytest.mark.parametrize("name", ["AntColonySelector", "GreedySelector"])


def folds_of(X, y, cv=3, scoring="auc", balance="none", max_rows=None):
    return prepare_folds(X, y, cv, scoring, balance, max_rows, seed=0)


def test_the_logistic_judge_is_scikit_learns_logistic_regression():
    fold, subset = folds_of(*planted())[0], (0, *SIGNALS)
    model = make_pipeline(estimators.LogScaler(), LogisticRegression(C=LOGISTIC_C, tol=1e-8))
    expected = model.fit(fold.X[:, subset], fold.y).predict_proba(fold.held_X[:, subset])[:, 1]
    np.testing.assert_allclose(logistic_judge(fold)(subset), expected, atol=1e-3)


@pytest.mark.parametrize("subset", [(0, 1), (3, 8), (3, 8, 14), tuple(range(20))])
def test_the_forest_judge_scores_as_scikit_learns_forest_does(subset):
    ours, theirs = [], []
    for fold in folds_of(*planted(2400)):
        forest = RandomForestClassifier(10, min_samples_split=MIN_ROWS_TO_SPLIT, random_state=0)
        forest.fit(fold.X[:, subset], fold.y)
        theirs.append(fold.score(forest.predict_proba(fold.held_X[:, subset])[:, 1]))
        ours.append(fold.score(forest_judge(fold)(subset)))
    assert np.mean(ours) == pytest.approx(np.mean(theirs), abs=0.025)


def test_folds_are_balanced_after_the_split():
    for fold in folds_of(*shuffled(), balance="oversample"):
        assert fold.y.mean() == 0.5
        assert fold.held_y.mean() == pytest.approx(0.2, abs=0.01)
        assert not np.isin(fold.held_X[:, 0], fold.X[:, 0]).any()


def test_a_sample_keeps_rare_defects():
    X = np.arange(5000.0)[:, None]
    folds = folds_of(X, (X[:, 0] < 12).astype(int), max_rows=300)
    held = np.concatenate([fold.held_y for fold in folds])
    assert (len(held), held.sum()) == (300, 12)


def test_a_race_drops_the_hopeless_and_remembers():
    folds, calls = folds_of(*planted()), []

    def risks(column, number):
        calls.append((column, number))
        return folds[number].held_X[:, column]

    race = Race(folds, risks, Deadline(None))
    scores = race.run([0, 3, 0])
    assert list(scores) == [3, 0]
    assert race.run([0, 3]) == scores
    assert calls == [(0, 0), (3, 0), (3, 1), (3, 2)]
    race.run([0, 3], places=2)
    assert calls[4:] == [(0, 1), (0, 2)]


@pytest.mark.parametrize("estimator", ["forest", "logistic", GaussianNB()])
@pytest.mark.parametrize("scoring", ["auc", "g-mean", "accuracy"])
def test_greedy_adds_the_signals_first(estimator, scoring):
    X, y = planted(1500, 15)
    selector = estimators.GreedySelector(estimator, scoring, 1, 3, random_state=0).fit(X, y)
    assert sorted(selector.order_[:3]) == SIGNALS
    assert selector.scores_[2] > selector.scores_[0] + 0.05


@pytest.mark.parametrize("seed", range(2))
def test_greedy_takes_the_steps_of_scikit_learns_forward_selection(seed):
    X, y = planted(300, 15, seed)
    X, splits = X[:, SIGNALS[0] : SIGNALS[1] + 1], inner_splits(X, y, 3, seed)
    ours = estimators.GreedySelector("logistic", patience=4, cv=splits).fit(X, y)
    model = make_pipeline(estimators.LogScaler(), LogisticRegression(C=LOGISTIC_C, tol=1e-8))
    plain = SequentialFeatureSelector(model, n_features_to_select=4, scoring="roc_auc", cv=splits)
    assert sorted(ours.order_[:4]) == plain.fit(X, y).get_support(indices=True).tolist()


def test_given_splits_are_the_ones_scored():
    X, y = planted(400)
    X[200:, 0] = y[200:]
    X[:200, 0] += 0.2 * y[:200]
    selector = estimators.GreedySelector("logistic", cv=PredefinedSplit([-1] * 200 + [0] * 200))
    assert selector.fit(X, y).get_support(indices=True).tolist() == [0]
    assert selector.scores_[0] == 1


def test_pheromone_leads_ants_to_what_the_heuristic_cannot_see():
    def fitness_of(subsets):
        return {subset: (7 in subset) - len(subset) / 30 for subset in subsets}

    def late_share_with_it(alpha):
        colony = estimators.AntColonySelector(n_ants=40, alpha=alpha)
        *_, last = colony.forage(fitness_of, np.ones(30), np.random.default_rng(0))
        return np.mean([7 in subset for subset in last if len(subset) < 15])

    assert late_share_with_it(1) > late_share_with_it(0) + 0.2


def test_repeated_runs_report_how_often_each_feature_is_chosen():
    colony = estimators.AntColonySelector(n_runs=5, random_state=0).fit(*planted())
    frequency = colony.selection_frequency_
    assert frequency.tolist() == [
        np.mean([feature in subset for subset in colony.subsets_]) for feature in range(20)
    ]
    assert (frequency[SIGNALS] == 1).all()
    assert np.delete(frequency, SIGNALS).mean() < 0.3
    assert frequency[colony.support_].min() >= frequency[~colony.support_].max()


@each_search
def test_a_time_budget_stops_the_search(name, monkeypatch):
    # Each look at this clock takes a second, and each trial looks once.
    clock = iter(range(10**6))
    monkeypatch.setattr(deadline, "monotonic", lambda: next(clock))
    selector = getattr(estimators, name)(time_budget=45, random_state=0).fit(*planted())
    assert next(clock) < 70
    assert selector.out_of_time_
    assert 0 < selector.get_support().sum() < 20
    assert selector.get_support()[SIGNALS].any()


@each_search
def test_without_time_every_feature_is_kept(name):
    assert getattr(estimators, name)(time_budget=0).fit(*planted(100)).get_support().all()


@each_search
def test_progress_is_shown(name):
    steps = []

    @contextmanager
    def display(description, total):
        yield steps.append

    with showing_progress(display):
        getattr(estimators, name)(random_state=0).fit(*planted(100))
    assert len(steps) > 2


@pytest.mark.parametrize(
    "setting",
    [{"n_ants": 0}, {"rho": 2}, {"scoring": "f1"}, {"estimator": "svm"}, {"time_budget": "1m"}],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        estimators.AntColonySelector(**setting).fit(*planted(60))
