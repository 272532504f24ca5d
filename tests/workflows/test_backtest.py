import pytest

from faultcast.datasets.snapshots.dates import past_cutoffs
from faultcast.history.read import read_history
from faultcast.workflows.backtest import backtest
from faultcast.workflows.forecasting import Method
from faultcast.workflows.scan import scan
from tests.support.repositories import ScriptedRepository
from tests.support.snapshots import uneven_project


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    return uneven_project(tmp_path_factory.mktemp("backtest") / "project", years=5).build()


def test_each_date_stands_beside_the_simple_rankings(cli, repo):
    found = cli("backtest", repo, "--format", "json").json
    assert len(found["dates"]) == 4
    for date in found["dates"]:
        assert date["low"] <= date["faultcast"] <= date["high"]
        assert date["faultcast"] > 0.7
        assert date["size"] == pytest.approx(0.2)
        assert {"churn", "past fixes", "hotspots"} <= date.keys()
    assert sum(row["rows"] for row in found["calibration"]) == 4 * 30
    assert found["brier"] < found["brier_of_base_rate"]
    assert scan(repo)["backtest"].items() <= found["verdict"].items()


def test_text_fits_80_columns(cli, repo):
    text = cli("backtest", repo, "--budget", "10%", "--dates", 2).out
    assert max(map(len, text.splitlines())) <= 80
    assert "2 past years: reading 10% of the lines" in text


def test_a_past_forecast_is_what_a_scan_said_then(repo):
    history = read_history(repo)
    forecast = Method().walk_forward(history, past_cutoffs(history)).forecasts[1]
    then = scan(repo, forecast.snapshot.revision)["files"]
    risks = dict(zip(forecast.snapshot.paths, forecast.risk, strict=True))
    assert {file["path"]: file["risk"] for file in then} == pytest.approx(risks)


def test_functions_are_compared_with_the_file_ranking(repo):
    rankings = backtest(repo, level="function", budget="10%")["rankings"]
    met = {row["ranking"]: row["met"] for row in rankings}
    assert met["faultcast"] > 1.5 * met["file ranking"] > met["size"]


def test_a_recipe_is_not_tested_on_the_year_it_first_learns_from(repo):
    report = backtest(repo, recipe="logistic", dates=2)
    assert len(report["dates"]) == 1
    assert "Left out 1 date" in report.notes[0]


def test_a_young_repository_is_told_why_not(cli, tmp_path):
    story = ScriptedRepository(tmp_path / "repo")
    story.append("Start", "a.py")
    run = cli("backtest", story.build())
    assert run.code == 2
    assert "Too little history" in run.err


def test_commits_have_their_own_back_test(cli, repo):
    assert "rankings" in cli("backtest", repo, "--level", "commit", "--format", "json").json
    assert cli("backtest", repo, "--level", "commit", "--budget", "5%").code == 2
