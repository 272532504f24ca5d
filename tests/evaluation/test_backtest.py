import numpy as np
import pytest

from faultcast.evaluation.backtest import OURS, Backtest, Order, interval
from faultcast.evaluation.backtest_report import backtest_report
from faultcast.evaluation.effort import recall_at_effort
from faultcast.models.fix_rate.forecast import Forecast
from tests.support.snapshots import snapshot

FIXES = np.array([2.0] * 20 + [0.0] * 80)


def forecast(expected, fixes=FIXES, **features):
    return Forecast(snapshot([10] * len(fixes), fixes, **features), expected, expected / 4)


def test_an_order_agrees_with_recall_at_effort():
    scores, fixes, lines = np.random.default_rng(0).integers(1, 6, (3, 40)) * 1.0
    for share in (0.03, 0.2, 0.77):
        expected = recall_at_effort(scores, fixes, lines, share)
        assert Order(scores).met(fixes, lines, share) == pytest.approx(expected)


def test_a_perfect_forecast_meets_every_fix_and_a_tie_meets_its_share():
    tested = Backtest([forecast(FIXES)])
    assert tested.measures(OURS) == {"met": 1, "top10": 0.5, "auc": 1}
    assert tested.measures("size") == pytest.approx({"met": 0.2, "top10": 0.1, "auc": 0.5})
    assert tested.curves()[OURS][:21:10] == pytest.approx([0, 0.5, 1])
    report = backtest_report(tested, 0.2, "file")
    assert "is ahead of" in report.summary[1]
    assert report["calibration_error"] == pytest.approx(0.1)


def test_it_says_when_a_simple_ranking_does_better():
    report = backtest_report(Backtest([forecast(2 - FIXES, churn_last_year=FIXES)]), 0.2, "file")
    assert "A simple ranking, churn, did better here: 100%" in report.summary[0]
    assert "is behind churn" in report.summary[1]


def test_dates_with_too_few_fixes_are_passed_over():
    few, every = np.array([1.0] * 4 + [0.0] * 96), np.ones(100)
    assert len(Backtest([forecast(FIXES, few), forecast(FIXES, every), forecast(FIXES)])) == 1


def test_intervals_narrow_with_more_files_but_not_with_the_same_files_again():
    def width(files, dates=1):
        random = np.random.default_rng(0)
        one = forecast(random.random(files), random.poisson(0.5, files))
        low, high = interval(Backtest([one] * dates).resampled(0.2)[OURS].mean(axis=1))
        return high - low

    assert width(1600) < width(100) / 2
    assert width(100, dates=2) == pytest.approx(width(100))
