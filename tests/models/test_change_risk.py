from dataclasses import replace

import numpy as np
import pytest

from faultcast import InputError
from faultcast.core.change_set import Outcomes
from faultcast.core.settings import Settings
from faultcast.core.snapshot import DAY, YEAR
from faultcast.datasets.commits.features import change_set
from faultcast.datasets.commits.labels import labelled
from faultcast.evaluation.change_backtest import ChangeBacktest, walk_forward
from faultcast.history.read import read_history
from faultcast.models.change_risk.model import ChangeRiskModel, chance
from faultcast.models.change_risk.prior import ChangePrior
from faultcast.models.change_risk.standing import Limit
from faultcast.workflows.change_backtest import backtest_changes
from tests.support.planted_bugs import project_with_bugs
from tests.support.repositories import ScriptedRepository, code

PRIOR = ChangePrior.shipped()


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    story, _ = project_with_bugs(tmp_path_factory.mktemp("risk"), commits=500)
    return read_history(story.build(), settings=Settings(cache=False))


@pytest.fixture(scope="module")
def outcomes(history):
    return labelled(history, change_set(history))


def test_the_prior_reads_every_feature_of_the_one_path(outcomes):
    changes = outcomes.changes
    assert PRIOR.features.tolist() == [*changes.features, *changes.edit_features]


@pytest.mark.parametrize("rate", [0.05, 0.7])
def test_own_labels_move_the_risk_towards_their_rate(history, outcomes, rate):
    changes = outcomes.changes
    buggy = np.random.default_rng(0).random(len(changes)) < rate
    own = Outcomes(changes, np.where(buggy, changes.time + DAY, np.inf))
    before, after = (
        chance(model.change_odds(changes)).mean()
        for model in (
            ChangeRiskModel.unadapted(PRIOR),
            ChangeRiskModel.as_of(PRIOR, own, history.now),
        )
    )
    assert abs(after - rate) < 0.8 * abs(before - rate)


def test_recent_commits_are_unknown_whatever_has_been_found(history, outcomes):
    recent = outcomes.changes.time > history.now - YEAR
    spoilt = replace(outcomes, found_at=np.where(recent, history.now, outcomes.found_at))
    model, other = (
        ChangeRiskModel.as_of(PRIOR, known, history.now) for known in (outcomes, spoilt)
    )
    assert model.learnt_from == (~recent).sum()
    assert (model.level, model.slopes.tolist()) == (other.level, other.slopes.tolist())


def test_walking_forward_gives_the_risks_of_a_history_that_ends_there(history, outcomes):
    earlier = read_history(history.repository, "HEAD~200", history.settings)
    then = labelled(earlier, change_set(earlier))
    early, late = (np.array(walk_forward(PRIOR, o.changes, o)) for o in (then, outcomes))
    assert early == pytest.approx(late[:, : early.shape[1]])


def test_the_backtest_finds_planted_bugs_that_size_does_not(history):
    report = backtest_changes(history.repository.root)
    ours, added, smallest = report["rankings"]
    assert [row["ranking"] for row in (added, smallest)] == ["lines added", "smallest first"]
    low, high = report["auc_gain_interval"]
    assert 0 < low < ours["auc"] - added["auc"] < high
    assert ours["met"] > smallest["met"]
    assert report["commits"] == 500 - 365 // 5 == sum(year["commits"] for year in report["years"])


def test_shuffled_labels_leave_nothing_to_find(history, outcomes):
    time = outcomes.changes.time
    delays = np.random.default_rng(0).permutation(outcomes.found_at - time)
    past = ChangeBacktest.of(PRIOR, replace(outcomes, found_at=time + delays), history.now)
    assert past.rankings()[0]["auc"] == pytest.approx(0.5, abs=0.1)


def test_a_backtest_with_too_little_history_says_so(tmp_path):
    story = ScriptedRepository(tmp_path)
    story.commit("Start", {"a.py": code(1)})
    with pytest.raises(InputError, match="Of 0 so old"):
        backtest_changes(story.build())


def test_more_code_is_more_risk_however_much_it_is(tmp_path):
    story = ScriptedRepository(tmp_path)
    story.commit("Start", {"a.py": code(*range(50))})
    sizes = [(1, 2), (1, 50), (5, 200), (300, 200)]
    for files, lines in sizes:
        story.branch(f"{files}-{lines}")
        added = {f"new{n}.py": code(*range(lines + n % 7)) for n in range(files)}
        story.commit("Add more", added, branch=f"{files}-{lines}", day=2)
    story.build()
    histories = (read_history(tmp_path, f"{files}-{lines}") for files, lines in sizes)
    odds = [ChangeRiskModel.unadapted(PRIOR).change_odds(change_set(h))[-1] for h in histories]
    assert odds == sorted(set(odds))


@pytest.mark.parametrize("written", ["90", "101%", "p101", "-0.1", "nan", "high", "", True])
def test_a_limit_that_could_be_misread_is_refused(written):
    with pytest.raises(InputError, match="--fail-above takes"):
        Limit.parse(written)


def test_a_limit_fails_what_is_above_it_or_undefined():
    chance_limit, rank_limit = Limit.parse("0,5"), Limit.parse("P90")
    risks = (0.5, 0.51, float("nan"))
    assert [chance_limit.is_exceeded(risk, 99) for risk in risks] == [False, True, True]
    assert [rank_limit.is_exceeded(0.9, rank) for rank in (90, 90.1)] == [False, True]
