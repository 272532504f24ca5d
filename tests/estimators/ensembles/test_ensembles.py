import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from faultcast import estimators, make_recipe
from faultcast.estimators.trees.c45 import C45Classifier
from tests.support.tree_data import noisy


@pytest.mark.parametrize("ensemble", ["bagging", "boosting"])
@pytest.mark.parametrize("recipe", ["1nn", "size", "logistic", "c45"])
def test_goes_round_any_learner_even_with_two_defects(recipe, ensemble):
    X, y = noisy(200, gaps=0.05)
    X = np.exp(X)
    model = make_recipe(recipe, 0, ensemble=ensemble)
    assert roc_auc_score(y, model.fit(X, y).predict_proba(X)[:, 1]) > 0.7
    assert np.isfinite(model.fit(X, np.arange(200) < 2).predict_proba(X)).all()


def test_bagging_averages_members_that_differ():
    X, y = noisy()
    bag = estimators.BaggedClassifier(random_state=0).fit(X, y)
    scores = [member.predict_proba(X) for member in bag.estimators_]
    np.testing.assert_allclose(bag.predict_proba(X), np.mean(scores, axis=0))
    assert len({member.rules() for member in bag.estimators_}) == 10
    assert {member.trees_.counts[0].sum() for member in bag.estimators_} == {300}


def test_bagging_keeps_its_members_costs():
    X, y = noisy()
    forest = estimators.CSForestClassifier(6, positive_class="buggy")
    bag = estimators.BaggedClassifier(forest, random_state=0).fit(X, np.where(y, "buggy", "clean"))
    np.testing.assert_array_equal(bag.predict(X) == "buggy", bag.predict_proba(X)[:, 0] > 0.2)


def test_boosting_weighs_mistakes_and_votes_by_their_odds():
    X, y = noisy()
    learner = C45Classifier(min_samples_leaf=30)
    boosted = estimators.AdaBoostM1Classifier(learner, 3).fit(X, y)
    weights, margin = np.ones(300), np.zeros(300)
    for _ in range(3):
        labels = learner.fit(X, y, weights).predict(X)
        odds = weights[labels == y].sum() / weights[labels != y].sum()
        margin += np.log(odds) * (2 * labels - 1)
        weights[labels != y] *= odds
        weights /= weights.mean()
    np.testing.assert_allclose(boosted.predict_proba(X)[:, 1], 1 / (1 + np.exp(-margin)))


def test_a_flawless_member_ends_boosting_and_answers_alone():
    X, y = [[1], [2], [8], [9]], [0, 0, 1, 1]
    boosted = estimators.AdaBoostM1Classifier(LogisticRegression()).fit(X, y)
    assert len(boosted.estimators_) == 1
    expected = LogisticRegression().fit(X, y).predict_proba(X)
    np.testing.assert_allclose(boosted.predict_proba(X), expected)


def test_dagging_gives_each_row_to_one_stratified_part():
    X, y = noisy()
    members = estimators.DaggingClassifier(random_state=0).fit(X, y).estimators_
    assert [member.trees_.counts[0].tolist() for member in members] == [[24, 6]] * 10


def test_dagging_copes_with_parts_that_hold_no_defect():
    X, _ = noisy()
    dagged = estimators.DaggingClassifier(LogisticRegression(), random_state=0)
    assert 0 < dagged.fit(X, np.arange(300) < 3).predict_proba(X)[:, 1].max() < 0.3


def test_each_level_of_a_cascade_sees_all_earlier_probabilities():
    X, y = noisy()
    earlier = [LogisticRegression(), LogisticRegression()]
    cascade = estimators.CascadeGeneralizationClassifier(C45Classifier(), earlier).fit(X, y)
    assert [one.n_features_in_ for one in (*cascade.earlier_, cascade.estimator_)] == [5, 7, 9]
    assert cascade.rules().startswith("P")


def test_rotation_finds_a_slanted_boundary():
    (X, _), (unseen, _) = noisy(150), noisy(2000, seed=1)
    X, unseen = X[:, :2], unseen[:, :2]
    scores = [
        model.fit(X, X.sum(axis=1) > 0).score(unseen, unseen.sum(axis=1) > 0)
        for model in (C45Classifier(), estimators.RotationForestClassifier(random_state=0))
    ]
    assert scores[1] > scores[0] + 0.03
