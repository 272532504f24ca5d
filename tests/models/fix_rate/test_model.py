from dataclasses import replace

import numpy as np
import pytest

from faultcast.core.errors import InputError
from faultcast.models.fix_rate.budget import Budget
from faultcast.models.fix_rate.families import FAMILIES
from faultcast.models.fix_rate.forecast import Forecast
from faultcast.models.fix_rate.model import FixRateModel, PriorLearner
from faultcast.models.fix_rate.prior import Prior
from faultcast.models.fix_rate.reasons import explain
from tests.support.snapshots import snapshot

PRIOR = Prior(1, {"lines": 1.0, "todos": 0.0}, total=[], risk_line=[])


def year(seed, effect):
    """Fixes follow size as the prior says, and TODO notes to the power ``effect``."""
    random = np.random.default_rng(seed)
    lines, todos = random.integers(20, 400, 500), random.lognormal(size=500)
    rate = (lines / lines.mean() + 0.1) * (todos / todos.mean() + 0.1) ** effect
    return snapshot(lines, random.poisson(rate), todos=todos)


def test_a_pattern_that_lasts_moves_the_prior_part_of_the_way():
    model = PriorLearner(PRIOR)([year(seed, effect=1) for seed in range(4)])
    assert 0.03 < model.step[1] < 1


@pytest.mark.parametrize("effects", [[], [1], [1, -1]], ids=["no past", "untested", "reversed"])
def test_the_prior_stands_without_support_from_a_back_test(effects):
    assert PriorLearner(PRIOR)([year(*pair) for pair in enumerate(effects)]).step is None


@pytest.mark.parametrize("level", ["file", "function"])
def test_contributions_account_for_the_whole_rate(level):
    prior, random = Prior.shipped(level), np.random.default_rng(0)
    features = {name: random.lognormal(size=30) for name in prior.shares if name != "lines"}
    rows = snapshot(random.integers(1, 500, 30), **features)
    model = FixRateModel(prior)
    forecast = model.forecast(rows)
    assert np.ptp(np.log(forecast.expected) - model.contributions(rows).sum(axis=1)) < 1e-9
    assert forecast.total_fixes == pytest.approx(prior.total_fixes(rows))


@pytest.mark.parametrize("level", ["file", "function"])
@pytest.mark.parametrize("days", [0, 30, 5000])
def test_risk_rises_with_expected_fixes_at_any_age(level, days):
    risk = Prior.shipped(level).risk(replace(snapshot([1]), project_days=days), np.logspace(-4, 2))
    assert (np.diff(risk) > 0).all()
    assert risk[0] < 0.01 < 0.9 < risk[-1] < 1


def reasons(contributions, **changed):
    facts = {
        "fixes": 9,
        "fixes_last_year": 4,
        "commits": 30,
        "commits_last_year": 12,
        "authors_last_year": 3,
        "decisions": 40,
        "todos": 2,
        "days_since_change": 800,
    } | changed
    evidence = {"latest_fix": ["3f2a9c1abc" if facts["fixes"] else ""]}
    row = snapshot([1200], evidence=evidence, **{name: [value] for name, value in facts.items()})
    return explain(row, np.array([[contributions.get(name, 0.0) for name in FAMILIES]]))[0]


def test_reasons_are_the_three_strongest_with_their_evidence():
    assert reasons({"changes": 0.5, "fixes": 0.9, "todos": 0.2, "code": 0.3}) == [
        "4 fixes in 12 months, latest 3f2a9c1",
        "12 commits by 3 authors in 12 months",
        "1,200 lines with 40 branches",
    ]


def test_a_fact_that_does_not_raise_the_rate_is_no_reason():
    assert reasons({"fixes": -0.5, "code": 0.01}) == [
        "nothing stands out: 1,200 lines, changed 2 years ago"
    ]


def test_a_reason_needs_evidence():
    said = reasons({"fixes": 0.9, "todos": 0.2}, fixes=0, fixes_last_year=0)
    assert said == ["2 TODO or FIXME notes"]


def test_a_reading_list_goes_by_priority_and_passes_over_what_does_not_fit():
    expected = np.array([1.0, 8.0, 0.5, 0.5])
    reading = Forecast(snapshot([5, 80, 10, 105]), expected, expected / 10).reading_list(20)
    assert (reading.rows, reading.lines) == ([0, 2], 15)
    assert (reading.share_of_lines, reading.share_of_fixes) == (0.075, 0.15)


@pytest.mark.parametrize(
    ("written", "lines"),
    [("10%", 500), (" 2.5 %", 125), (300, 300), ("1,200", 1200), ("40 lines", 40), (10**9, 5000)],
)
def test_budgets(written, lines):
    assert Budget.parse(written).lines_of(5000) == lines


@pytest.mark.parametrize("written", ["0", "0%", "101%", "-5", "0.1", "1,5", "many", "", "nan%"])
def test_bad_budgets(written):
    with pytest.raises(InputError, match="A budget is"):
        Budget.parse(written)
