"""A back-test as tables and sentences."""

from dataclasses import asdict

from faultcast.core.arrays import Floats
from faultcast.core.report import Column, Report, Row, Table
from faultcast.evaluation.backtest import OURS, Backtest, Verdict, interval
from faultcast.evaluation.reliability import brier_score, calibration_error, reliability

_SHOWN_BY_DATE = ("size", "churn", "past fixes", "hotspots")
_INTERVAL = [Column("low", "From", "percent"), Column("high", "To", "percent")]
_DATE_COLUMNS = [
    Column("date", "Date"),
    Column("fixes", "Fixes", "count"),
    Column(OURS, OURS, "percent"),
    *_INTERVAL,
    *(Column(name, name.capitalize(), "percent") for name in _SHOWN_BY_DATE),
]
_RANKING_COLUMNS = [
    Column("ranking", "Ranking"),
    Column("met", "Fixes met", "percent"),
    *_INTERVAL,
    Column("top10", "In top 10%", "percent"),
    Column("auc", "AUC", "number"),
]
_CALIBRATION_COLUMNS = [
    Column("rows", "Rows", "count"),
    Column("risk", "Risk given", "percent"),
    Column("fixed", "Were fixed", "percent"),
]


def backtest_report(tested: Backtest, share: float, level: str) -> Report:
    resamples = tested.resampled(share)
    verdict = tested.verdict(share)
    lead = interval((resamples[OURS] - resamples[verdict.best_simple]).mean(axis=1))
    risk, fixed = tested.outcomes()
    error = calibration_error(risk, fixed)
    bins = [
        {"rows": int(rows), "risk": float(given), "fixed": float(seen)}
        for rows, given, seen in zip(*reliability(risk, fixed), strict=True)
    ]
    rankings = [
        {"ranking": name, **tested.measures(name, share), **_bounds(met.mean(axis=1))}
        for name, met in resamples.items()
    ]
    dates = _date_rows(tested, share, resamples[OURS])
    return Report(
        "backtest",
        f"The next year's fixes met by reading {100 * share:.3g}% of the lines, {level} by {level}",
        {
            "level": level,
            "verdict": {**asdict(verdict), "lead_low": lead[0], "lead_high": lead[1]},
            "calibration_error": error,
            "brier": brier_score(risk, fixed),
            "brier_of_base_rate": float(fixed.var()),
        },
        [
            Table("dates", dates, _DATE_COLUMNS),
            Table("rankings", rankings, _RANKING_COLUMNS, "Mean over the dates"),
            Table("calibration", bins, _CALIBRATION_COLUMNS, "Calibration"),
        ],
        summary=[
            str(verdict),
            _how_sure(verdict, *lead),
            f"The risks were off by {error:.1%} on average. From and To bound a 90% interval.",
        ],
    )


def _date_rows(tested: Backtest, share: float, resamples: Floats) -> list[Row]:
    snapshots = [forecast.snapshot for forecast in tested.forecasts]
    return [
        {
            "date": snapshot.date,
            "revision": snapshot.revision,
            "rows": len(snapshot),
            "fixes": int(snapshot.outcome.sum()),
            **{name: float(trials[date].met(share)) for name, trials in tested.trials.items()},
            **_bounds(resamples[:, date]),
        }
        for date, snapshot in enumerate(snapshots)
    ]


def _bounds(resamples: Floats) -> dict[str, float]:
    return dict(zip(("low", "high"), interval(resamples), strict=True))


def _how_sure(verdict: Verdict, low: float, high: float) -> str:
    finding = "is ahead of" if low > 0 else "is behind" if high < 0 else "cannot be told from"
    points = f"{100 * low:+.0f} to {100 * high:+.0f} points"
    return f"On this evidence {OURS} {finding} {verdict.best_simple} ({points})."
