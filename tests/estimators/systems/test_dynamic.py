"""Choosing, tuning and joining the dynamic classifier's members."""

import numpy as np
import pytest
from sklearn.tree import ExtraTreeClassifier

from faultcast import estimators
from faultcast.estimators.selectors.validation import prepare_folds
from faultcast.estimators.systems.candidates import Trials, candidates
from faultcast.models.storage import dump_estimator, load_estimator
from tests.support.planted import planted, shuffled


def dynamic(members=None, **settings):
    return estimators.DynamicClassifier(members, n_estimators=10, random_state=0, **settings)


def test_the_members_follow_the_data():
    X = np.random.default_rng(0).normal(size=(400, 2))
    among = "logistic,naive-bayes,knn,extra-trees"
    crossed = dynamic(among).fit(X, X[:, 0] * X[:, 1] > 0)
    assert set(crossed.members_chosen_) == {"knn", "extra-trees"}
    straight = dynamic(among).fit(*planted(400))
    assert set(straight.members_chosen_) == {"logistic", "naive-bayes"}


def test_oversampling_does_not_flatter_members_that_memorise():
    scores = dynamic().fit(*shuffled(600)).scores_
    assert len(scores) == 9
    assert max(scores.values()) < 0.6


def test_tuning_leaves_a_bad_default():
    X, y = planted(400)
    tuned, plain = (dynamic("knn", tune=tune).fit(X, y) for tune in (True, False))
    assert plain.best_params_ == {"knn": {"n_neighbors": 5}}
    assert tuned.estimators_[0].n_neighbors == tuned.best_params_["knn"]["n_neighbors"] > 11


@pytest.mark.parametrize("name", candidates())
def test_a_trial_equals_a_fresh_fit_and_the_member_can_be_stored(name):
    X, y = planted(150)
    known, folds = candidates(10), prepare_folds(X, y, 2, "auc", "oversample", None, 0)
    trials, candidate, fold = Trials(known, folds), known[name], folds[0]
    for value in (candidate.default, *candidate.grid):
        fresh = candidate.make(value, fold.seed).fit(fold.X, fold.y)
        expected = fresh.predict_proba(fold.held_X)[:, 1]
        np.testing.assert_allclose(trials.risks((name, value), 0), expected)
    stored = load_estimator(dump_estimator(fresh))
    np.testing.assert_array_equal(stored.predict_proba(fold.held_X)[:, 1], expected)


def test_a_grid_grows_each_tree_once(monkeypatch):
    grown, set_params = [], ExtraTreeClassifier.set_params

    def counted(tree, **params):
        # Every tree of a forest is given its criterion once.
        grown.extend(name for name in params if name == "criterion")
        return set_params(tree, **params)

    monkeypatch.setattr(ExtraTreeClassifier, "set_params", counted)
    model = dynamic("extra-trees", cv=2).fit(*planted(150))
    final = model.best_params_["extra-trees"]["n_estimators"]
    assert len(grown) == 2 * 20 + final


@pytest.mark.parametrize(("voting", "join"), [("hard", np.min), ("hard-round-up", np.max)])
def test_a_tied_hard_vote(voting, join):
    X, y = planted(200)
    model = dynamic("logistic,knn", voting=voting).fit(X, y)
    votes = [member.predict(model.scaler_.transform(X)) for member in model.estimators_]
    assert (votes[0] != votes[1]).any()
    np.testing.assert_array_equal(model.predict(X), join(votes, axis=0))


def test_without_time_it_takes_the_papers_winners():
    model = dynamic(time_budget=0).fit(*planted(100))
    assert model.members_chosen_ == ["extra-trees", "random-forest"]
    assert model.scores_ == {}


def test_an_unknown_member_is_named():
    with pytest.raises(ValueError, match="no learner named 'svm'"):
        dynamic("knn,svm").fit(*planted(60))
